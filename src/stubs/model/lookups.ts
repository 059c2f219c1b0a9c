import { randomUUID } from "node:crypto";
import type { JsonObject } from "../../support/json.js";
import { OLLAMA_LOOKUPS } from "./ollama-lookups.js";

/** Small, so that no agent decides to compact its history. */
const COUNTED_TOKENS = 20;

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
});

/** The answer on a route that lists or describes models, counts tokens, or opens a stored conversation. */
export function lookUp(path: string): JsonObject | undefined {
  if (/\/(count_tokens|input_tokens)$/.test(path))
    return { object: "response.input_tokens", input_tokens: COUNTED_TOKENS };
  if (path.endsWith("/conversations"))
    return { id: `conv_${randomUUID()}`, object: "conversation", created_at: 0, metadata: {} };
  if (path.endsWith(":countTokens")) return { totalTokens: COUNTED_TOKENS };
  if (path.endsWith("/count-tokens")) return { inputTokens: COUNTED_TOKENS };
  const [matched, id] = /\/models(?:\/([^:]+))?$/.exec(path) ?? [];
  if (!matched) return OLLAMA_LOOKUPS.get(/\/api\/(\w+)$/.exec(path)?.[1]);
  const models = [modelEntry(id ?? "scripted-model")];
  return id ? models[0] : { object: "list", data: models, models, has_more: false };
}
