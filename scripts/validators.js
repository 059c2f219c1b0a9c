import { _, Ajv2020 } from "ajv/dist/2020.js";
import standaloneCode from "ajv/dist/standalone/index.js";
import { definitionsOf, isOpenEnum, methodDefinitions, tagOf } from "./schemas.js";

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

/** The spec wants these not to be empty, which the schema does not say. */
const IDS = ["SessionId", "MessageId", "ToolCallId", "TerminalId", "PlanId"];

/** The same for v2, whose unions become a choice by their tag, so that only the branch that was meant is tried. */
function tuneOpen(definitions) {
  for (const definition of Object.values(definitions)) {
    const tag = tagOf(definition);
    if (!tag && !isOpenEnum(definition)) continue;
    const { anyOf } = definition;
    delete definition.anyOf;
    if (tag) Object.assign(definition, { type: "object", allOf: [...(definition.allOf ?? []), choiceBy(tag, anyOf)] });
    else Object.assign(definition, anyOf.at(-1));
  }
  for (const name of IDS) definitions[name].minLength = 1;
  return definitions;
}

function choiceBy(tag, branches) {
  const tagIn = ({ properties }) => properties[tag].const;
  const others = branches.filter((branch) => tagIn(branch) === undefined).map(({ not, ...branch }) => branch);
  const named = branches.filter(tagIn);
  const unnamed =
    others.length > 0 ? { anyOf: others } : { required: [tag], properties: { [tag]: { enum: named.map(tagIn) } } };
  return named.reduceRight(
    (otherwise, branch) => ({
      if: { required: [tag], properties: { [tag]: { const: tagIn(branch) } } },
      // biome-ignore lint/suspicious/noThenProperty: it is a keyword of JSON Schema
      then: branch,
      else: otherwise,
    }),
    others.length === 1 ? others[0] : unnamed,
  );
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

/** CommonJS source that exports a validator for each stable message of a version. */
export function protocolValidators(version) {
  const $defs = (version === 1 ? tune : tuneOpen)(withoutProse(definitionsOf(`v${version}/schema`)));
  const exported = Object.entries(methodDefinitions($defs)).map(([key, name]) => [key, `acp#/$defs/${name}`]);
  return compile([{ $id: "acp", $defs }], Object.fromEntries(exported), { discriminator: true });
}

/** CommonJS source that exports the validator of one of our own schemas. */
export const ownValidator = (schema, options = {}) =>
  `${compile([{ ...schema, $id: "own" }], { own: "own" }, { verbose: true, ...options })}\nmodule.exports = exports.own;`;
