import { succeeded } from "../../conversation/symptoms.js";
import { defineRule } from "../../judge/rule.js";
import { spec } from "../../protocol/sources.js";

export default defineRule({
  id: "turn/streaming",
  severity: "warning",
  summary: "Text reaches the client while the model is still writing",
  fix: "Ask the model for a stream, and send each piece as an agent_message_chunk as it comes.",
  source: spec("prompt-turn"),
  needsModel: true,
  unexercised: "the model never paused in mid-answer",
  create: ({ report, pass }) => ({
    turn(turn) {
      const [call] = turn.modelCalls;
      const start = call?.text?.slice(0, 3);
      // Text that never came at all is another rule's finding.
      if (turn.probe !== "streaming" || !call?.heldAt || !start || !succeeded(turn) || !turn.text.includes(start))
        return;
      const evidence = [call.at, call.heldAt, call.endedAt, turn.firstOutputAt];
      if (turn.text.slice(0, call.textLengthAtEnd).includes(start)) pass();
      else if (call.streaming)
        report({
          subject: "held-back",
          message: "The model paused after its first words, but they were held back until it had finished.",
          evidence,
        });
      else
        report({
          subject: "not-streamed",
          severity: "note",
          message: "The agent does not stream from its model, so the user sees nothing until the answer is whole.",
          evidence,
        });
    },
  }),
});
