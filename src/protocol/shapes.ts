import { isObject } from "../support/json.js";
import { requireOwn } from "../support/package.js";

/** The fields that a message declares; scripts/shapes.js derives it from the schemas. */
export interface Shape {
  fields?: Record<string, Shape>;
  items?: Shape;
  /** The field whose value picks one of `variants`. */
  tag?: string;
  variants?: Record<string, Shape>;
  /** Any field is allowed. */
  open?: boolean;
  /** Only the unstable schema declares this. */
  unstable?: boolean;
}

export interface StrayField {
  /** Such as `update.raw_input`. */
  field: string;
  name: string;
  unstable: boolean;
  /** The declared fields that the message does not use, one of which may have been meant. */
  declared: string[];
}

let shapes: Record<string, Shape> | undefined;
const allShapes = (): Record<string, Shape> => {
  shapes ??= requireOwn("#dist/shapes.json") as Record<string, Shape>;
  return shapes;
};

const own = <Value>(record: Record<string, Value> | undefined, key: unknown): Value | undefined =>
  record && typeof key === "string" && Object.hasOwn(record, key) ? record[key] : undefined;

export function shapeFor(key: string): Shape | undefined {
  return own(allShapes(), key);
}

/** The stable methods that an agent may call or notify. */
export function clientMethods(): string[] {
  return Object.entries(allShapes())
    .filter(([key, shape]) => !shape.unstable && !key.startsWith("agent response "))
    .map(([key]) => key.split(" ")[2] ?? "");
}

export function isUnstableUpdate(kind: unknown): boolean {
  return own(shapeFor("agent notification session/update")?.fields?.update?.variants, kind)?.unstable === true;
}

const MOST_STRAYS = 20;

/** Fields that the stable schema does not declare. Allocates nothing for a clean message, as it runs on every one. */
export function strayFields(value: unknown, outer: Shape): StrayField[] | undefined {
  let strays: StrayField[] | undefined;
  if (Array.isArray(value)) {
    if (outer.items) for (const item of value) strays = gather(strays, strayFields(item, outer.items), "[]");
    return strays;
  }
  if (!isObject(value)) return undefined;
  const shape = outer.tag ? own(outer.variants, value[outer.tag]) : outer;
  if (!shape?.fields || shape.open) return undefined;
  for (const name in value) {
    const child = own(shape.fields, name);
    if (!child || child.unstable) {
      if ((strays?.length ?? 0) >= MOST_STRAYS) break;
      const stray = {
        field: name,
        name,
        unstable: child !== undefined,
        declared: Object.keys(shape.fields).filter((known) => !(known in value)),
      };
      strays = [...(strays ?? []), stray];
    } else if (typeof value[name] === "object") strays = gather(strays, strayFields(value[name], child), name);
  }
  return strays;
}

function gather(strays: StrayField[] | undefined, inner: StrayField[] | undefined, step: string): typeof strays {
  if (!inner || (strays?.length ?? 0) >= MOST_STRAYS) return strays;
  for (const stray of inner) stray.field = `${step}${stray.field.startsWith("[") ? "" : "."}${stray.field}`;
  return [...(strays ?? []), ...inner];
}
