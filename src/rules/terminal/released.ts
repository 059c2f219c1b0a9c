import { offersTerminal } from "../../client/profiles/profile.js";
import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import { showTime } from "../../support/text.js";

export default defineRule({
  id: "terminal/released",
  severity: "error",
  summary: "A terminal is released once its command is over",
  harm: "The client keeps a terminal and its output for each command, for as long as the agent runs.",
  rank: "nuisance",
  fix: "Send terminal/release for every terminal, on every path: after its last output, after a kill, and when the turn is cancelled or fails.",
  protocolVersion: 1,
  source: spec("terminals#releasing-terminals"),
  keyword: "MUST",
  concerns: offersTerminal,
  unexercised: "no terminal was seen well past the end of its command",
  reportsEveryFault: true,
  create: ({ report, pass, here }) => ({
    process({ clientTerminals, stdinClosedAt, signalledAt, exit }) {
      const [leftAt] = [stdinClosedAt, signalledAt, exit?.at, here()]
        .filter((at) => at !== undefined)
        .sort((a, b) => a.event - b.event);
      for (const { at, turn, doneAt, releasedAt } of clientTerminals.values()) {
        if (releasedAt) pass();
        // One whose last output has not been read may be a command in the background, which the model has yet to ask about.
        if (releasedAt || !doneAt || !turn?.repliedAt || doneAt.event > turn.repliedAt.event) continue;
        const keptMs = awakeBetween(turn.repliedAt, leftAt);
        if (keptMs >= PATIENCE.release)
          report({
            subject: turn.cancel ? "after-cancel" : "finished",
            message: `The agent was done with a terminal's command, but had not released it ${showTime(keptMs)} after its turn had ${turn.cancel ? "been cancelled" : "ended"}.`,
            evidence: [at, doneAt, turn.repliedAt],
            cause: [at],
          });
      }
    },
  }),
});
