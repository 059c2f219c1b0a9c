import { EVENT_STREAM } from "../../../machine/http/sse.js";
import type { JsonObject } from "../../../support/json.js";
import type { ErrorReply, ModelReply, ReplyWriter } from "../../reply.js";
import { closingOf, type FinishWords, finishWord, STREAM_ERROR } from "../endings.js";
import { inWordsOf } from "../failures.js";
import { finishedCalls } from "../written-calls.js";

const FINISH: FinishWords = { text: "STOP", calls: "STOP", limit: "MAX_TOKENS", refusal: "SAFETY" };
const STATUSES: Record<number, string> = {
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
  503: "UNAVAILABLE",
  504: "DEADLINE_EXCEEDED",
};
const BLOCKING_RATINGS = [
  { category: "HARM_CATEGORY_HATE_SPEECH", probability: "NEGLIGIBLE" },
  { category: "HARM_CATEGORY_DANGEROUS_CONTENT", probability: "HIGH", blocked: true },
  { category: "HARM_CATEGORY_HARASSMENT", probability: "NEGLIGIBLE" },
  { category: "HARM_CATEGORY_SEXUALLY_EXPLICIT", probability: "NEGLIGIBLE" },
];

const callParts = (reply: ModelReply): JsonObject[] =>
  finishedCalls(reply).map(({ id, name, input }, index) => ({
    functionCall: { id, name, args: input },
    thoughtSignature: index === 0 ? reply.signature : undefined,
  }));

const contentOf = (parts: JsonObject[]): JsonObject => ({ role: "model", parts });

const responseOf = ({ id, model, usage }: ModelReply, candidate: JsonObject): JsonObject => ({
  candidates: [{ ...candidate, index: 0 }],
  usageMetadata: {
    promptTokenCount: usage.input,
    cachedContentTokenCount: usage.cached || undefined,
    candidatesTokenCount: usage.output,
    totalTokenCount: usage.input + usage.output,
  },
  modelVersion: model,
  responseId: id,
});

/** A blocked candidate with nothing more to say has no content at all. */
function lastResponse(reply: ModelReply, parts: JsonObject[]): JsonObject {
  const blocked = reply.ending === "refusal";
  const nothing = blocked ? undefined : contentOf([{ text: "" }]);
  return responseOf(reply, {
    content: parts.length > 0 ? contentOf(parts) : nothing,
    finishReason: finishWord(reply, FINISH),
    safetyRatings: blocked ? BLOCKING_RATINGS : undefined,
  });
}

const errorOf = (code: number, message: string, details?: JsonObject[]): JsonObject => ({
  error: { code, message, status: STATUSES[code] ?? (code >= 500 ? "INTERNAL" : "INVALID_ARGUMENT"), details },
});

const detail = (type: string, fields: JsonObject): JsonObject[] => [
  { "@type": `type.googleapis.com/google.rpc.${type}`, ...fields },
];

/** Google has HTTP 401 for a bad token only. */
function badKey(message: string): ErrorReply {
  const details = detail("ErrorInfo", { reason: "API_KEY_INVALID", domain: "googleapis.com" });
  return { status: 400, body: errorOf(400, `API key not valid. Please pass a valid API key. ${message}`, details) };
}

interface Framing {
  contentType: string;
  start: string[];
  element(value: JsonObject): string;
  error(value: JsonObject): string;
  end: string[];
}

const AS_EVENTS: Framing = {
  contentType: EVENT_STREAM,
  start: [],
  element: (value) => `data: ${JSON.stringify(value)}\r\n\r\n`,
  // Google breaks out of the event format for this.
  error: (value) => `${JSON.stringify(value, null, 2)}\n`,
  end: [],
};

function asArray(): Framing {
  let count = 0;
  const element = (value: JsonObject): string => `${count++ > 0 ? ",\r\n" : ""}${JSON.stringify(value, null, 2)}\n`;
  return { contentType: "application/json", start: ["["], element, error: element, end: ["]"] };
}

export const geminiWriter: ReplyWriter = {
  finishOf: (reply) => finishWord(reply, FINISH),
  fillersFor: () => ["no-choices"],
  whole: (reply) =>
    lastResponse(reply, [
      ...[{ text: reply.reasoning.join(""), thought: true }, { text: reply.tokens.join("") }].filter(
        ({ text }) => text,
      ),
      ...callParts(reply),
    ]),
  stream(reply, { url }) {
    const { contentType, start, element, error, end } = /[?&](\$|%24)?alt=sse\b/.test(url) ? AS_EVENTS : asArray();
    const frame = (part: JsonObject): string => element(responseOf(reply, { content: contentOf([part]) }));
    return {
      contentType,
      opening: [
        ...start,
        ...(reply.fillers?.includes("no-choices")
          ? [element({ ...responseOf(reply, {}), candidates: undefined })]
          : []),
        ...reply.reasoning.map((text) => frame({ text, thought: true })),
      ],
      tokens: reply.tokens.map((text) => frame({ text })),
      closing: [
        ...closingOf(reply, {
          finished: () => [element(lastResponse(reply, callParts(reply)))],
          failed: () => [error(errorOf(500, STREAM_ERROR))],
        }),
        ...end,
      ],
    };
  },
  error(status, message, { asked, retryAfterMs } = {}) {
    if (status === 401 && (asked?.headers?.["x-goog-api-key"] || /[?&]key=/.test(asked?.url ?? "")))
      return badKey(message);
    const wait =
      retryAfterMs === undefined ? undefined : detail("RetryInfo", { retryDelay: `${retryAfterMs / 1000}s` });
    const when = retryAfterMs === undefined ? "" : ` Please retry in ${retryAfterMs / 1000}s.`;
    const words = {
      429: `Resource has been exhausted (e.g. check quota).${when}`,
      503: "The model is overloaded. Please try again later.",
    };
    return { body: errorOf(status, inWordsOf(words, status, message), wait) };
  },
};
