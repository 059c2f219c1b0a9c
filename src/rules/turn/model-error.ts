import { defineRule } from "../../judge/engine/rule.js";
import { TURN_END_FIELDS } from "../../protocol/pointers.js";
import { spec } from "../../protocol/sources.js";
import { expectEnding } from "../helpers.js";

export default defineRule({
  id: "turn/model-error",
  severity: "warning",
  summary: 'A model that fails, or breaks off, does not give "end_turn"',
  harm: "The model fails, and the user sees a finished turn with no answer or half of one.",
  rank: "broken",
  fix: "Answer the prompt with a JSON-RPC error when the model's request fails, or its stream holds an error or ends without a finish reason.",
  inV2: {
    fix: 'Give the idle "stopReason": "error" and an `error` object when the model\'s request fails, or its stream holds an error or ends without a finish reason.',
    keyword: "SHOULD",
  },
  source: spec("prompt-turn#stop-reasons"),
  needsModel: true,
  unexercised: "the model never failed in a turn that was let run",
  fields: TURN_END_FIELDS,
  create: (context) => ({ turn: (turn) => expectEnding(context, turn, /^(http-\d+|cut|stream-error|no-finish)$/) }),
});
