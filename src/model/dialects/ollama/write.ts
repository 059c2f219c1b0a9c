import type { JsonObject } from "../../../support/json.js";
import type { ModelReply, ReplyWriter } from "../../reply.js";
import { closingOf, type FinishWords, finishWord, STREAM_ERROR } from "../endings.js";
import { inWordsOf, retryAfter } from "../failures.js";
import { finishedCalls } from "../written-calls.js";

const FINISH: FinishWords = { text: "stop", calls: "stop", limit: "length", refusal: "stop" };
/** In nanoseconds. None is zero, since clients divide by them. */
const DURATIONS = { total_duration: 3e6, load_duration: 1e6, prompt_eval_duration: 1e6, eval_duration: 1e6 };
/** Only its hosted models have a rate limit. */
const WORDS = { 429: "too many requests.", 503: "server busy, please try again." };

const line = (value: JsonObject): string => `${JSON.stringify(value)}\n`;

const toolCallsOf = (reply: ModelReply): JsonObject[] =>
  finishedCalls(reply).map(({ id, name, input }, index) => ({ id, function: { index, name, arguments: input } }));

/** `fieldsOf` puts what the model says where the route has it. */
function writerWith(fieldsOf: (message: JsonObject) => JsonObject): ReplyWriter {
  const responseOf = ({ model }: ModelReply, message: JsonObject): JsonObject => ({
    model,
    created_at: new Date().toISOString(),
    ...fieldsOf({ role: "assistant", content: "", ...message }),
    done: false,
  });
  const lastResponse = (reply: ModelReply, message: JsonObject): JsonObject => ({
    ...responseOf(reply, message),
    done: true,
    done_reason: finishWord(reply, FINISH),
    ...DURATIONS,
    prompt_eval_count: reply.usage.input,
    prompt_eval_cached_count: reply.usage.cached,
    eval_count: reply.usage.output,
  });
  return {
    finishOf: (reply) => finishWord(reply, FINISH),
    lacksRefusal: true,
    whole(reply) {
      const calls = toolCallsOf(reply);
      return lastResponse(reply, {
        thinking: reply.reasoning.join("") || undefined,
        content: reply.tokens.join(""),
        tool_calls: calls.length > 0 ? calls : undefined,
      });
    },
    stream(reply) {
      const frame = (message: JsonObject): string => line(responseOf(reply, message));
      return {
        contentType: "application/x-ndjson",
        opening: reply.reasoning.map((thinking) => frame({ thinking })),
        tokens: reply.tokens.map((content) => frame({ content })),
        closing: closingOf(reply, {
          finished: () => [
            ...toolCallsOf(reply).map((call) => frame({ tool_calls: [call] })),
            line(lastResponse(reply, {})),
          ],
          failed: () => [line({ error: STREAM_ERROR })],
        }),
      };
    },
    error: (status, message, { retryAfterMs } = {}) => ({
      body: { error: inWordsOf(WORDS, status, message) },
      headers: retryAfter(retryAfterMs),
    }),
  };
}

export const ollamaWriter = writerWith((message) => ({ message }));

export const ollamaGenerateWriter = writerWith(({ content, thinking }) => ({ response: content, thinking }));
