import { dig, type JsonObject, objectsAt, stringAt, stringsIn } from "../../../support/json.js";
import { type Dialect, dataFrame, type Message, type ModelReply, roleOf, TOKENS, textOf, toolsOf } from "../dialect.js";

const USAGE = { promptTokenCount: TOKENS.input, candidatesTokenCount: TOKENS.output, totalTokenCount: TOKENS.total };
const FINISH_REASONS = { done: "STOP", "max-tokens": "MAX_TOKENS", refusal: "SAFETY" };
const STATUSES: Record<number, string> = { 400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED" };

const messagesOf = (content: JsonObject): Message[] =>
  objectsAt(content, "parts").map((part) =>
    part.functionResponse
      ? { role: "tool", text: stringsIn(dig(part, "functionResponse", "response")).join("\n") }
      : { role: roleOf(content.role), text: textOf(part) },
  );

const callParts = ({ calls }: ModelReply): JsonObject[] =>
  calls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } }));

const response = (reply: ModelReply, parts: JsonObject[], finishReason?: string): JsonObject => ({
  candidates: [{ index: 0, content: { role: "model", parts }, finishReason }],
  usageMetadata: USAGE,
  modelVersion: reply.model,
  responseId: reply.id,
});

export const gemini: Dialect = {
  name: "gemini",
  route: /:(streamG|g)enerateContent$/,
  read: (body, path) => ({
    model: /([^/]*):\w+$/.exec(path)?.[1] ?? "",
    streaming: path.endsWith(":streamGenerateContent"),
    tools: toolsOf(objectsAt(body, "tools")),
    messages: [
      { role: "system", text: textOf(dig(body, "systemInstruction", "parts")) },
      ...objectsAt(body, "contents").flatMap(messagesOf),
    ],
    replySchema:
      stringAt(body, "generationConfig", "responseMimeType") === "application/json"
        ? (dig(body, "generationConfig", "responseJsonSchema") ?? dig(body, "generationConfig", "responseSchema") ?? {})
        : undefined,
  }),
  whole(reply) {
    const text = reply.tokens.length > 0 ? [{ text: reply.tokens.join("") }] : [];
    return response(reply, [...text, ...callParts(reply)], FINISH_REASONS[reply.ending]);
  },
  stream: (reply) => ({
    opening: [],
    tokens: reply.tokens.map((text) => dataFrame(response(reply, [{ text }]))),
    closing: [
      dataFrame(
        response(reply, reply.calls.length > 0 ? callParts(reply) : [{ text: "" }], FINISH_REASONS[reply.ending]),
      ),
    ],
  }),
  error: (code, message) => ({ error: { code, message, status: STATUSES[code] ?? "INTERNAL" } }),
};
