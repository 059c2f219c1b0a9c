import { defineRule } from "../../judge/engine/rule.js";
import { judgingRequests } from "./judging.js";

export default defineRule({
  id: "model/message-form",
  severity: "error",
  summary: "The messages sent to the model have a form that the provider accepts",
  harm: "The provider refuses the request, and every later prompt of the session.",
  rank: "broken",
  fix: "Check each message as it goes into the history, since one bad message fails every later prompt.",
  needsModel: true,
  unexercised: "no request to the model held an earlier reply",
  create: judgingRequests({
    checkOf: ({ messageForm }) => messageForm,
    isEvidence: ({ history }) => history.some(({ role }) => role === "assistant"),
    fixes: {
      "empty-message": "Leave a message out of the history if it has neither text nor calls, as after an early cancel.",
      "empty-text": "Leave out text blocks that are empty or only white space, and a message that has nothing else.",
      "empty-call-list": "Leave `tool_calls` out when there are no calls.",
      "empty-error-result": "Say in the result what went wrong, even if the tool printed nothing.",
      "content-type":
        "Send content in the form that this API has for the role. Turn a tool's output into it, even when there is none.",
      "arguments-type":
        "Send a call's arguments back in the form in which they came: as JSON text to OpenAI, and as an object to the others. Use `{}` for arguments that were cut off.",
      "missing-id": "Keep the id that the model gave each call, and put it on the call's result.",
      "invalid-id": "Send ids back as the model gave them, each in its own field.",
      "nameless-result": "Give each `functionResponse` the name of the function that was called.",
      "unstored-reference":
        "With `store: false`, send the whole history in full. Ask for `reasoning.encrypted_content` in `include` and send it back, or leave reasoning out.",
      "undeclared-tools": "Send `toolConfig` whenever the history has calls, or turn calls and results into text.",
      "too-many-cache-marks":
        "Take `cache_control` off older blocks, so that at most four have it. One on the request itself counts too.",
      "cache-mark-order":
        "Give all of a request's `cache_control` marks the same `ttl`, or put those of an hour first.",
      "misplaced-system":
        "Put the system prompt in the request's `system` field, and a later instruction in a message of the user's.",
      "ends-with-assistant": "To have the model go on, add a message of the user's that asks it to.",
    },
  }),
});
