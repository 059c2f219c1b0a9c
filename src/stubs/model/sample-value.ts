import { dig, isObject, type JsonObject } from "../../support/json.js";

const DEEPEST = 8;

export function typeOf(schema: unknown): string {
  const [type] = [dig(schema, "type")].flat();
  return typeof type === "string" ? type.toLowerCase() : "";
}

export function propertiesOf(schema: unknown): JsonObject {
  const properties = dig(schema, "properties");
  return isObject(properties) ? properties : {};
}

/** The plainest value that fits a JSON Schema. Strings read `text`; an object gets its required fields. */
export function sampleOf(schema: unknown, text: string, depth = 0): unknown {
  if (!isObject(schema) || depth > DEEPEST) return text;
  if (schema.default != null) return schema.default;
  if ("const" in schema) return schema.const;
  if (Array.isArray(schema.enum)) return schema.enum[0];
  const branches = schema.anyOf ?? schema.oneOf;
  if (Array.isArray(branches)) return sampleOf(branches[0], text, depth + 1);
  const type = typeOf(schema);
  if (type === "boolean") return false;
  if (type === "number" || type === "integer") return schema.minimum ?? 1;
  if (type === "array") return schema.minItems ? [sampleOf(schema.items, text, depth + 1)] : [];
  if (type === "string") return text;
  const required = Array.isArray(schema.required) ? schema.required.filter((name) => typeof name === "string") : [];
  return Object.fromEntries(required.map((name) => [name, sampleOf(propertiesOf(schema)[name], text, depth + 1)]));
}
