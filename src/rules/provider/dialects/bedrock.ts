// From the types of @aws-sdk/client-bedrock-runtime, and the errors in genkit-ai/aws-bedrock-js-plugin#664,
// OpenHands/OpenHands#4912, earendil-works/pi#3443, aws-samples/bedrock-engineer#8, run-llama/llama_index#22775,
// aws-samples/sample-multi-agent-orchestration-chat-on-agentcore#15 and vxcontrol/pentagi#196.
import { duplicateTools, rootIsNoObject, wrongNames, wrongSchemas } from "../declarations.js";
import {
  emptyErrorResults,
  emptyMessage,
  emptyTexts,
  flawAt,
  WHOLE_REQUEST,
  wrongArguments,
  wrongIds,
} from "../flaws.js";
import { merged, named, partsIn } from "../history.js";
import { duplicateIds, duplicateResults, roundsOf, unpaired } from "../pairing.js";
import { thinkingFlaws } from "../thinking.js";
import type { Provider } from "../types.js";

const UNANSWERED = "Expected toolResult blocks at messages.N.content for the following Ids";

export const bedrock: Provider = {
  name: "Bedrock",
  list: "messages",
  words: {
    "unanswered-call": UNANSWERED,
    "misplaced-result": UNANSWERED,
    "mismatched-id": UNANSWERED,
    "orphan-result": "exceeds the number of toolUse blocks of previous turn",
    "duplicate-id": "The toolUse blocks at messages.N.content contain duplicate Ids",
    "duplicate-result": "The toolResult blocks at messages.N.content contain duplicate Ids",
    "empty-message": "The content field in the Message object at messages.N is empty",
    "empty-text": "The text field in the ContentBlock object at messages.N.content.M is blank",
    "empty-error-result": "cannot be empty when status value is error",
    "arguments-type": "toolUse.input is invalid. Provide a json object",
    "undeclared-tools": "The toolConfig field must be defined when using toolUse and toolResult content blocks",
    "tool-name": "toolSpec.name' failed to satisfy constraint",
    "duplicate-tool": "is already defined at toolConfig.tools",
  },
  pairing({ history }) {
    // Unlike Anthropic's own API, it wants the results of one reply in one message.
    const rounds = roundsOf(merged(history, "assistant"));
    return [...rounds.flatMap(({ calls }) => duplicateIds(calls)), ...unpaired(rounds), ...duplicateResults(rounds)];
  },
  messageForm: ({ history, form }) => [
    ...history.filter(({ parts }) => parts.length === 0).map(emptyMessage),
    ...emptyTexts(history, "text content blocks must contain non-whitespace text"),
    ...emptyErrorResults(history),
    ...wrongIds(history, /^[a-zA-Z0-9_.:-]{1,64}$/),
    ...wrongArguments(partsIn(history, "call"), "an object"),
    ...partsIn(form?.noToolConfig ? history : [], "call", "result").map((part) =>
      flawAt(WHOLE_REQUEST, "undeclared-tools", `${named(part)} is sent with no \`toolConfig\``),
    ),
  ],
  signatures: thinkingFlaws,
  requestForm: ({ tools }) => [
    ...wrongNames(tools, /^[a-zA-Z0-9_-]{1,64}$/),
    ...duplicateTools(tools),
    ...wrongSchemas(tools, {
      rootType: [rootIsNoObject, "inputSchema.json.type must be one of the following: object"],
    }),
  ],
};
