import { definitionsOf, isOpenEnum, methodDefinitions, tagOf } from "./schemas.js";

/**
 * The schemas accept any undeclared field, so the declared ones are listed here in the form of src/protocol/shapes.ts.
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
  const takesAnything = (branch) => Object.keys(branch).every((key) => key === "title" || key === "description");
  if (branches.some(takesAnything)) shape.open = true;
  if (isOpenEnum(schema) && branches[0].type === "string")
    shape.values = Object.fromEntries(branches.slice(0, -1).map((branch) => [branch.const, {}]));
  const tag = schema.discriminator?.propertyName ?? tagOf(schema);
  if (!tag) {
    for (const branch of branches) shapeOf(branch, definitions, shape);
    return shape;
  }
  const named = branches.filter(({ properties }) => "const" in properties[tag]);
  const variants = named.map((branch) => [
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
  for (const group of ["fields", "variants", "values"]) {
    for (const [name, child] of Object.entries(shape[group] ?? {})) markUnstable(child, stable[group]?.[name]);
  }
}

const errorCodesIn = ({ ErrorCode }) => ({
  values: Object.fromEntries(ErrorCode.anyOf.flatMap((branch) => ("const" in branch ? [[branch.const, {}]] : []))),
});

/** The shape of each message that an agent may send, and its error codes, with what only the unstable schema declares marked. */
export function agentMessageShapes(version) {
  const [stable, unstable] = [definitionsOf(`v${version}/schema`), definitionsOf(`v${version}/schema.unstable`)];
  const stableNames = methodDefinitions(stable);
  const shapes = { "error code": errorCodesIn(unstable) };
  markUnstable(shapes["error code"], errorCodesIn(stable));
  for (const [key, name] of Object.entries(methodDefinitions(unstable))) {
    if (!key.startsWith("agent ")) continue;
    shapes[key] = shapeOf(unstable[name], unstable);
    markUnstable(shapes[key], stableNames[key] && shapeOf(stable[stableNames[key]], stable));
  }
  return shapes;
}
