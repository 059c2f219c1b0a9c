import { guessAtError } from "../../judge/diagnosis/agent-words.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { isOn } from "../../protocol/accessors.js";
import { COMPACT_COMMAND } from "../../protocol/methods.js";
import { spec } from "../../protocol/sources.js";
import { modelBehaved, ranFreely } from "../../session/turn-facts.js";
import type { Turn } from "../../session/types.js";
import { outputOf } from "../explanations.js";

export default defineRule({
  id: "turn/slash-command",
  severity: "warning",
  summary: "An advertised slash command that is harmless gives some output, and a response",
  harm: "The user runs a command that is offered, and gets an error or nothing.",
  rank: "broken",
  fix: "Send what the command has to say as agent_message_chunk updates, or do not advertise it.",
  source: spec("slash-commands"),
  unexercised: "no built-in scenario ran an advertised slash command that is known to be harmless",
  create({ report, pass, notExercised, conversation }) {
    const withNotice = new Set<Turn>();
    return {
      update: ({ turn, kind }) => turn && kind === "notice" && withNotice.add(turn),
      turn(turn) {
        const { command, error, at, endedAt } = turn;
        // A user of another client may run any command, and some rightly have nothing to say.
        if (!command || !conversation.header?.scenario || conversation.header.own) return;
        // Those that only a snapshot plays may rightly need an argument, or a longer conversation.
        if (conversation.header.inSnapshot === "extra") return;
        if (!ranFreely(turn) || !modelBehaved(turn)) return;
        // It has updates of its own, and may find nothing in the scripted model's words to go on.
        if (command === COMPACT_COMMAND && isOn(turn.connection.offered, "session.compaction")) return;
        const fault = { subject: `/${command}`, evidence: [at, endedAt] };
        if (error && guessAtError(error, false)) notExercised(`/${command} needs a login or a network`);
        else if (error) report({ ...fault, message: `The advertised command /${command} ${failureOf(turn)}.` });
        else if (turn.outputs > 0 || withNotice.has(turn)) pass();
        else if (turn.stopReason)
          report({
            ...fault,
            message: `The advertised command /${command} ended with no output, so the user sees nothing happen.`,
            cause: outputOf(turn),
          });
      },
    };
  },
});
