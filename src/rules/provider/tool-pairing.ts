import { defineRule } from "../../judge/engine/rule.js";
import { partsIn } from "./history.js";
import { judgingRequests } from "./judging.js";

export default defineRule({
  id: "model/tool-pairing",
  severity: "error",
  summary: "In requests to the model, each tool call has its result, where the provider looks for it",
  harm: "The provider refuses the history, so every later prompt of the session fails.",
  rank: "broken",
  fix: "Keep each call and its result together in the history, on every path out of a turn.",
  needsModel: true,
  unexercised: "no request to the model held a tool call and a result that could be paired",
  create: judgingRequests({
    checkOf: ({ pairing }) => pairing,
    isEvidence: ({ history }, { pairsByNumber }) =>
      [partsIn(history, "call"), partsIn(history, "result")].every(
        (parts) => parts.length > 0 && (pairsByNumber || parts.every(({ id }) => id)),
      ),
    fixes: {
      "unanswered-call":
        "On every path out of a turn, add a result for each open call, if only to say that it was cancelled, or take the call out of the history.",
      "orphan-result": "Keep the assistant's call in the history ahead of its result. Drop or trim the two together.",
      "misplaced-result":
        "Put all the results of a reply together, straight after its calls. Add prompts and reminders after them.",
      "misplaced-call": "When trimming the history, cut it just before a message of the user's.",
      "mismatched-id": "Give each result the id that its call has in the history.",
      "duplicate-id":
        "Add each reply to the history once, also on a retry or a load, and keep the ids that the model gave.",
      "duplicate-result": "Record one result for each call. Once a call is marked as cancelled, drop its late result.",
    },
  }),
});
