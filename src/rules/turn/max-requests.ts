import { defineRule } from "../../judge/engine/rule.js";
import { TURN_END_FIELDS } from "../../protocol/pointers.js";
import { spec } from "../../protocol/sources.js";
import { expectEnding } from "../helpers.js";

export default defineRule({
  id: "turn/max-requests",
  severity: "warning",
  summary: 'An agent that stops an endless tool loop gives "max_turn_requests"',
  harm: "The user is not told that the agent gave up with its work half done.",
  rank: "misleading",
  fix: 'Return { "stopReason": "max_turn_requests" } when your limit on model requests ends the turn.',
  inV2: {
    fix: 'When your limit on model requests ends the turn, give the idle "stopReason": "max_turn_requests".',
    keyword: "SHOULD",
  },
  source: spec("prompt-turn#stop-reasons"),
  explains: ["turn/stop-reason", "turn/completes"],
  needsModel: true,
  unexercised: "no endless tool loop was stopped by the agent; it runs only with --include stop/tool-loop",
  fields: TURN_END_FIELDS,
  create: (context) => ({ turn: (turn) => expectEnding(context, turn, /^tool-loop$/) }),
});
