import { dig, isObject, type JsonObject, objectsAt, stringAt } from "../../../support/json.js";
import { type Dialect, dataFrame, type ModelReply, openAiError, roleOf, TOKENS, textOf, toolsOf } from "../dialect.js";

const USAGE = { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output, total_tokens: TOKENS.total };

function finishReason({ ending, calls }: ModelReply): string {
  if (ending === "done") return calls.length > 0 ? "tool_calls" : "stop";
  return ending === "max-tokens" ? "length" : "content_filter";
}

const toolCalls = ({ calls }: ModelReply): JsonObject[] =>
  calls.map(({ id, name, input }, index) => ({
    index,
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));

const envelope = ({ id, model }: ModelReply, object: string, choice: JsonObject): JsonObject => ({
  id: `chatcmpl-${id}`,
  object,
  created: Math.floor(Date.now() / 1000),
  model,
  choices: [{ index: 0, finish_reason: null, ...choice }],
});

export const openAiChat: Dialect = {
  name: "openai-chat",
  route: /\/chat\/completions$/,
  read: (body) => ({
    model: stringAt(body, "model") ?? "",
    streaming: body.stream === true,
    tools: toolsOf(
      objectsAt(body, "tools")
        .map((tool) => tool.function)
        .filter(isObject),
    ),
    messages: objectsAt(body, "messages").map(({ role, content }) => ({ role: roleOf(role), text: textOf(content) })),
    replySchema: stringAt(body, "response_format", "type")?.startsWith("json")
      ? (dig(body, "response_format", "json_schema", "schema") ?? {})
      : undefined,
  }),
  whole(reply) {
    const calls = reply.calls.length > 0 ? toolCalls(reply) : undefined;
    const message = { role: "assistant", content: reply.tokens.join("") || null, refusal: null, tool_calls: calls };
    return { ...envelope(reply, "chat.completion", { message, finish_reason: finishReason(reply) }), usage: USAGE };
  },
  stream(reply) {
    const chunk = (choice: JsonObject): JsonObject => envelope(reply, "chat.completion.chunk", choice);
    return {
      opening: [dataFrame(chunk({ delta: { role: "assistant", content: "" } }))],
      tokens: reply.tokens.map((content) => dataFrame(chunk({ delta: { content } }))),
      closing: [
        ...toolCalls(reply).map((call) => dataFrame(chunk({ delta: { tool_calls: [call] } }))),
        dataFrame({ ...chunk({ delta: {}, finish_reason: finishReason(reply) }), usage: USAGE }),
        "data: [DONE]\n\n",
      ],
    };
  },
  error: openAiError,
};
