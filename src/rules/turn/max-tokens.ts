import { defineRule } from "../../judge/engine/rule.js";
import { TURN_END_FIELDS } from "../../protocol/pointers.js";
import { spec } from "../../protocol/sources.js";
import { expectEnding, expectNoErrorFor } from "../helpers.js";

export default defineRule({
  id: "turn/max-tokens",
  severity: "warning",
  summary: 'A model that hits its token limit gives "max_tokens"',
  harm: "The user is not told that the answer was cut off at the token limit.",
  rank: "misleading",
  fix: 'Read the model\'s finish reason (length, max_tokens, max_output_tokens, MAX_TOKENS) and return { "stopReason": "max_tokens" }.',
  inV2: {
    fix: 'Read the model\'s finish reason (length, max_tokens, max_output_tokens, MAX_TOKENS), and give the idle "stopReason": "max_tokens".',
    keyword: "SHOULD",
  },
  source: spec("prompt-turn#stop-reasons"),
  explains: ["turn/stop-reason", "turn/completes"],
  needsModel: true,
  unexercised: "the model never hit its token limit in a turn that was let run",
  fields: TURN_END_FIELDS,
  create: (context) => ({
    turn(turn) {
      expectEnding(context, turn, /^max-tokens$/);
      expectNoErrorFor(context, turn, /\bmax_output_tokens\b/, "max-tokens", "max_tokens");
    },
  }),
});
