import type { IncomingHttpHeaders } from "node:http";
import { type JsonObject, objectsAt, stringsIn } from "../../support/json.js";
import type { Caching } from "../prompt-cache.js";
import {
  claudeReasoning,
  converseReasoning,
  geminiReasoning,
  interactionsReasoning,
  ollamaReasoning,
  type Reasoning,
  responsesReasoning,
} from "../reasoning.js";
import type { Asked, ReplyWriter } from "../reply.js";
import type { ProviderRequest } from "../request.js";
import type { StoredReplies } from "../stored-replies.js";
import { readAnthropic, readVertexAnthropic } from "./anthropic/read.js";
import { withThread } from "./anthropic/thread.js";
import { anthropicWriter } from "./anthropic/write.js";
import { readBedrock, readBedrockInvoke } from "./bedrock/read.js";
import { bedrockInvokeWriter, bedrockWriter } from "./bedrock/write.js";
import { readGemini } from "./gemini/read.js";
import { readGeminiInteractions } from "./gemini/read-interactions.js";
import { geminiWriter } from "./gemini/write.js";
import { geminiInteractionsWriter } from "./gemini/write-interactions.js";
import { readOllama, readOllamaGenerate } from "./ollama/read.js";
import { ollamaGenerateWriter, ollamaWriter } from "./ollama/write.js";
import { readOpenAiChat } from "./openai/read-chat.js";
import { readOpenAiCompact, readOpenAiResponses } from "./openai/read-responses.js";
import { openAiChatWriter } from "./openai/write-chat.js";
import { openAiCompactWriter, openAiResponsesWriter } from "./openai/write-responses.js";
import {
  BEDROCK_OVERFLOW,
  CHAT_OVERFLOW,
  CLAUDE_OVERFLOW,
  GEMINI_OVERFLOW,
  OLLAMA_OVERFLOW,
  type Overflow,
  RESPONSES_OVERFLOW,
} from "./overflow.js";

export interface Dialect {
  name: string;
  route: RegExp;
  /** For a route that other vendors' models share, each with a body of its own. */
  takes?(body: JsonObject): boolean;
  read(body: JsonObject, path: string, stored: StoredReplies, headers?: IncomingHttpHeaders): ProviderRequest;
  writer: ReplyWriter;
  overflow: Overflow;
  caching: Caching;
  /** For a provider that shows reasoning only when it is asked to. */
  reasoningFor?(body: JsonObject, model: string): Reasoning;
  /** It sends each call whole, so one that the token limit falls into is not sent at all. */
  hasWholeCalls?: true;
  /** Whether it hands a call's arguments over as the model wrote them, without parsing them. */
  passesArguments?(asked: Asked, streaming: boolean): boolean;
}

const AS_OPENAI: Caching = { leastTokens: 1024, step: 128 };
const AS_GEMINI: Caching = { leastTokens: 2048 };
const AT_MARKS: Caching = { leastTokens: 1024, needsMarks: true };
const ANY_START: Caching = { leastTokens: 1 };

/** Claude's arguments are checked first, unless the agent has asked to get them as they come. */
const streamsEagerly: Dialect["passesArguments"] = ({ body, headers }, streaming) =>
  streaming &&
  (objectsAt(body, "tools").some((tool) => tool.eager_input_streaming === true) ||
    stringsIn([headers?.["anthropic-beta"], body.anthropic_beta]).some((betas) =>
      betas.includes("fine-grained-tool-streaming"),
    ));

const asClaude: Dialect["reasoningFor"] = ({ thinking }, model) => claudeReasoning(thinking, model);

export const DIALECTS: Dialect[] = [
  {
    name: "openai-chat",
    route: /\/chat\/completions$/,
    read: readOpenAiChat,
    writer: openAiChatWriter,
    overflow: CHAT_OVERFLOW,
    passesArguments: () => true,
    caching: AS_OPENAI,
  },
  {
    name: "openai-responses",
    route: /\/responses$/,
    read: readOpenAiResponses,
    writer: openAiResponsesWriter,
    overflow: RESPONSES_OVERFLOW,
    passesArguments: () => true,
    caching: AS_OPENAI,
    reasoningFor: responsesReasoning,
  },
  {
    name: "openai-compact",
    route: /\/responses\/compact$/,
    read: readOpenAiCompact,
    writer: openAiCompactWriter,
    overflow: RESPONSES_OVERFLOW,
    caching: AS_OPENAI,
  },
  {
    name: "anthropic",
    route: /\/messages$/,
    read: (body, _path, stored, headers) => withThread(readAnthropic(body, headers), body, stored),
    writer: anthropicWriter,
    overflow: CLAUDE_OVERFLOW,
    caching: AT_MARKS,
    reasoningFor: asClaude,
    passesArguments: streamsEagerly,
  },
  {
    name: "vertex-anthropic",
    route: /\/publishers\/anthropic\/models\/(?!count-tokens:)[^/]+:(streamR|r)awPredict$/,
    read: (body, path, _stored, headers) => readVertexAnthropic(body, path, headers),
    writer: anthropicWriter,
    overflow: CLAUDE_OVERFLOW,
    caching: AT_MARKS,
    reasoningFor: asClaude,
    passesArguments: streamsEagerly,
  },
  {
    name: "gemini",
    route: /:(streamG|g)enerateContent$/,
    read: readGemini,
    writer: geminiWriter,
    overflow: GEMINI_OVERFLOW,
    caching: AS_GEMINI,
    reasoningFor: geminiReasoning,
    hasWholeCalls: true,
  },
  {
    name: "gemini-interactions",
    route: /\/v1((alpha|beta)\d?)?(\/projects\/[^/]+\/locations\/[^/]+)?\/interactions$/,
    read: readGeminiInteractions,
    writer: geminiInteractionsWriter,
    overflow: GEMINI_OVERFLOW,
    caching: AS_GEMINI,
    reasoningFor: interactionsReasoning,
    hasWholeCalls: true,
  },
  {
    name: "ollama",
    route: /\/api\/chat$/,
    read: readOllama,
    writer: ollamaWriter,
    overflow: OLLAMA_OVERFLOW,
    caching: ANY_START,
    reasoningFor: ollamaReasoning,
    hasWholeCalls: true,
  },
  {
    name: "ollama-generate",
    route: /\/api\/generate$/,
    read: readOllamaGenerate,
    writer: ollamaGenerateWriter,
    overflow: OLLAMA_OVERFLOW,
    caching: ANY_START,
    reasoningFor: ollamaReasoning,
    hasWholeCalls: true,
  },
  {
    name: "bedrock",
    route: /\/converse(-stream)?$/,
    read: readBedrock,
    writer: bedrockWriter,
    overflow: BEDROCK_OVERFLOW,
    caching: AT_MARKS,
    reasoningFor: converseReasoning,
  },
  {
    name: "bedrock-invoke",
    route: /\/model\/.+\/invoke(-with-response-stream)?$/,
    takes: (body) => "anthropic_version" in body,
    read: readBedrockInvoke,
    writer: bedrockInvokeWriter,
    overflow: BEDROCK_OVERFLOW,
    caching: AT_MARKS,
    reasoningFor: asClaude,
    passesArguments: streamsEagerly,
  },
];
