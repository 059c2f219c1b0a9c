import { dig, isObject, type JsonObject } from "../../support/json.js";
import { inlineRefs } from "./inline-refs.js";

export { inlineRefs };

const DEEPEST = 8;

const typesOf = (schema: unknown): string[] =>
  [dig(schema, "type")].flat().flatMap((type) => (typeof type === "string" ? type.toLowerCase() : []));

function branchesOf(schema: unknown): unknown[] {
  const branches = dig(schema, "anyOf") ?? dig(schema, "oneOf");
  return Array.isArray(branches) ? branches : [];
}

const isOnlyNull = (schema: unknown): boolean => typesOf(schema).join() === "null";

function takesNull(schema: unknown): boolean {
  const allowed = dig(schema, "enum");
  if (Array.isArray(allowed)) return allowed.includes(null);
  return typesOf(schema).includes("null") || dig(schema, "nullable") === true || branchesOf(schema).some(takesNull);
}

/** Of a schema that says "this, or null", the "this". Any other schema as it is. */
export function withoutNull(schema: unknown): unknown {
  const [only, ...others] = branchesOf(schema).filter((branch) => !isOnlyNull(branch));
  if (!isObject(schema) || !isObject(only) || others.length > 0) return schema;
  const { anyOf: _anyOf, oneOf: _oneOf, ...wrapper } = schema;
  return withoutNull({ ...wrapper, ...only });
}

export function typeOf(schema: unknown): string {
  const types = typesOf(withoutNull(schema));
  return types.find((type) => type !== "null") ?? types[0] ?? "";
}

export function propertiesOf(schema: unknown): JsonObject {
  const properties = dig(withoutNull(schema), "properties");
  return isObject(properties) ? properties : {};
}

export function requiredIn(schema: unknown): string[] {
  const required = dig(schema, "required");
  return Array.isArray(required) ? required.filter((name) => typeof name === "string") : [];
}

/** The plainest value that fits a JSON Schema. Strings read `text`; an object gets its required fields, null if they may be. */
export function sampleOf(schema: unknown, text: string): unknown {
  return plainest(inlineRefs(schema), text, 0);
}

function plainest(wrapped: unknown, text: string, depth: number): unknown {
  const schema = withoutNull(wrapped);
  if (!isObject(schema) || depth > DEEPEST) return text;
  if (schema.default != null) return schema.default;
  if ("const" in schema) return schema.const;
  if (Array.isArray(schema.enum)) return schema.enum[0];
  const branch = branchesOf(schema).find((candidate) => !isOnlyNull(candidate));
  if (branch !== undefined) return plainest(branch, text, depth + 1);
  const type = typeOf(schema);
  if (type === "null") return null;
  if (type === "boolean") return false;
  if (type === "number" || type === "integer") return schema.minimum ?? 1;
  if (type === "array") return schema.minItems ? [plainest(schema.items, text, depth + 1)] : [];
  if (type === "string") return text;
  return Object.fromEntries(
    [...new Set(requiredIn(schema))].map((name) => {
      const field = propertiesOf(schema)[name];
      return [name, takesNull(field) ? null : plainest(field, text, depth + 1)];
    }),
  );
}
