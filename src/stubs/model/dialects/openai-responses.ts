import { dig, type JsonObject, objectsAt, stringAt } from "../../../support/json.js";
import {
  type Dialect,
  type Message,
  type ModelReply,
  namedFrame,
  openAiError,
  roleOf,
  TOKENS,
  textOf,
  toolsOf,
} from "../dialect.js";

const USAGE = {
  input_tokens: TOKENS.input,
  input_tokens_details: { cached_tokens: 0 },
  output_tokens: TOKENS.output,
  output_tokens_details: { reasoning_tokens: 0 },
  total_tokens: TOKENS.total,
};

function messagesOf(item: JsonObject): Message[] {
  const type = stringAt(item, "type") ?? "message";
  if (type.endsWith("_output")) return [{ role: "tool", text: textOf(item.output) }];
  if (type.endsWith("_call")) return [{ role: "assistant", text: "" }];
  return type === "message" ? [{ role: roleOf(item.role), text: textOf(item.content) }] : [];
}

const textPart = (text: string): JsonObject => ({ type: "output_text", text, annotations: [] });

function outputOf({ id, tokens, calls }: ModelReply): JsonObject[] {
  const message = {
    type: "message",
    id: `msg_${id}`,
    role: "assistant",
    status: "completed",
    content: [textPart(tokens.join(""))],
  };
  return [
    ...(tokens.length > 0 ? [message] : []),
    ...calls.map((call) => ({
      type: "function_call",
      id: `fc_${call.id}`,
      call_id: call.id,
      name: call.name,
      arguments: JSON.stringify(call.input),
      status: "completed",
    })),
  ];
}

function whole(reply: ModelReply): JsonObject {
  const reason = reply.ending === "max-tokens" ? "max_output_tokens" : "content_filter";
  return {
    id: `resp_${reply.id}`,
    object: "response",
    created_at: Math.floor(Date.now() / 1000),
    model: reply.model,
    status: reply.ending === "done" ? "completed" : "incomplete",
    incomplete_details: reply.ending === "done" ? null : { reason },
    error: null,
    output: outputOf(reply),
    usage: USAGE,
  };
}

export const openAiResponses: Dialect = {
  name: "openai-responses",
  route: /\/responses$/,
  read: (body) => ({
    model: stringAt(body, "model") ?? "",
    streaming: body.stream === true,
    tools: toolsOf([body, ...objectsAt(body, "input")].flatMap((holder) => objectsAt(holder, "tools"))),
    messages: [
      { role: "system", text: textOf(body.instructions) },
      ...(typeof body.input === "string" ? [{ content: body.input }] : objectsAt(body, "input")).flatMap(messagesOf),
    ],
    replySchema: stringAt(body, "text", "format", "type")?.startsWith("json")
      ? (dig(body, "text", "format", "schema") ?? {})
      : undefined,
  }),
  whole,
  stream(reply) {
    let sequence = 0;
    const frame = (type: string, data: JsonObject): string =>
      namedFrame(`response.${type}`, { sequence_number: sequence++, ...data });
    const response = whole(reply);
    const output = outputOf(reply);
    const place = { item_id: `msg_${reply.id}`, output_index: 0, content_index: 0 };
    const opening = [
      frame("created", {
        response: { ...response, status: "in_progress", incomplete_details: null, output: [], usage: null },
      }),
    ];
    if (reply.tokens.length > 0) {
      opening.push(
        frame("output_item.added", { output_index: 0, item: { ...output[0], status: "in_progress", content: [] } }),
        frame("content_part.added", { ...place, part: textPart("") }),
      );
    }
    const tokens = reply.tokens.map((delta) => frame("output_text.delta", { ...place, delta, logprobs: [] }));
    const text = reply.tokens.join("");
    const closing = output.flatMap((item, output_index) => [
      ...(item.type === "message"
        ? [
            frame("output_text.done", { ...place, text, logprobs: [] }),
            frame("content_part.done", { ...place, part: textPart(text) }),
          ]
        : [
            frame("output_item.added", { output_index, item: { ...item, status: "in_progress", arguments: "" } }),
            frame("function_call_arguments.delta", { output_index, item_id: item.id, delta: item.arguments }),
            frame("function_call_arguments.done", {
              output_index,
              item_id: item.id,
              name: item.name,
              arguments: item.arguments,
            }),
          ]),
      frame("output_item.done", { output_index, item }),
    ]);
    return { opening, tokens, closing: [...closing, frame(String(response.status), { response })] };
  },
  error: openAiError,
};
