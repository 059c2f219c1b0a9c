// Calls that use more of a tool than its required arguments.
import { dig, type JsonObject } from "../../support/json.js";
import type { OfferedTool } from "../request.js";
import type { NamedCall } from "../step.js";
import { FILLER } from "./arguments.js";
import { filling, inputOf, PLACE, requiredArguments } from "./calls.js";
import { findTool, type ToolOverrides, takesPatch, toolNamed } from "./kinds.js";
import { propertiesOf, requiredIn, typeOf } from "./sample-value.js";

const SMALL_NUMBER = 2;

/** Each optional number is set to a small one, or each optional switch is turned from its default. */
type Optional = "numbers" | "switches";

export type Variation =
  /** Never a shell, whose arguments may take a command out of its sandbox. */
  | { kind: "read" | "edit"; values: string[]; optional: Optional }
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
  const { kind, values, optional } = variation;
  const usual = inputOf(kind, tool, filling(kind, tool, values), workspace);
  return calling({ ...usual, ...overrides[kind]?.arguments }, optionalArguments(tool, optional));
}

const isPlace = (name: string, schema: unknown): boolean => PLACE.test(name) && typeOf(schema) === "string";

function argumentsFor({ parameters }: OfferedTool, valueFor: (name: string, schema: unknown) => unknown): JsonObject {
  const all = Object.entries(propertiesOf(parameters)).map(([name, schema]) => [name, valueFor(name, schema)]);
  return Object.fromEntries(all.filter(([, value]) => value !== undefined));
}

function optionalArguments(tool: OfferedTool, optional: Optional): JsonObject {
  return argumentsFor(tool, (name, schema) => {
    if (requiredIn(tool.parameters).includes(name)) return undefined;
    if (optional === "switches") return typeOf(schema) === "boolean" ? dig(schema, "default") !== true : undefined;
    const isNumber = /^(number|integer)$/.test(typeOf(schema));
    return isNumber ? Math.max(SMALL_NUMBER, Number(dig(schema, "minimum") ?? 0)) : undefined;
  });
}
