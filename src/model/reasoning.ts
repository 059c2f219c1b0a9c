// Whether each provider's model reasons for a request, and whether the reply then holds the text of that.
import { claudeModel, thinksAdaptively } from "../support/claude-models.js";
import { dig, isObject, type JsonObject } from "../support/json.js";

/** Reasoning that is `hidden` is in the reply with its signature, and with no text. */
export type Reasoning = "shown" | "hidden" | "none";

export function responsesReasoning({ reasoning }: JsonObject): Reasoning {
  if (!isObject(reasoning) || reasoning.effort === "none") return "none";
  return (reasoning.summary ?? reasoning.generate_summary) ? "shown" : "hidden";
}

export function claudeReasoning(thinking: unknown, model: string): Reasoning {
  const isAdaptive = thinksAdaptively(model);
  if (!isObject(thinking)) return isAdaptive && claudeModel(model).version >= 5 ? "hidden" : "none";
  if (thinking.type === "disabled") return "none";
  return thinking.display === "omitted" || (isAdaptive && !thinking.display) ? "hidden" : "shown";
}

export function converseReasoning({ additionalModelRequestFields: fields }: JsonObject, model: string): Reasoning {
  const setting = dig(fields, "thinking") ?? dig(fields, "reasoning_config") ?? dig(fields, "reasoningConfig");
  return claudeReasoning(setting, model);
}

export function geminiReasoning(body: JsonObject): Reasoning {
  const config = body.generationConfig ?? body.generation_config;
  const thinking = dig(config, "thinkingConfig") ?? dig(config, "thinking_config");
  return (dig(thinking, "includeThoughts") ?? dig(thinking, "include_thoughts")) === true ? "shown" : "none";
}

export const interactionsReasoning = (body: JsonObject): Reasoning =>
  dig(body, "generation_config", "thinking_summaries") === "auto" ? "shown" : "hidden";

export const ollamaReasoning = ({ think }: JsonObject): Reasoning => (think === false ? "none" : "shown");
