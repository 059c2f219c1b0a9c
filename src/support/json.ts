export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const objectOr = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** Follows keys into JSON of unknown shape; undefined where the path breaks off. */
export function dig(value: unknown, ...keys: string[]): unknown {
  let found = value;
  for (const key of keys) found = isObject(found) ? found[key] : undefined;
  return found;
}

export function stringAt(value: unknown, ...keys: string[]): string | undefined {
  const found = dig(value, ...keys);
  return typeof found === "string" ? found : undefined;
}

/** A value that should be a string. Unlike `String`, this cannot be made to throw. */
export const asString = (value: unknown): string => (typeof value === "string" ? value : "");

export function objectsAt(value: unknown, ...keys: string[]): JsonObject[] {
  const found = dig(value, ...keys);
  return Array.isArray(found) ? found.filter(isObject) : [];
}

/** Every string value at any depth, in order. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

type Change = (text: string) => string;

export function mapStrings(value: unknown, change: Change, changeKey = change): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, changeKey));
  return isObject(value)
    ? Object.fromEntries(
        Object.entries(value).map(([key, item]) => [changeKey(key), mapStrings(item, change, changeKey)]),
      )
    : value;
}

/** The keys that a JSON pointer leads through. */
export const stepsOf = (pointer: string): string[] =>
  pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
