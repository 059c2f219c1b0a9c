import { _, Ajv2020 } from "ajv/dist/2020.js";
import standaloneCode from "ajv/dist/standalone/index.js";
import { definitionsOf, methodDefinitions } from "./schemas.js";

const integerIn = (least, most) => ({
  type: "number",
  validate: new Function("value", `return value >= ${least} && value <= ${most}`),
});

export const FORMATS = {
  uint16: integerIn(0, 2 ** 16 - 1),
  int32: integerIn(-(2 ** 31), 2 ** 31 - 1),
  uint32: integerIn(0, 2 ** 32 - 1),
  int64: integerIn(-(2 ** 63), 2 ** 63),
  uint64: integerIn(0, 2 ** 64),
  double: { type: "number", validate: () => true },
  uri: { type: "string", validate: (text) => URL.canParse(text) },
  "date-time": { type: "string", validate: (text) => !Number.isNaN(Date.parse(text)) },
};

/**
 * Rewrites definitions so that one fault gives one error and validation is fast, without changing what they accept.
 * ajv's `discriminator` lets a non-object through unless the type is stated.
 */
function tune(definitions) {
  for (const definition of Object.values(definitions)) {
    if (definition.discriminator) {
      const tag = definition.discriminator.propertyName;
      definition.type = "object";
      definition.required = [...(definition.required ?? []), tag];
      const tags = definition.oneOf.map((branch) => branch.properties[tag].const);
      definition.properties = { ...definition.properties, [tag]: { enum: tags } };
    } else if (definition.oneOf?.every((branch) => branch.type === "string" && "const" in branch)) {
      definition.enum = definition.oneOf.map((branch) => branch.const);
      delete definition.oneOf;
    }
  }
  return definitions;
}

function compile(schemas, exported, options = {}) {
  const formatsSource = Object.entries(FORMATS)
    .map(([name, { type, validate }]) => `"${name}": { type: "${type}", validate: ${validate} }`)
    .join(",\n");
  const code = { source: true, formats: _`formats` };
  const ajv = new Ajv2020({ schemas, strict: false, inlineRefs: false, formats: FORMATS, code, ...options });
  return `const formats = {${formatsSource}};\n${standaloneCode(ajv, exported)}`;
}

const withoutProse = (definitions) =>
  JSON.parse(
    JSON.stringify(definitions, (key, value) =>
      key === "description" && typeof value === "string" ? undefined : value,
    ),
  );

/** CommonJS source that exports a validator for each stable v1 message, and for v2's answer to `initialize`. */
export function protocolValidators() {
  const v1 = tune(withoutProse(definitionsOf("v1/schema")));
  const exported = { "v2 initialize": "v2#/$defs/InitializeResponse" };
  for (const [key, name] of Object.entries(methodDefinitions(v1))) exported[key] = `v1#/$defs/${name}`;
  const schemas = [
    { $id: "v1", $defs: v1 },
    { $id: "v2", $defs: withoutProse(definitionsOf("v2/schema")) },
  ];
  return compile(schemas, exported, { discriminator: true });
}

export function optionValidators(schemas, options = {}) {
  const names = Object.keys(schemas);
  return compile(
    names.map((name) => ({ ...schemas[name], $id: name })),
    Object.fromEntries(names.map((name) => [name, name])),
    { verbose: true, ...options },
  );
}
