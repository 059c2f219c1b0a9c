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
  create: ({ report, pass, here, conversation }) => ({
    process({ clientTerminals, stdinClosedAt, signalledAt, exit }) {
      const [leftAt] = [stdinClosedAt, signalledAt, exit?.at, here()]
        .filter((at) => at !== undefined)
        .sort((a, b) => a.event - b.event);
      const following = new Map(conversation.turns.map((turn) => [turn.previous, turn]));
      for (const { at, turn, doneAt, releasedAt } of clientTerminals.values()) {
        if (releasedAt) pass();
        // One whose last output has not been read may be a command in the background, which the model has yet to ask about.
        if (releasedAt || !doneAt || !turn?.repliedAt || doneAt.event > turn.repliedAt.event) continue;
        // The spec sets no time, so an agent may keep it for as long as its output could still be wanted.
        const next = following.get(turn);
        const keptMs = next?.repliedAt ? awakeBetween(next.repliedAt, leftAt) : 0;
        if (keptMs >= PATIENCE.release)
          report({
            subject: turn.cancel ? "after-cancel" : "finished",
            message: `The agent was done with a terminal's command, in a turn that ${turn.cancel ? "was cancelled" : "ended"}. It had not released the terminal ${showTime(keptMs)} after the next turn.`,
            evidence: [at, doneAt, turn.repliedAt, next?.repliedAt],
            cause: [at],
          });
      }
    },
  }),
});
