import { definitionsOf, methodDefinitions } from "./schemas.js";

/**
 * The schemas accept any undeclared field, so the declared ones are listed here in the form of src/protocol/v1/shapes.ts.
 * Where a union has no tag its branches are merged, which can miss a stray field but never invents one.
 */
function shapeOf(schema, definitions, shape = {}) {
  if (schema.$ref) return shapeOf(definitions[schema.$ref.split("/").pop()], definitions, shape);
  if (schema.additionalProperties || schema.unevaluatedProperties) shape.open = true;
  if (schema.items) shape.items = shapeOf(schema.items, definitions, shape.items);
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    shape.fields ??= {};
    shape.fields[name] = shapeOf(property, definitions, shape.fields[name]);
  }
  for (const part of schema.allOf ?? []) shapeOf(part, definitions, shape);
  const branches = schema.oneOf ?? schema.anyOf ?? [];
  const tag = schema.discriminator?.propertyName;
  if (!tag) {
    for (const branch of branches) shapeOf(branch, definitions, shape);
    return shape;
  }
  const variants = branches.map((branch) => [
    branch.properties[tag].const,
    shapeOf(branch, definitions, structuredClone(shape)),
  ]);
  return Object.assign(shape, { tag, variants: Object.fromEntries(variants) });
}

function markUnstable(shape, stable) {
  if (!stable) {
    shape.unstable = true;
    return;
  }
  if (shape.items) markUnstable(shape.items, stable.items ?? {});
  for (const group of ["fields", "variants"]) {
    for (const [name, child] of Object.entries(shape[group] ?? {})) markUnstable(child, stable[group]?.[name]);
  }
}

/** The shape of each message that an agent may send, with what only the unstable schema declares marked. */
export function agentMessageShapes() {
  const [stable, unstable] = [definitionsOf("v1/schema"), definitionsOf("v1/schema.unstable")];
  const stableNames = methodDefinitions(stable);
  const shapes = {};
  for (const [key, name] of Object.entries(methodDefinitions(unstable))) {
    if (!key.startsWith("agent ")) continue;
    shapes[key] = shapeOf(unstable[name], unstable);
    markUnstable(shapes[key], stableNames[key] && shapeOf(stable[stableNames[key]], stable));
  }
  return shapes;
}
