import { dataFrame, EVENT_STREAM } from "../../../machine/http/sse.js";
import { dig, type JsonObject } from "../../../support/json.js";
import type { Asked, ModelReply, ReplyWriter } from "../../reply.js";
import { closingOf, type FinishWords, finishWord, STREAM_ERROR } from "../endings.js";
import { piecesOf, type WrittenCall, writtenCalls } from "../written-calls.js";
import { openAiError } from "./write-error.js";

const FINISH: FinishWords = { text: "stop", calls: "tool_calls", limit: "length", refusal: "content_filter" };

const finishOf = (reply: ModelReply): string => (reply.inOwnWords ? FINISH.text : finishWord(reply, FINISH));

const textFieldOf = ({ inOwnWords }: ModelReply): string => (inOwnWords ? "refusal" : "content");

const usageOf = ({ usage: { input, output, cached = 0 } }: ModelReply): JsonObject => ({
  prompt_tokens: input,
  completion_tokens: output,
  total_tokens: input + output,
  prompt_tokens_details: { cached_tokens: cached },
  completion_tokens_details: { reasoning_tokens: 0 },
});

const envelopeOf = ({ id, model }: ModelReply, object: string): JsonObject => ({
  id: `chatcmpl-${id}`,
  object,
  created: Math.floor(Date.now() / 1000),
  model,
});

const toolCallOf = ({ id, name, json }: WrittenCall): JsonObject => ({
  id,
  type: "function",
  function: { name, arguments: json },
});

const deltasOf = (call: WrittenCall, index: number): JsonObject[] =>
  [toolCallOf({ ...call, json: "" }), ...piecesOf(call.json).map((piece) => ({ function: { arguments: piece } }))].map(
    (part) => ({ tool_calls: [{ index, ...part }] }),
  );

const SAFE = { filtered: false, severity: "safe" };

const NO_CHOICES = dataFrame({
  ...{ id: "", object: "", created: 0, model: "", choices: [] },
  prompt_filter_results: [
    { prompt_index: 0, content_filter_results: { hate: SAFE, self_harm: SAFE, sexual: SAFE, violence: SAFE } },
  ],
});

const addressOf = ({ url, headers = {} }: Asked): string => `${headers[":authority"] ?? headers.host}${url}`;

export const isForOpenRouter = (asked: Asked): boolean => /\bopenrouter\b/.test(addressOf(asked));

/** What a provider of this dialect sends ahead of the first choice: by its address, or because the reply has fillers. */
function preambleOf({ fillers = [] }: ModelReply, asked: Asked): string[] {
  const isAzure = /\.azure\.com\b|\/openai\/deployments\//.test(addressOf(asked));
  return [
    ...(isForOpenRouter(asked) || fillers.includes("comment") ? [": OPENROUTER PROCESSING\n\n"] : []),
    ...(isAzure || fillers.includes("no-choices") ? [NO_CHOICES] : []),
  ];
}

export const openAiChatWriter: ReplyWriter = {
  finishOf,
  // An agent that takes its address from the user may be pointed at any provider of this dialect.
  fillersFor: (asked) => (/^(127\.|localhost\b)/.test(addressOf(asked)) ? ["comment", "no-choices"] : []),
  whole(reply) {
    const message = {
      role: "assistant",
      reasoning_content: reply.reasoning.join("") || undefined,
      content: null,
      refusal: null,
      [textFieldOf(reply)]: reply.tokens.join("") || null,
      tool_calls: reply.calls.length > 0 ? writtenCalls(reply).map(toolCallOf) : undefined,
    };
    return {
      ...envelopeOf(reply, "chat.completion"),
      choices: [{ index: 0, message, logprobs: null, finish_reason: finishOf(reply) }],
      usage: usageOf(reply),
    };
  },
  stream(reply, asked) {
    const wantsUsage = dig(asked.body, "stream_options", "include_usage") === true;
    const envelope = { ...envelopeOf(reply, "chat.completion.chunk"), usage: wantsUsage ? null : undefined };
    const chunk = (delta: JsonObject, finish_reason: string | null = null): string =>
      dataFrame({ ...envelope, choices: [{ index: 0, delta, logprobs: null, finish_reason }] });
    return {
      contentType: EVENT_STREAM,
      opening: [
        ...preambleOf(reply, asked),
        chunk({ role: "assistant", content: "", refusal: null }),
        ...reply.reasoning.map((reasoning_content) => chunk({ reasoning_content })),
      ],
      tokens: reply.tokens.map((text) => chunk(text ? { [textFieldOf(reply)]: text } : {})),
      closing: closingOf(reply, {
        finished: () => [
          ...writtenCalls(reply)
            .flatMap(deltasOf)
            .map((delta) => chunk(delta)),
          chunk({}, finishOf(reply)),
          ...(wantsUsage ? [dataFrame({ ...envelope, choices: [], usage: usageOf(reply) })] : []),
          "data: [DONE]\n\n",
        ],
        failed: () => [dataFrame(openAiError(500, STREAM_ERROR).body)],
      }),
    };
  },
  error: openAiError,
};
