import type { JsonObject } from "../../support/json.js";
import { dig, isObject } from "../../support/json.js";
import { readAnthropic } from "./readers/anthropic.js";
import { readBedrock } from "./readers/bedrock.js";
import { readGemini } from "./readers/gemini.js";
import { readOllama } from "./readers/ollama.js";
import { readOpenAiChat } from "./readers/openai-chat.js";
import { readOpenAiResponses } from "./readers/openai-responses.js";
import type { ReplyWriter } from "./reply.js";
import type { ModelRequest } from "./request.js";
import type { StoredReplies } from "./stored-replies.js";
import { anthropicWriter } from "./writers/anthropic.js";
import { bedrockWriter } from "./writers/bedrock.js";
import { geminiWriter } from "./writers/gemini.js";
import { ollamaWriter } from "./writers/ollama.js";
import { openAiChatWriter } from "./writers/openai-chat.js";
import { openAiResponsesWriter } from "./writers/openai-responses.js";

export interface Dialect {
  name: string;
  route: RegExp;
  read(body: JsonObject, path: string, stored: StoredReplies): ModelRequest;
  writer: ReplyWriter;
  /** For a provider that shows reasoning only when it is asked to. */
  showsReasoning?(body: JsonObject): boolean;
  /** It sends each call whole, so one that the token limit falls into is not sent at all. */
  hasWholeCalls?: true;
}

const isThinking = (setting: unknown): boolean => isObject(setting) && setting.type !== "disabled";

function includesThoughts(body: JsonObject): boolean {
  const config = body.generationConfig ?? body.generation_config;
  const thinking = dig(config, "thinkingConfig") ?? dig(config, "thinking_config");
  return (dig(thinking, "includeThoughts") ?? dig(thinking, "include_thoughts")) === true;
}

export const DIALECTS: Dialect[] = [
  { name: "openai-chat", route: /\/chat\/completions$/, read: readOpenAiChat, writer: openAiChatWriter },
  {
    name: "openai-responses",
    route: /\/responses$/,
    read: readOpenAiResponses,
    writer: openAiResponsesWriter,
    showsReasoning: (body) => isObject(body.reasoning),
  },
  {
    name: "anthropic",
    route: /\/messages$/,
    read: readAnthropic,
    writer: anthropicWriter,
    showsReasoning: (body) => isThinking(body.thinking),
  },
  {
    name: "gemini",
    route: /:(streamG|g)enerateContent$/,
    read: readGemini,
    writer: geminiWriter,
    showsReasoning: includesThoughts,
    hasWholeCalls: true,
  },
  {
    name: "ollama",
    route: /\/api\/chat$/,
    read: readOllama,
    writer: ollamaWriter,
    showsReasoning: (body) => body.think !== false,
    hasWholeCalls: true,
  },
  {
    name: "bedrock",
    route: /\/converse(-stream)?$/,
    read: readBedrock,
    writer: bedrockWriter,
    showsReasoning: (body) =>
      ["thinking", "reasoning_config", "reasoningConfig"].some((key) =>
        isThinking(dig(body, "additionalModelRequestFields", key)),
      ),
  },
];
