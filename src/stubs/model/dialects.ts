import type { JsonObject } from "../../support/json.js";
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
}

export const DIALECTS: Dialect[] = [
  { name: "openai-chat", route: /\/chat\/completions$/, read: readOpenAiChat, writer: openAiChatWriter },
  { name: "openai-responses", route: /\/responses$/, read: readOpenAiResponses, writer: openAiResponsesWriter },
  { name: "anthropic", route: /\/messages$/, read: readAnthropic, writer: anthropicWriter },
  { name: "gemini", route: /:(streamG|g)enerateContent$/, read: readGemini, writer: geminiWriter },
  { name: "ollama", route: /\/api\/chat$/, read: readOllama, writer: ollamaWriter },
  { name: "bedrock", route: /\/converse(-stream)?$/, read: readBedrock, writer: bedrockWriter },
];
