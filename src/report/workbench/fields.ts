// The inputs of a form, from the JSON Schema of a tool or of an agent's question.
import { inlineRefs, propertiesOf, requiredIn, sampleOf, typeOf, withoutNull } from "../../model/tools/sample-value.js";
import { choicesOfField } from "../../protocol/forms.js";
import { objectOr, stringAt } from "../../support/json.js";
import type { Field } from "../html/viewer/workbench/data.js";

const DEEPEST = 3;
const SIMPLE: Record<string, Field["type"]> = {
  string: "text",
  number: "number",
  integer: "number",
  boolean: "boolean",
};

function inputOf(wrapped: unknown, depth: number): Pick<Field, "type" | "choices" | "fields" | "hint"> {
  const schema = objectOr(withoutNull(wrapped));
  const type = typeOf(schema);
  const choices = Array.isArray(schema.enum) ? schema.enum : choicesOfField(schema);
  const hint = schema.default === undefined ? undefined : JSON.stringify(schema.default);
  if (choices.length > 0) return { type: type === "array" ? "choices" : "choice", choices };
  if (Object.hasOwn(SIMPLE, type)) return { type: SIMPLE[type] as Field["type"], hint };
  if (type === "array" && typeOf(schema.items) === "string") return { type: "lines" };
  const fields = depth < DEEPEST ? fieldsIn(schema, depth + 1) : [];
  if (fields.length > 0) return { type: "group", fields };
  return { type: "json", hint: JSON.stringify(sampleOf(type === "array" ? { ...schema, minItems: 1 } : schema, "…")) };
}

function fieldsIn(schema: unknown, depth: number): Field[] {
  const required = requiredIn(schema);
  return Object.entries(propertiesOf(schema)).map(([name, field]) => ({
    name,
    isRequired: required.includes(name),
    title: stringAt(field, "title"),
    description: stringAt(field, "description"),
    ...inputOf(field, depth),
  }));
}

export const fieldsOf = (schema: unknown): Field[] => fieldsIn(inlineRefs(schema), 0);
