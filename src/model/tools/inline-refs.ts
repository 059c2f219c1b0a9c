import { unescape as percentDecoded } from "node:querystring";
import { isObject, type JsonObject } from "../../support/json.js";

const MOST_NESTED_REFS = 8;
/** Past this many sub-schemas no reference is followed, since a few definitions can stand for billions. */
const MOST_SCHEMAS = 5000;
const HOLDS_SCHEMAS = new Set(["items", "prefixItems", "additionalProperties", "anyOf", "oneOf"]);

/**
 * The schema with local `$ref`s replaced by what they point to, and each `allOf` merged, so that any part of it can be
 * read alone. A reference that is remote, broken, circular or past the bounds is dropped.
 */
export function inlineRefs(root: unknown): unknown {
  let schemas = 0;
  const inline = (schema: unknown, following: unknown[]): unknown => {
    schemas++;
    if (Array.isArray(schema)) return schema.map((member) => inline(member, following));
    if (!isObject(schema)) return schema;
    const { $ref, allOf, $defs: _defs, definitions: _definitions, ...own } = schema;
    const target = typeof $ref === "string" ? pointedAt(root, $ref) : undefined;
    const follows = !following.includes(target) && following.length < MOST_NESTED_REFS && schemas < MOST_SCHEMAS;
    const inside = (keyword: string, value: unknown): unknown => {
      if (keyword === "properties" && isObject(value)) return mapValues(value, (_, field) => inline(field, following));
      return HOLDS_SCHEMAS.has(keyword) ? inline(value, following) : value;
    };
    return [
      target && follows ? inline(target, [...following, target]) : undefined,
      ...(Array.isArray(allOf) ? allOf.map((member) => inline(member, following)) : []),
      mapValues(own, inside),
    ]
      .filter(isObject)
      .reduce(merged);
  };
  return inline(root, []);
}

function mapValues(object: JsonObject, change: (key: string, value: unknown) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(key, value)]));
}

function pointedAt(root: unknown, ref: string): unknown {
  const [document, ...steps] = ref.split("/");
  if (document !== "#") return undefined;
  return steps.map(keyOf).reduce((found, key) => (found instanceof Object ? Reflect.get(found, key) : undefined), root);
}

/** A step of a JSON Pointer in a URI's fragment. */
function keyOf(step: string): string {
  return percentDecoded(step).replaceAll("~1", "/").replaceAll("~0", "~");
}

/** Fields and their requirements add up. For any other keyword, the later schema has the say. */
function merged(earlier: JsonObject, later: JsonObject): JsonObject {
  const both = mapValues(later, (keyword, value) => {
    const before = earlier[keyword];
    if (keyword === "required" && Array.isArray(before) && Array.isArray(value))
      return [...new Set([...before, ...value])];
    if (keyword !== "properties" || !isObject(before) || !isObject(value)) return value;
    const refined = (name: string, field: unknown): unknown =>
      isObject(before[name]) && isObject(field) ? merged(before[name], field) : field;
    return { ...before, ...mapValues(value, refined) };
  });
  return { ...earlier, ...both };
}
