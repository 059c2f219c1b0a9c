// What each provider does with a request that is too long. Agents know the case by these very words.
import type { ServerResponse } from "node:http";
import { sendJson } from "../../machine/http/loopback.js";
import { EVENT_STREAM } from "../../machine/http/sse.js";
import { type JsonObject, objectsAt, stringAt, stringsIn } from "../../support/json.js";
import type { Excess } from "../context-window.js";
import type { Asked, ModelReply, ReplyWriter } from "../reply.js";
import { isForOpenRouter } from "./openai/write-chat.js";
import { failedAtOnce } from "./openai/write-responses.js";

export interface Overflow {
  words(excess: Excess, asked: Asked): string;
  /** The body of its HTTP 400, where that has more than the dialect's usual error. */
  body?(message: string, asked: Asked): JsonObject;
  /** For a provider that has begun its stream by the time that it finds out. */
  stream?(message: string, reply: ModelReply, asked: Asked): string[];
  /** Whether the request leaves it to the provider to shorten the history. */
  shortens?(body: JsonObject): boolean;
}

const tooLong = (message: string, param: string): JsonObject => ({
  message,
  type: "invalid_request_error",
  param,
  code: "context_length_exceeded",
});

export const CHAT_OVERFLOW: Overflow = {
  words: ({ tokens, limit }, asked) =>
    isForOpenRouter(asked)
      ? `This endpoint's maximum context length is ${limit} tokens. However, you requested about ${tokens} tokens.`
      : `This model's maximum context length is ${limit} tokens. However, your messages resulted in ${tokens} tokens. Please reduce the length of the messages.`,
  body: (message, asked) => ({ error: isForOpenRouter(asked) ? { message, code: 400 } : tooLong(message, "messages") }),
  shortens: ({ transforms }) => stringsIn(transforms).includes("middle-out"),
};

export const RESPONSES_OVERFLOW: Overflow = {
  words: () => "Your input exceeds the context window of this model. Please adjust your input and try again.",
  body: (message) => ({ error: tooLong(message, "input") }),
  stream: (message, reply, asked) => failedAtOnce(reply, asked, tooLong(message, "input")),
  shortens: (body) =>
    body.truncation === "auto" || objectsAt(body, "context_management").some(({ type }) => type === "compaction"),
};

export const CLAUDE_OVERFLOW: Overflow = {
  words: ({ tokens, limit }) => `prompt is too long: ${tokens} tokens > ${limit} maximum`,
  shortens: (body) =>
    objectsAt(body, "context_management", "edits").some((edit) => stringAt(edit, "type")?.startsWith("compact")),
};

export const GEMINI_OVERFLOW: Overflow = {
  words: ({ tokens, limit }) =>
    `The input token count (${tokens}) exceeds the maximum number of tokens allowed (${limit}).`,
};

export const BEDROCK_OVERFLOW: Overflow = { words: () => "Input is too long for requested model." };

export const OLLAMA_OVERFLOW: Overflow = {
  words: () => "the prompt is longer than the context length currently available to the model",
  shortens: ({ truncate }) => truncate !== false,
};

export function refuseAsTooLong(
  response: ServerResponse,
  { overflow, writer }: { overflow: Overflow; writer: ReplyWriter },
  { excess, reply, asked, streaming }: { excess: Excess; reply: ModelReply; asked: Asked; streaming: boolean },
): void {
  const message = overflow.words(excess, asked);
  const frames = streaming ? overflow.stream?.(message, reply, asked) : undefined;
  const usual = writer.error(400, message, { asked });
  if (frames) response.writeHead(200, { "content-type": EVENT_STREAM }).end(frames.join(""));
  else sendJson(response, 400, overflow.body?.(message, asked) ?? usual.body, usual.headers);
}
