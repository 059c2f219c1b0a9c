import { EVENT_STREAM, namedFrame } from "../../../machine/http/sse.js";
import type { JsonObject } from "../../../support/json.js";
import { type Asked, type Frame, type Frames, hasReasoning, type ModelReply, type ReplyWriter } from "../../reply.js";
import { closingOf, type FinishWords, finishWord, STREAM_ERROR } from "../endings.js";
import { inWordsOf, retryAfter } from "../failures.js";
import { piecesOf, type WrittenCall, writtenCalls } from "../written-calls.js";

const FINISH: FinishWords = { text: "end_turn", calls: "tool_use", limit: "max_tokens", refusal: "refusal" };
const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  504: "timeout_error",
  529: "overloaded_error",
};
const WORDS = {
  429: "This request would exceed the rate limit for your organization. Please try again later.",
  529: "Overloaded.",
};

/** The beta API requires more fields than the plain one, and all of them may be null. */
const betaFields = ({ url }: Asked, ...names: string[]): JsonObject =>
  /[?&]beta=true\b/.test(url) ? Object.fromEntries(names.map((name) => [name, null])) : {};

const countsOf = (
  { usage: { input, output, cached = 0, cacheWritten = 0 } }: ModelReply,
  asked: Asked,
): JsonObject => ({
  input_tokens: input - cached - cacheWritten,
  cache_creation_input_tokens: cacheWritten,
  cache_read_input_tokens: cached,
  output_tokens: output,
  output_tokens_details: null,
  server_tool_use: null,
  ...betaFields(asked, "fallback_credit", "iterations"),
});

function stopOf(reply: ModelReply, asked: Asked): JsonObject {
  const refusal = {
    type: "refusal",
    category: null,
    explanation: null,
    ...betaFields(asked, "fallback_credit_token", "fallback_has_prefill_claim", "recommended_model", "resumption"),
  };
  return {
    stop_reason: finishWord(reply, FINISH),
    stop_details: reply.ending === "refusal" ? refusal : null,
    stop_sequence: null,
    container: null,
  };
}

const thinkingBlock = (thinking: string, signature: string): JsonObject => ({ type: "thinking", thinking, signature });
/** The types ask for `citations: null`, but the service leaves it out, and some clients reject it. */
const textBlock = (text: string): JsonObject => ({ type: "text", text });
const callBlock = ({ id, name, input }: WrittenCall): JsonObject => ({
  type: "tool_use",
  id,
  name,
  input,
  caller: { type: "direct" },
});

const messageOf = (reply: ModelReply, asked: Asked): JsonObject => ({
  id: `msg_${reply.id}`,
  type: "message",
  role: "assistant",
  model: reply.model,
  content: [
    ...(hasReasoning(reply) ? [thinkingBlock(reply.reasoning.join(""), reply.signature)] : []),
    ...(reply.tokens.length > 0 ? [textBlock(reply.tokens.join(""))] : []),
    ...writtenCalls(reply).map(callBlock),
  ],
  ...stopOf(reply, asked),
  diagnostics: null,
  ...betaFields(asked, "context_management"),
  usage: {
    ...countsOf(reply, asked),
    cache_creation: { ephemeral_5m_input_tokens: reply.usage.cacheWritten ?? 0, ephemeral_1h_input_tokens: 0 },
    inference_geo: null,
    service_tier: "standard",
    speed: null,
  },
});

function errorOf(status: number, message: string): JsonObject {
  const type = ERROR_TYPES[status] ?? (status >= 500 ? "api_error" : "invalid_request_error");
  return { type: "error", error: { type, message }, request_id: null };
}

type StreamEvent = JsonObject & { type: string };

const start = (index: number, content_block: JsonObject): StreamEvent => ({
  type: "content_block_start",
  index,
  content_block,
});
const add = (index: number, delta: JsonObject): StreamEvent => ({ type: "content_block_delta", index, delta });
const stop = (index: number): StreamEvent => ({ type: "content_block_stop", index });

const thinkingEvents = ({ reasoning, signature }: ModelReply, asked: Asked): StreamEvent[] => [
  start(0, thinkingBlock("", "")),
  ...reasoning.map((thinking) =>
    add(0, { type: "thinking_delta", thinking, ...betaFields(asked, "estimated_tokens") }),
  ),
  add(0, { type: "signature_delta", signature }),
  stop(0),
];

/** A block that the token limit cuts off is never closed. */
const callEvents = (call: WrittenCall, index: number): StreamEvent[] => [
  start(index, callBlock({ ...call, input: {} })),
  ...["", ...piecesOf(call.json)].map((partial_json) => add(index, { type: "input_json_delta", partial_json })),
  ...(call.cutOff ? [] : [stop(index)]),
];

/** `framed` writes an event in the way of the provider that serves the model. */
export function anthropicEvents(
  reply: ModelReply,
  asked: Asked,
  framed: (event: StreamEvent) => Frame[],
): Omit<Frames, "contentType"> {
  const [thinks, speaks] = [hasReasoning(reply), reply.tokens.length > 0];
  const textAt = Number(thinks);
  const callsAt = textAt + Number(speaks);
  const begun = messageOf({ ...reply, usage: { ...reply.usage, output: 1 } }, asked);
  return {
    opening: [
      { type: "message_start", message: { ...begun, content: [], stop_reason: null, stop_details: null } },
      ...(thinks ? thinkingEvents(reply, asked) : []),
      ...(speaks ? [start(textAt, textBlock(""))] : []),
      { type: "ping" },
    ].flatMap(framed),
    tokens: reply.tokens.flatMap((text) =>
      [...(text ? [] : [{ type: "ping" }]), add(textAt, { type: "text_delta", text })].flatMap(framed),
    ),
    closing: closingOf(reply, {
      finished: () =>
        [
          ...(speaks ? [stop(textAt)] : []),
          ...writtenCalls(reply).flatMap((call, position) => callEvents(call, callsAt + position)),
          {
            type: "message_delta",
            delta: stopOf(reply, asked),
            usage: countsOf(reply, asked),
            ...betaFields(asked, "context_management"),
          },
          { type: "message_stop" },
        ].flatMap(framed),
      failed: () => framed({ ...errorOf(500, STREAM_ERROR), type: "error" }),
    }),
  };
}

export const anthropicWriter: ReplyWriter = {
  finishOf: (reply) => finishWord(reply, FINISH),
  fillersFor: () => ["ping"],
  whole: messageOf,
  stream: (reply, asked) => ({
    contentType: EVENT_STREAM,
    ...anthropicEvents(reply, asked, (event) => [namedFrame(event.type, event)]),
  }),
  error: (status, message, { retryAfterMs } = {}) => ({
    body: errorOf(status, inWordsOf(WORDS, status, message)),
    headers: retryAfter(retryAfterMs),
  }),
};
