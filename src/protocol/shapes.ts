import { isObject } from "../support/json.js";
import { requireOwn } from "../support/package.js";
import type { ProtocolVersion } from "./versions.js";

/** The fields that a message declares; scripts/shapes.js derives it from the schemas. */
export interface Shape {
  fields?: Map<string, Shape>;
  items?: Shape;
  /** The field whose value picks one of `variants`. */
  tag?: string;
  variants?: Map<unknown, Shape>;
  /** The values that an open enum defines. */
  values?: Map<unknown, Shape>;
  /** Any field is allowed. */
  open?: boolean;
  /** Only the unstable schema declares this. */
  unstable?: boolean;
  /** It can hold a stray field. */
  hasParts: boolean;
}

interface StoredShape extends Omit<Shape, "fields" | "items" | "variants" | "values" | "hasParts"> {
  fields?: Record<string, StoredShape>;
  items?: StoredShape;
  variants?: Record<string, StoredShape>;
  values?: Record<string, StoredShape>;
}

export interface StrayField {
  /** Such as `update.raw_input`. */
  field: string;
  name: string;
  unstable: boolean;
  /** The declared fields that the message does not use, one of which may have been meant. */
  declared: string[];
}

const shapes: Partial<Record<ProtocolVersion, Map<string, Shape>>> = {};

function allShapes(version: ProtocolVersion): Map<string, Shape> {
  shapes[version] ??= mapOf(requireOwn(`#dist/shapes-v${version}.json`) as Record<string, StoredShape>);
  return shapes[version];
}

/** Maps, and one layout for every shape, keep the walk over each message fast. */
function mapOf(stored: Record<string, StoredShape>): Map<string, Shape> {
  const shapeOf = ({ fields, items, tag, variants, values, open = false, unstable = false }: StoredShape): Shape => ({
    fields: fields && mapOf(fields),
    items: items && shapeOf(items),
    tag,
    variants: variants && mapOf(variants),
    values: values && mapOf(values),
    open,
    unstable,
    hasParts: !open && (fields ?? items ?? variants) !== undefined,
  });
  return new Map(Object.entries(stored).map(([key, shape]) => [key, shapeOf(shape)]));
}

export function shapeFor(key: string, version: ProtocolVersion): Shape | undefined {
  return allShapes(version).get(key);
}

/** The stable methods that an agent may call or notify. */
export function clientMethods(version: ProtocolVersion): string[] {
  return [...allShapes(version)].flatMap(([key, { unstable }]) =>
    unstable ? [] : (/^agent (?:request|notification) (.+)/.exec(key)?.[1] ?? []),
  );
}

/** Nothing for a kind of update that neither the stable nor the unstable schema of a version has. */
export function shapeOfUpdate(kind: unknown, version: ProtocolVersion): Shape | undefined {
  return shapeFor("agent notification session/update", version)?.fields?.get("update")?.variants?.get(kind);
}

/** The same for an error code. */
export function shapeOfErrorCode(code: number, version: ProtocolVersion): Shape | undefined {
  return shapeFor("error code", version)?.values?.get(String(code));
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
  let shape: Shape | undefined = outer;
  while (shape?.tag && value[shape.tag] != null) shape = shape.variants?.get(value[shape.tag]);
  if (!shape?.fields || shape.open) return undefined;
  for (const name in value) {
    const child = shape.fields.get(name);
    if (!child || child.unstable) {
      if ((strays?.length ?? 0) >= MOST_STRAYS) break;
      const stray = {
        field: name,
        name,
        unstable: child !== undefined,
        declared: [...shape.fields.keys()].filter((known) => !(known in value)),
      };
      strays = [...(strays ?? []), stray];
    } else if (child.hasParts) strays = gather(strays, strayFields(value[name], child), name);
  }
  return strays;
}

function gather(strays: StrayField[] | undefined, inner: StrayField[] | undefined, step: string): typeof strays {
  if (!inner || (strays?.length ?? 0) >= MOST_STRAYS) return strays;
  for (const stray of inner) stray.field = `${step}${stray.field.startsWith("[") ? "" : "."}${stray.field}`;
  return [...(strays ?? []), ...inner];
}
