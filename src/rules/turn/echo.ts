import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { wasSentDuring } from "../../session/client-actions.js";
import { answerMarks, succeeded, turnsBefore, typedMarks } from "../../session/turn-facts.js";
import { show } from "../../support/text.js";

const TURNS_LOOKED_AT = 4;

export default defineRule({
  id: "turn/echo",
  severity: "warning",
  summary: "The agent's message repeats neither the prompt nor an earlier answer",
  harm: "The answer repeats text that the user has seen already.",
  rank: "nuisance",
  fix: "Send as agent_message_chunk only what the model says in this turn. The client shows the user's words itself.",
  source: spec("prompt-turn#3-agent-reports-output"),
  needsModel: true,
  unexercised: "no answer of the scripted model to a marked prompt was shown in a turn that ended well",
  create: ({ report, pass }) => ({
    turn(turn) {
      const { text, modelCalls, at, firstOutputAt } = turn;
      // A load replays text into the running turn.
      if (
        !succeeded(turn) ||
        modelCalls.length === 0 ||
        typedMarks(turn).length === 0 ||
        wasSentDuring(turn, "session/load")
      )
        return;
      const isEchoed = (mark: string): boolean =>
        text.includes(mark) && !modelCalls.some((call) => call.text?.includes(mark));
      // An answer that came too late for its own turn is another fault.
      const earlier = turnsBefore(turn, TURNS_LOOKED_AT).find((other) =>
        answerMarks(other).some((mark) => isEchoed(mark) && other.text.includes(mark)),
      );
      if (typedMarks(turn).some(isEchoed))
        report({
          subject: "prompt",
          message: `The prompt came back as the agent's message: ${show(text, 200)}.`,
          evidence: [at, firstOutputAt],
        });
      else if (earlier)
        report({
          subject: "earlier-answer",
          message: `The answer to an earlier prompt was sent again: ${show(text, 200)}.`,
          evidence: [earlier.firstOutputAt, at, firstOutputAt],
        });
      else if (text !== "") pass();
    },
  }),
});
