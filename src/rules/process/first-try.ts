import { diagnose, wasExpected } from "../../judge/diagnosis/diagnosis.js";
import { isSuperseded } from "../../judge/diagnosis/doubts.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { DESKTOP_GUIDE } from "../../protocol/sources.js";
import { wasAnswered } from "../../session/turn-facts.js";
import type { ClientRequest } from "../../session/types.js";
import { listed } from "../../support/text.js";

export default defineRule({
  id: "process/first-try",
  severity: "warning",
  summary:
    "The agent starts and opens a session at the first try, also beside other copies of itself or in a used process",
  harm: "The agent fails in a second window, or in a later session.",
  rank: "broken",
  fix: "Desktop runs a process for each window, with several sessions in each. Share no lock, port or file between processes, and no state between sessions.",
  inV2: {
    fix: "A client may run a process for each window, with several sessions in each. Share no lock, port or file between processes, and no state between sessions.",
  },
  source: DESKTOP_GUIDE,
  unexercised: "no session was opened at the first try",
  isIntermittent: true,
  create: ({ report, pass, conversation }) => ({
    // Only the agent's word says so, and no second try bears it out. So the prompt still leaves the run inconclusive.
    turn(turn) {
      if (diagnose(turn, conversation).reason === "other-copy")
        report({
          subject: "beside-others",
          severity: "note",
          message: `A prompt ${failureOf(turn)}, which points to another copy of the agent.`,
          evidence: [turn.at, turn.endedAt],
          rerunNeeds: "If that alone passes, run the whole suite to see it; --jobs 1 then avoids it.",
        });
    },
    end() {
      const { retriedAt, connections, failures, sessionsOpened } = conversation;
      if (!retriedAt) return sessionsOpened > 0 && pass();
      const again = connections.filter(({ superseded }) => !superseded);
      const isSetback = (request: ClientRequest): boolean => !request.turn && !wasExpected(request, conversation);
      const failedAgain =
        failures.some((request) => request.at.event > retriedAt.event && isSetback(request)) ||
        again.some(({ exit }) => exit?.unprompted);
      const first = connections.findLast(({ superseded }) => superseded);
      if (!first || failedAgain || !again.some(({ initializeResult }) => initializeResult)) return;
      const request = failures.findLast((failure) => isSuperseded(failure) && isSetback(failure));
      const failure = request
        ? `${request.method} ${failureOf(request) ?? "got no reply"}`
        : `the agent ${first.exit?.how ?? "did not start"}`;
      const { earlierScenarios } = first;
      const where = earlierScenarios
        ? `In a process that had run ${listed(earlierScenarios)}`
        : "While other copies of the agent ran";
      // A start that is merely slow may be down to the load that acp-check itself puts on the machine.
      const isStarting = !earlierScenarios || request?.timeout?.answered !== undefined;
      const mayBeSlow = isStarting && request && !wasAnswered(request) && request.ending !== "exit";
      report({
        subject: earlierScenarios ? "used-process" : "beside-others",
        severity: mayBeSlow ? "note" : "warning",
        message: `${where}, ${failure}. Tried again alone, in a new process, it worked.`,
        evidence: [request?.at, request?.endedAt ?? first.exit?.at, retriedAt],
        stderr: first.stderr,
        rerunNeeds: earlierScenarios
          ? "That alone passes. Run the whole suite to see it; --isolate avoids it."
          : "That alone passes. Run the whole suite to see it; --jobs 1 avoids it.",
      });
    },
  }),
});
