import { choicesOfField, fieldsOfForm } from "../../protocol/forms.js";
import type { JsonObject } from "../../support/json.js";

/** `accept` fills a form in with the last choice of each field, and an object gives values in place of those. `dismiss` closes it. */
export type FormAnswer = "accept" | "decline" | "dismiss" | { accept: JsonObject };

const FORMATS: Record<string, string> = {
  email: "user@example.com",
  uri: "https://example.com/",
  date: "2025-01-31",
  "date-time": "2025-01-31T12:00:00Z",
};

/** The first choice is what an agent falls back on, so only another shows that it has read the answer. */
function valueFor(field: JsonObject, isRequired: boolean): unknown {
  const choices = choicesOfField(field);
  if (choices.length > 0)
    return field.type === "array" ? choices.slice(-(Number(field.minItems) || 1)) : choices.at(-1);
  if (field.default != null || !isRequired) return field.default ?? undefined;
  if (field.type === "boolean") return true;
  if (field.type !== "string") return field.minimum ?? field.maximum ?? 1;
  const [least, most] = [Math.min(Number(field.minLength) || 0, 1000), Number(field.maxLength) || undefined];
  return FORMATS[String(field.format)] ?? "Yes".padEnd(least, ".").slice(0, most);
}

/** A link is never opened: to accept one only says that the user agreed to. */
export function formResult(params: JsonObject, answer: FormAnswer): JsonObject {
  if (answer === "decline" || answer === "dismiss") return { action: answer === "dismiss" ? "cancel" : answer };
  if (params.mode === "url") return { action: "accept" };
  const fields = fieldsOfForm(params);
  // Where nothing is required and nothing is to be chosen, an empty answer would say nothing.
  const isOpenEnded = fields.every(({ field, isRequired }) => !isRequired && choicesOfField(field).length === 0);
  const filled = fields.map(({ name, field, isRequired }) => [name, valueFor(field, isRequired || isOpenEnded)]);
  return {
    action: "accept",
    content: { ...Object.fromEntries(filled), ...(answer === "accept" ? {} : answer.accept) },
  };
}
