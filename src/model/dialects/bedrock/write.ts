import type { JsonObject } from "../../../support/json.js";
import { type Frame, hasReasoning, type ModelReply, type ReplyWriter } from "../../reply.js";
import { anthropicEvents, anthropicWriter } from "../anthropic/write.js";
import { closingOf, type FinishWords, finishWord, STREAM_ERROR } from "../endings.js";
import { inWordsOf, retryAfter } from "../failures.js";
import { piecesOf, type WrittenCall, writtenCalls } from "../written-calls.js";
import { AWS_EVENT_STREAM, awsMessage } from "./event-stream.js";

const FINISH: FinishWords = { text: "end_turn", calls: "tool_use", limit: "max_tokens", refusal: "content_filtered" };
const ERROR_TYPES: Record<number, string> = {
  401: "UnrecognizedClientException",
  403: "AccessDeniedException",
  404: "ResourceNotFoundException",
  408: "ModelTimeoutException",
  424: "ModelErrorException",
  429: "ThrottlingException",
  503: "ServiceUnavailableException",
};
const WORDS = { 429: "Too many requests, please wait before trying again." };

const metadataOf = ({ usage: { input, output, cached = 0, cacheWritten = 0 } }: ModelReply): JsonObject => ({
  usage: {
    inputTokens: input - cached - cacheWritten,
    cacheReadInputTokens: cached,
    cacheWriteInputTokens: cacheWritten,
    outputTokens: output,
    totalTokens: input + output,
  },
  metrics: { latencyMs: 1 },
});

const event = (type: string, data: JsonObject): Frame => awsMessage("event", type, data);
const add = (contentBlockIndex: number, delta: JsonObject): Frame =>
  event("contentBlockDelta", { contentBlockIndex, delta });
const stop = (contentBlockIndex: number): Frame => event("contentBlockStop", { contentBlockIndex });

const reasoningFrames = ({ reasoning, signature }: ModelReply): Frame[] => [
  ...reasoning.map((text) => add(0, { reasoningContent: { text } })),
  add(0, { reasoningContent: { signature } }),
  stop(0),
];

/** Only a call's block has a start event. One that the token limit cuts off is never closed. */
const callFrames = ({ id, name, json, cutOff }: WrittenCall, index: number): Frame[] => [
  event("contentBlockStart", { contentBlockIndex: index, start: { toolUse: { toolUseId: id, name } } }),
  ...piecesOf(json).map((input) => add(index, { toolUse: { input } })),
  ...(cutOff ? [] : [stop(index)]),
];

export const bedrockWriter: ReplyWriter = {
  finishOf: (reply) => finishWord(reply, FINISH),
  whole(reply) {
    const reasoningText = { text: reply.reasoning.join(""), signature: reply.signature };
    const content = [
      ...(hasReasoning(reply) ? [{ reasoningContent: { reasoningText } }] : []),
      ...(reply.tokens.length > 0 ? [{ text: reply.tokens.join("") }] : []),
      ...writtenCalls(reply).map(({ id, name, input }) => ({ toolUse: { toolUseId: id, name, input } })),
    ];
    return {
      output: { message: { role: "assistant", content } },
      stopReason: finishWord(reply, FINISH),
      ...metadataOf(reply),
    };
  },
  stream(reply) {
    const [thinks, speaks] = [hasReasoning(reply), reply.tokens.length > 0];
    const textAt = Number(thinks);
    const callsAt = textAt + Number(speaks);
    return {
      contentType: AWS_EVENT_STREAM,
      opening: [event("messageStart", { role: "assistant" }), ...(thinks ? reasoningFrames(reply) : [])],
      tokens: reply.tokens.map((text) => add(textAt, { text })),
      closing: closingOf(reply, {
        finished: () => [
          ...(speaks ? [stop(textAt)] : []),
          ...writtenCalls(reply).flatMap((call, position) => callFrames(call, callsAt + position)),
          event("messageStop", { stopReason: finishWord(reply, FINISH) }),
          event("metadata", metadataOf(reply)),
        ],
        failed: () => [awsMessage("exception", "internalServerException", { message: STREAM_ERROR })],
      }),
    };
  },
  error(status, message, { retryAfterMs } = {}) {
    const type = ERROR_TYPES[status] ?? (status >= 500 ? "InternalServerException" : "ValidationException");
    const wait = retryAfterMs === undefined ? undefined : { "x-amz-retry-after": String(retryAfterMs) };
    return {
      body: { message: inWordsOf(WORDS, status, message) },
      headers: { "x-amzn-errortype": type, ...retryAfter(retryAfterMs), ...wait },
    };
  },
};

/** Claude on Bedrock's InvokeModel: Anthropic's events, each inside one of AWS's. */
export const bedrockInvokeWriter: ReplyWriter = {
  ...anthropicWriter,
  fillersFor: undefined,
  stream: (reply, asked) => ({
    contentType: AWS_EVENT_STREAM,
    ...anthropicEvents(reply, asked, (event) => {
      if (event.type === "ping") return [];
      if (event.type === "error")
        return [awsMessage("exception", "internalServerException", { message: STREAM_ERROR })];
      return [awsMessage("event", "chunk", { bytes: Buffer.from(JSON.stringify(event)).toString("base64") })];
    }),
  }),
  error: bedrockWriter.error,
};
