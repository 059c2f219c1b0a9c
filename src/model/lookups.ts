// The routes of a provider on which no reply is generated.
import { randomUUID } from "node:crypto";
import { unescape as percentDecoded } from "node:querystring";
import { dig, type JsonObject, objectOr, stringAt, tryParseJson } from "../support/json.js";
import { readAnthropic } from "./dialects/anthropic/read.js";
import { readBedrock } from "./dialects/bedrock/read.js";
import { readGemini } from "./dialects/gemini/read.js";
import { CONTEXT_LENGTH, OLLAMA_LOOKUPS } from "./dialects/ollama/lookups.js";
import { readOpenAiResponses } from "./dialects/openai/read-responses.js";
import { allText } from "./dialects/values.js";
import {
  geminiEmbedding,
  geminiEmbeddings,
  ollamaEmbedding,
  ollamaEmbeddings,
  openAiEmbeddings,
} from "./embeddings.js";
import { StoredReplies } from "./stored-replies.js";
import { tokensOfRequest, tokensOfText } from "./tokens.js";

const LONGEST_REPLY = 128_000;
const CACHED_FOR_MS = 3_600_000;
/** After a colon comes either a model's tag, as in `llama3:8b`, or one of Google's methods. */
const MODEL = /\/models(?:\/(?!.*:(?:predict|[a-z]+[A-Z][a-zA-Z]*)$)(.+))?$/;

export interface Question {
  body: JsonObject;
  stored: StoredReplies;
}

const claudeTokens = ({ body }: Question): number => tokensOfRequest(readAnthropic(body));

const geminiTokens = ({ body, stored }: Question): number =>
  tokensOfRequest(readGemini(objectOr(body.generateContentRequest ?? body), "", stored));

function bedrockTokens({ body, stored }: Question): number {
  const invoked = stringAt(body, "input", "invokeModel", "body");
  if (invoked === undefined) return tokensOfRequest(readBedrock(objectOr(dig(body, "input", "converse")), ""));
  return claudeTokens({ body: objectOr(tryParseJson(Buffer.from(invoked, "base64").toString())), stored });
}

/** One entry with every vendor's fields, since their model lists share a path. */
const modelEntry = (id: string): JsonObject => ({
  id,
  object: "model",
  type: "model",
  name: `models/${id}`,
  display_name: id,
  displayName: id,
  created: 0,
  created_at: new Date(0).toISOString(),
  owned_by: "acp-check",
  supportedGenerationMethods: ["generateContent", "countTokens"],
  context_length: CONTEXT_LENGTH,
  max_input_tokens: CONTEXT_LENGTH,
  max_tokens: LONGEST_REPLY,
  inputTokenLimit: CONTEXT_LENGTH,
  outputTokenLimit: LONGEST_REPLY,
});

function describeModels(_: Question, id: string | undefined): JsonObject {
  const entry = modelEntry(percentDecoded(id ?? "scripted-model"));
  return id ? entry : { object: "list", data: [entry], models: [entry], has_more: false };
}

function cachedContent({ body, stored }: Question, id: string | undefined): JsonObject {
  const name = `cachedContents/${id ?? randomUUID()}`;
  if (!id) stored.cache(name, body);
  const content = stored.cached(name) ?? body;
  return {
    name,
    model: content.model,
    expireTime: new Date(Date.now() + CACHED_FOR_MS).toISOString(),
    usageMetadata: { totalTokenCount: geminiTokens({ body: content, stored }) },
  };
}

const LOOKUPS: [RegExp, (question: Question, id: string | undefined) => JsonObject | string | undefined][] = [
  [/^\/$/, () => "Ollama is running"],
  [
    /\/input_tokens$/,
    ({ body, stored }) => ({
      object: "response.input_tokens",
      input_tokens: tokensOfRequest(readOpenAiResponses(body, "", stored)),
    }),
  ],
  [/\/(?:count_tokens|count-tokens:rawPredict)$/, (question) => ({ input_tokens: claudeTokens(question) })],
  [/:countTokens$/, (question) => ({ totalTokens: geminiTokens(question) })],
  [/\/count-tokens$/, (question) => ({ inputTokens: bedrockTokens(question) })],
  [/\/conversations$/, () => ({ id: `conv_${randomUUID()}`, object: "conversation", created_at: 0, metadata: {} })],
  [/\/cachedContents(?:\/([\w-]+))?$/, cachedContent],
  [/\/api\/embed$/, ({ body }) => ollamaEmbeddings(body)],
  [/\/api\/embeddings$/, ({ body }) => ollamaEmbedding(body)],
  [/\/embeddings$/, ({ body }) => openAiEmbeddings(body, tokensOfText(allText(body.input)))],
  [/:embedContent$/, ({ body }) => ({ embedding: geminiEmbedding(body) })],
  [/:batchEmbedContents$/, ({ body }) => geminiEmbeddings(body)],
  [
    /\/v1\/(?:auth\/)?key$/,
    () => ({ data: { label: "acp-check", limit: null, limit_remaining: null, usage: 0, is_free_tier: false } }),
  ],
  [MODEL, describeModels],
  [/\/api\/(\w+)$/, (_, name) => OLLAMA_LOOKUPS.get(name)],
];

/** The answer, as JSON or plain text, if the path is such a route. */
export function lookUp(
  path: string,
  question: Question = { body: {}, stored: new StoredReplies() },
): JsonObject | string | undefined {
  const [route, answer] = LOOKUPS.find(([route]) => route.test(path)) ?? [];
  return answer?.(question, route?.exec(path)?.[1]);
}
