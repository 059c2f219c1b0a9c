// Where a tool's schema wants each thing that a step has to say.

import { asString, dig, isObject, type JsonObject, objectsAt } from "../../support/json.js";
import { propertiesOf, requiredIn, sampleOf, typeOf, withoutNull } from "./sample-value.js";

/** An argument or, in a tool that takes a list of reads or edits, a field of that list's entries. */
export interface Slot {
  name: string;
  field?: string;
}

export const FILLER = "Run by acp-check";

/** The argument by which one tool does several things. */
const VERB = /^(command|action|operation|op)$/i;

export const entrySchemaOf = (schema: unknown): unknown => dig(withoutNull(schema), "items");

export function choicesIn(schema: unknown): string[] {
  return [dig(withoutNull(schema), "enum") ?? []].flat().filter((choice) => typeof choice === "string");
}

export function verbArgumentOf(parameters: unknown): { name: string; verbs: string[] } | undefined {
  return requiredIn(parameters)
    .map((name) => ({ name, verbs: choicesIn(propertiesOf(parameters)[name]) }))
    .find(({ name, verbs }) => VERB.test(name) && verbs.length > 0);
}

export function slotLike(parameters: unknown, pattern: RegExp): Slot | undefined {
  const verb = verbArgumentOf(parameters)?.name;
  const properties = Object.entries(propertiesOf(parameters)).filter(([name]) => name !== verb);
  const slots = properties.map(([name, schema]) => ({
    name,
    field: Object.keys(propertiesOf(entrySchemaOf(schema))).find((field) => pattern.test(field)),
  }));
  return slots.find(({ name }) => pattern.test(name)) ?? slots.find(({ field }) => field);
}

export function place(input: JsonObject, parameters: unknown, { name, field }: Slot, value: unknown): void {
  const schema = propertiesOf(parameters)[name];
  if (field === undefined) {
    input[name] = typeOf(schema) === "array" ? [value].flat() : value;
    return;
  }
  const entry = objectsAt(input, name)[0] ?? sampleOf(entrySchemaOf(schema), FILLER);
  input[name] = [{ ...(isObject(entry) ? entry : {}), [field]: value }];
}

const SHORT_YIELD_MS = 1000;

/** The arguments that tell a tool to return while its work goes on, or not to. */
export function backgroundArguments(parameters: unknown, isWanted: boolean): JsonObject {
  return Object.fromEntries(
    Object.entries(propertiesOf(parameters)).flatMap(([name, schema]): [string, unknown][] => {
      if (/background/i.test(name) && typeOf(schema) === "boolean") return [[name, isWanted]];
      return isWanted && /^yield.*ms$/i.test(name) ? [[name, SHORT_YIELD_MS]] : [];
    }),
  );
}

export const TIMEOUT = /timeout/i;

/** The arguments that give a command so much time, in the unit that their name or description speaks of. */
export function limitArguments(parameters: unknown, seconds: number): JsonObject {
  return Object.fromEntries(
    Object.entries(propertiesOf(parameters)).flatMap(([name, schema]): [string, number][] => {
      if (!TIMEOUT.test(name) || !/^(number|integer)$/.test(typeOf(schema))) return [];
      const isInMs = /ms$/i.test(name) || /\bms\b|milli/i.test(asString(dig(schema, "description")));
      return [[name, isInMs ? seconds * 1000 : seconds]];
    }),
  );
}
