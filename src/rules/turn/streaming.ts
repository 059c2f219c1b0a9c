import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import { succeeded } from "../../session/turn-facts.js";
import type { ModelCall, Turn } from "../../session/types.js";
import { REDACTED } from "../../trace/events.js";

/** An agent may stay a piece behind its model. */
const FAIR_TOKENS = 3;

function wasFairPause({ probe }: Turn, { heldAt, endedAt, tokensBeforeHold }: ModelCall): boolean {
  // Traces of release 0.1 say so by a mark.
  if (tokensBeforeHold === undefined) return probe === "streaming";
  return (
    tokensBeforeHold >= FAIR_TOKENS && heldAt !== undefined && awakeBetween(heldAt, endedAt) >= PATIENCE.firstWords
  );
}

export default defineRule({
  id: "turn/streaming",
  severity: "warning",
  summary: "Text reaches the client while the model is still writing",
  harm: "The user sees nothing until the whole answer is there.",
  rank: "nuisance",
  fix: "Ask the model for a stream, and send each piece as an agent_message_chunk as it comes.",
  source: spec("prompt-turn"),
  needsModel: true,
  unexercised: "the model never paused for long in an answer that reached the client",
  create: ({ report, pass }) => ({
    turn(turn) {
      const [call] = turn.modelCalls;
      const start = call?.text?.split(REDACTED)[0]?.slice(0, 3);
      // An agent may echo the prompt, which must not be taken for the model's words.
      if (!call?.heldAt || !start || !succeeded(turn) || !turn.text.includes(start) || turn.prompt.includes(start))
        return;
      if (turn.text.slice(0, call.textLengthAtEnd).includes(start)) return pass();
      if (!wasFairPause(turn, call)) return;
      const evidence = [call.at, call.heldAt, call.endedAt, turn.firstOutputAt];
      if (call.streaming)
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
