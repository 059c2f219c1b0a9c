import type { Provider } from "../types.js";
import { anthropic } from "./anthropic.js";
import { bedrock } from "./bedrock.js";
import { gemini } from "./gemini.js";
import { ollama } from "./ollama.js";
import { openAiChat } from "./openai-chat.js";
import { openAiResponses } from "./openai-responses.js";

/** By the name that a trace gives the dialect. */
export const PROVIDERS = new Map<string, Provider>([
  ["openai-chat", openAiChat],
  ["openai-responses", openAiResponses],
  ["anthropic", anthropic],
  ["vertex-anthropic", anthropic],
  ["bedrock-invoke", anthropic],
  ["gemini", gemini],
  ["ollama", ollama],
  ["bedrock", bedrock],
]);
