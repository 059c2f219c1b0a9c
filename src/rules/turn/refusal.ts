import { defineRule } from "../../judge/engine/rule.js";
import { TURN_END_FIELDS } from "../../protocol/pointers.js";
import { spec } from "../../protocol/sources.js";
import { expectEnding, expectNoErrorFor } from "../helpers.js";

export default defineRule({
  id: "turn/refusal",
  severity: "warning",
  summary: 'A model that refuses, or is filtered, gives "refusal"',
  harm: "The user is not told that the model refused.",
  rank: "misleading",
  fix: 'Read the model\'s finish reason (refusal, content_filter, SAFETY) and return { "stopReason": "refusal" }.',
  inV2: {
    fix: 'Read the model\'s finish reason (refusal, content_filter, SAFETY), and give the idle "stopReason": "refusal".',
    keyword: "SHOULD",
  },
  source: spec("prompt-turn#stop-reasons"),
  explains: ["turn/stop-reason", "turn/completes"],
  needsModel: true,
  unexercised: "the model never refused in a turn that was let run",
  fields: TURN_END_FIELDS,
  create: (context) => ({
    turn(turn) {
      expectEnding(context, turn, /^refusal$/);
      expectNoErrorFor(context, turn, /\bcontent_filter\b/, "refusal", "refusal");
    },
  }),
});
