import { dig, type JsonObject, objectsAt, stringAt } from "../../../support/json.js";
import {
  type Dialect,
  type Message,
  type ModelReply,
  namedFrame,
  roleOf,
  TOKENS,
  textOf,
  toolsOf,
} from "../dialect.js";

const USAGE = { input_tokens: TOKENS.input, output_tokens: TOKENS.output };
const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  429: "rate_limit_error",
};

function messagesOf(message: JsonObject): Message[] {
  const role = roleOf(message.role);
  if (!Array.isArray(message.content)) return [{ role, text: textOf(message.content) }];
  return objectsAt(message, "content").map((block) =>
    block.type === "tool_result" ? { role: "tool", text: textOf(block.content) } : { role, text: textOf(block) },
  );
}

function stopReason({ ending, calls }: ModelReply): string {
  if (ending === "done") return calls.length > 0 ? "tool_use" : "end_turn";
  return ending === "max-tokens" ? "max_tokens" : "refusal";
}

function whole(reply: ModelReply): JsonObject {
  const text = reply.tokens.length > 0 ? [{ type: "text", text: reply.tokens.join("") }] : [];
  return {
    id: `msg_${reply.id}`,
    type: "message",
    role: "assistant",
    model: reply.model,
    content: [...text, ...reply.calls.map((call) => ({ type: "tool_use", ...call }))],
    stop_reason: stopReason(reply),
    stop_sequence: null,
    usage: USAGE,
  };
}

export const anthropic: Dialect = {
  name: "anthropic",
  route: /\/messages$/,
  read: (body) => ({
    model: stringAt(body, "model") ?? "",
    streaming: body.stream === true,
    tools: toolsOf(objectsAt(body, "tools")),
    messages: [{ role: "system", text: textOf(body.system) }, ...objectsAt(body, "messages").flatMap(messagesOf)],
    replySchema: dig(body, "output_config", "format", "schema") ?? dig(body, "output_format", "schema"),
  }),
  whole,
  stream(reply) {
    const start = (index: number, content_block: JsonObject): string =>
      namedFrame("content_block_start", { index, content_block });
    const add = (index: number, delta: JsonObject): string => namedFrame("content_block_delta", { index, delta });
    const stop = (index: number): string => namedFrame("content_block_stop", { index });
    const textBlocks = reply.tokens.length > 0 ? [0] : [];
    return {
      opening: [
        namedFrame("message_start", { message: { ...whole(reply), content: [], stop_reason: null } }),
        ...textBlocks.map((index) => start(index, { type: "text", text: "" })),
      ],
      tokens: reply.tokens.map((text) => add(0, { type: "text_delta", text })),
      closing: [
        ...textBlocks.map(stop),
        ...reply.calls.flatMap(({ id, name, input }, position) => {
          const index = textBlocks.length + position;
          return [
            start(index, { type: "tool_use", id, name, input: {} }),
            add(index, { type: "input_json_delta", partial_json: JSON.stringify(input) }),
            stop(index),
          ];
        }),
        namedFrame("message_delta", { delta: { stop_reason: stopReason(reply), stop_sequence: null }, usage: USAGE }),
        namedFrame("message_stop", {}),
      ],
    };
  },
  error: (status, message) => ({ type: "error", error: { type: ERROR_TYPES[status] ?? "api_error", message } }),
};
