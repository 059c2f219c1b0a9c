import type { JsonObject } from "../../../support/json.js";

const NAME = "scripted-model:latest";
const FAMILY = "llama";
/** Large, so that no agent decides to compact its history. */
export const CONTEXT_LENGTH = 262_144;
const MODIFIED_AT = "2025-01-01T00:00:00Z";
const SIZE = 4_000_000_000;

const DETAILS = {
  parent_model: "",
  format: "gguf",
  family: FAMILY,
  families: [FAMILY],
  parameter_size: "8B",
  quantization_level: "Q4_K_M",
};
const LISTED = { name: NAME, model: NAME, size: SIZE, digest: "0".repeat(64), details: DETAILS };

/** What Ollama's clients ask before they chat, by the name after `/api/`. */
export const OLLAMA_LOOKUPS = new Map<string | undefined, JsonObject>([
  ["version", { version: "0.17.0" }],
  ["tags", { models: [{ ...LISTED, modified_at: MODIFIED_AT }] }],
  [
    "ps",
    { models: [{ ...LISTED, expires_at: "2100-01-01T00:00:00Z", size_vram: SIZE, context_length: CONTEXT_LENGTH }] },
  ],
  [
    "show",
    {
      license: "",
      modelfile: "",
      parameters: `num_ctx ${CONTEXT_LENGTH}`,
      // Some clients look for tools in the template, and not in the capabilities.
      template: "{{ .System }}{{ .Tools }}{{ .Prompt }}",
      system: "",
      messages: [],
      details: DETAILS,
      model_info: { "general.architecture": FAMILY, [`${FAMILY}.context_length`]: CONTEXT_LENGTH },
      capabilities: ["completion", "tools", "thinking", "vision"],
      modified_at: MODIFIED_AT,
    },
  ],
]);
