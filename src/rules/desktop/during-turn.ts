import { failureOf, wasRefused } from "../../conversation/symptoms.js";
import { damageTo } from "../../conversation/turn-damage.js";
import type { Request, Turn } from "../../conversation/types.js";
import { defineRule } from "../../judge/rule.js";
import { DESKTOP_REPORTS } from "../../protocol/sources.js";

const REPORTED: Record<string, string> = {
  "session/list": "poll session/list every minute",
  "session/load": "load the open session again when the view changes",
  "session/set_config_option": "change config options at any time",
};

export default defineRule({
  id: "desktop/during-turn",
  severity: "warning",
  summary: "A session list, load or config change during a turn is answered, and the turn goes on",
  fix: "Serve these requests beside the running turn. For a load of a live session, replay it and leave its turn alone.",
  source: DESKTOP_REPORTS.traffic,
  unexercised: "no such request met a running turn",
  create({ report, pass }) {
    const intrusions: [Request, Turn][] = [];
    return {
      request(request) {
        const turn = [...request.connection.sessions.values()].flatMap(({ openTurns }) => openTurns)[0];
        if (request.probe === "during-turn" && turn) intrusions.push([request, turn]);
      },
      end() {
        for (const [request, turn] of intrusions) {
          const { method, ending, at, endedAt } = request;
          const damage = damageTo(turn);
          const harm = damage
            ? `the turn ${damage}`
            : (wasRefused(request) || ending === "timeout") && `it ${failureOf(request)} while the turn ran`;
          if (harm)
            report({
              subject: method,
              message: `Desktop is reported to ${REPORTED[method]}, even during a turn. When ${method} came, ${harm}.`,
              evidence: [at, endedAt, turn.endedAt],
            });
          else if (ending === "result" && turn.stopReason) pass();
        }
      },
    };
  },
});
