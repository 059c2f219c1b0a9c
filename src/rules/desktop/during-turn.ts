import { wasRefused } from "../../judge/diagnosis/diagnosis.js";
import { actionBehind, damageTo } from "../../judge/diagnosis/turn-damage.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { asksForReplay, OPTIONAL_METHODS } from "../../protocol/methods.js";
import { DESKTOP_REPORTS } from "../../protocol/sources.js";
import { sentDuring } from "../../session/client-actions.js";
import type { ClientRequest } from "../../session/types.js";
import { show } from "../../support/text.js";
import { BROKEN_TURN } from "../explanations.js";
import { inV1 } from "../helpers.js";

const REPORTED = new Map([
  ["session/list", "poll session/list every minute"],
  ["session/load", "load the open session again when the view changes"],
  ["session/set_config_option", "change config options at any time"],
]);

const kindOf = ({ method, params }: ClientRequest): string => show([method, params.configId, params.value], 300);

export default defineRule({
  id: "desktop/during-turn",
  severity: "warning",
  summary: "A session list, load or config change during a turn is answered, and the turn goes on",
  harm: "A running turn, or the client's request beside it, fails with no action of the user's to explain it.",
  rank: "broken",
  fix: "Serve these requests beside the running turn. For a load of a live session, replay it and leave its turn alone.",
  inV2: {
    fix: "Serve these requests beside the running turn. For a resume of a live session, replay it and leave its turn alone.",
  },
  source: DESKTOP_REPORTS.traffic,
  explains: [...BROKEN_TURN, "jsonrpc/one-reply", "session/list", "config/set-option"],
  unexercised: "no list, load or change of an option could be judged beside a running turn",
  isIntermittent: true,
  create({ report, pass, notExercised, conversation }) {
    const servedWhenIdle = new Set<string>();
    const harmToRequest = (request: ClientRequest): string | undefined => {
      const { timeout } = request;
      // A request that the agent also turns down when idle says nothing of the turn. A load has no such control.
      const isForTheTurn = asksForReplay(request) || servedWhenIdle.has(kindOf(request));
      if (wasRefused(request, conversation) && !isForTheTurn)
        notExercised("a request was refused during a turn, but was not seen to work when idle either");
      return (wasRefused(request, conversation) && isForTheTurn) || (timeout && !timeout.waitingOnClient)
        ? `it ${failureOf(request)} while the turn ran`
        : undefined;
    };
    return {
      settled(request) {
        if (request.result && !request.during && REPORTED.has(request.method) && servedWhenIdle.size < 1000)
          servedWhenIdle.add(kindOf(request));
      },
      turn(turn) {
        const damage = damageTo(turn, conversation);
        const culprit = damage && actionBehind(turn, conversation);
        for (const action of sentDuring(turn)) {
          const { method, elsewhere, request } = action;
          const habit = REPORTED.get(request && asksForReplay(request) ? "session/load" : method);
          if (!request || !habit || request.mistake || (elsewhere && method !== "session/list")) continue;
          if (OPTIONAL_METHODS.has(method) && request.error?.code === ERROR.methodNotFound) continue;
          const ownHarm = harmToRequest(request);
          const harm = action === culprit ? `the turn ${damage}` : ownHarm;
          if (harm)
            report({
              subject: method,
              message: `${inV1(turn, "Desktop is reported to") ?? "A client may"} ${turn.connection.version === 1 ? habit : `send ${method}`}, even during a turn. When ${method} came, ${harm}.`,
              evidence: [request.at, request.endedAt, turn.endedAt],
              failed: [...(action === culprit ? [turn] : []), ...(ownHarm ? [request] : [])],
            });
          else if (request.ending === "result" && !damage && turn.stopReason) pass();
        }
      },
    };
  },
});
