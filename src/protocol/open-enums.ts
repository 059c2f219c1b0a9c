import { isObject } from "../support/json.js";
import type { Shape } from "./shapes.js";

/** A value of an open enum that the stable schema does not define, and that does not start with `_`. */
export interface ReservedValue {
  /** Such as `update.status`. */
  field: string;
  value: string;
  unstable: boolean;
  defined: string[];
}

const MOST_FOUND = 20;

export function reservedValues(body: unknown, shape: Shape): ReservedValue[] {
  const found: ReservedValue[] = [];
  walk(body, shape, [], found);
  return found;
}

function walk(value: unknown, outer: Shape, path: string[], found: ReservedValue[]): void {
  if (outer.values) check(value, outer.values, path, found);
  if (!outer.hasParts) return;
  if (Array.isArray(value) && outer.items) for (const item of value) descend(item, outer.items, "[]", path, found);
  if (!isObject(value)) return;
  let shape: Shape | undefined = outer;
  while (shape?.tag && shape.variants && value[shape.tag] != null) {
    const variant: Shape | undefined = shape.variants.get(value[shape.tag]);
    if (!variant || variant.unstable) {
      check(value[shape.tag], shape.variants, [...path, shape.tag], found);
      return;
    }
    shape = variant;
  }
  for (const name in value) {
    const child = shape?.fields?.get(name);
    if (child && !child.unstable && (child.hasParts || child.values)) descend(value[name], child, name, path, found);
  }
}

function descend(value: unknown, shape: Shape, step: string, path: string[], found: ReservedValue[]): void {
  path.push(step);
  walk(value, shape, path, found);
  path.pop();
}

function check(value: unknown, known: Map<unknown, Shape>, path: string[], found: ReservedValue[]): void {
  if (typeof value !== "string" || value.startsWith("_") || known.get(value)?.unstable === false) return;
  if (found.length >= MOST_FOUND) return;
  found.push({
    field: path.join(".").replaceAll(".[]", "[]"),
    value,
    unstable: known.has(value),
    defined: [...known].flatMap(([name, { unstable }]) => (unstable ? [] : String(name))),
  });
}
