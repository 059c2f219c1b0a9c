// Takes JSON of any shape and depth without throwing.
import { isObject, type JsonObject } from "../../support/json.js";

export const isAbsent = (value: unknown): value is null | undefined => value === undefined || value === null;

/** Every entry keeps its place, so that indexes are the provider's. One that is no object is read as `{}`. */
export function entriesOf(list: unknown): JsonObject[] {
  return Array.isArray(list) ? list.map((entry) => (isObject(entry) ? entry : {})) : [];
}

/** `absent`, `empty-string`, `string`, `empty-list`, `list`, `object`, `number` or `boolean`. */
export function shapeOf(value: unknown): string {
  if (isAbsent(value)) return "absent";
  if (Array.isArray(value)) return value.length > 0 ? "list" : "empty-list";
  return value === "" ? "empty-string" : typeof value;
}

/** The shape of a value, unless it is a usual one. */
export function oddShape(value: unknown, ...usual: string[]): string | undefined {
  const shape = shapeOf(value);
  return usual.includes(shape) ? undefined : shape;
}

/** The first of these fields that is left out or empty. */
export function firstMissing(body: JsonObject, ...fields: string[]): string | undefined {
  return fields.find((field) => ["absent", "empty-string", "empty-list"].includes(shapeOf(body[field])));
}

/** A string as it is, and anything else as JSON. */
export function jsonText(value: unknown): string {
  if (typeof value === "string") return value;
  try {
    return JSON.stringify(value) ?? "";
  } catch {
    return "";
  }
}

/** Every string at any depth, a line each. */
export function allText(value: unknown): string {
  const lines: string[] = [];
  const pending = [value];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next === "string") lines.push(next);
    else if (typeof next === "object" && next !== null)
      for (const inner of Object.values(next).reverse()) pending.push(inner);
  }
  return lines.join("\n");
}

export const camelCase = (key: string): string => key.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase());
