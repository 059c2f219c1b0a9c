// Calls that use more of a tool than its required arguments.
import { dig, type JsonObject, objectOr } from "../../support/json.js";
import type { OfferedTool } from "../request.js";
import type { NamedCall } from "../step.js";
import { FILLER } from "./arguments.js";
import { filling, inputOf, PLACE, planning, requiredArguments } from "./calls.js";
import { findTool, type ToolOverrides, takesPatch, toolNamed } from "./kinds.js";
import { propertiesOf, requiredIn, typeOf } from "./sample-value.js";

const SMALL_NUMBER = 2;

const isNumber = (schema: unknown): boolean => /^(number|integer)$/.test(typeOf(schema));
const ifNumber = (value: unknown) => (schema: unknown) => (isNumber(schema) ? value : undefined);

/** The value for each optional argument, by its schema. Only the first two ways are sure to be valid. */
const OPTIONAL = {
  numbers: (schema: unknown) => ifNumber(Math.max(SMALL_NUMBER, Number(dig(schema, "minimum") ?? 0)))(schema),
  switches: (schema: unknown) => (typeOf(schema) === "boolean" ? dig(schema, "default") !== true : undefined),
  zeros: ifNumber(0),
  "negative numbers": ifNumber(-SMALL_NUMBER),
  "large numbers": ifNumber(100_000),
  "numbers as text": ifNumber(String(SMALL_NUMBER)),
  nulls: () => null,
};

type Optional = keyof typeof OPTIONAL;

export type Variation =
  /** Never a shell, whose arguments may take a command out of its sandbox. */
  | { kind: "read" | "edit"; values: string[]; optional?: Optional }
  /** One entry with this status, whatever the tool calls its own. With none, the entry is null. */
  | { kind: "plan"; status?: string }
  /** A tool that looks things up is given the `text` to seek, and the `folder` to look in. */
  | { name: string; text: string; folder?: string; optional?: Optional };

export function variedCall(
  variation: Variation,
  offered: OfferedTool[],
  overrides: ToolOverrides,
  workspace: string,
): NamedCall[] {
  const tool = "name" in variation ? toolNamed(variation.name, offered) : findTool(variation.kind, offered, overrides);
  if (!tool || takesPatch(tool)) return [];
  const calling = (usual: JsonObject, ...wanted: (JsonObject | undefined)[]): NamedCall[] =>
    wanted.every((more) => !more || Object.keys(more).length > 0)
      ? [{ name: tool.name, arguments: Object.assign(usual, ...wanted) }]
      : [];
  if ("name" in variation) {
    const { text, folder, optional } = variation;
    const usual = Object.entries(requiredArguments(tool, workspace, PLACE));
    return calling(
      Object.fromEntries(usual.map(([name, value]) => [name, value === FILLER ? text : value])),
      folder === undefined
        ? undefined
        : argumentsFor(tool, (name, schema) => (isPlace(name, schema) ? folder : undefined)),
      optional && optionalArguments(tool, optional),
    );
  }
  if (variation.kind === "plan") return calling(oddPlan(tool, variation.status));
  const { kind, values, optional } = variation;
  const usual = inputOf(kind, tool, filling(kind, tool, values), workspace);
  return calling({ ...usual, ...overrides[kind]?.arguments }, optional && optionalArguments(tool, optional));
}

const isPlace = (name: string, schema: unknown): boolean => PLACE.test(name) && typeOf(schema) === "string";

function argumentsFor({ parameters }: OfferedTool, valueFor: (name: string, schema: unknown) => unknown): JsonObject {
  const all = Object.entries(propertiesOf(parameters)).map(([name, schema]) => [name, valueFor(name, schema)]);
  return Object.fromEntries(all.filter(([, value]) => value !== undefined));
}

const optionalArguments = (tool: OfferedTool, optional: Optional): JsonObject =>
  argumentsFor(tool, (name, schema) =>
    requiredIn(tool.parameters).includes(name) ? undefined : OPTIONAL[optional](schema),
  );

function oddPlan(tool: OfferedTool, status: string | undefined): JsonObject {
  const { slots, values } = planning(tool, ["Think it over"]);
  const entries = values.flat().map((entry) => (status === undefined ? null : { ...objectOr(entry), status }));
  return inputOf("plan", tool, { slots, values: [entries] }, "");
}
