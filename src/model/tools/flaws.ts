// Calls that a model gets wrong.
import { isObject, type JsonObject, tryParseJson } from "../../support/json.js";
import type { CallFlaw } from "../../trace/outline.js";
import type { ModelStep } from "../step.js";

export interface Written {
  input: JsonObject;
  /** What the model writes in place of the JSON of `input`. */
  rawInput?: string;
  flaw?: CallFlaw;
}

/** A provider that parses arguments itself can hand over nothing but an object. */
export function writtenAs(rawInput: string, passesText: boolean): Written {
  const parsed = tryParseJson(rawInput);
  if (isObject(parsed)) return { input: parsed, rawInput: passesText ? rawInput : undefined };
  if (!passesText) return { input: {} };
  // Clients take an empty text for a call that needs no arguments.
  if (rawInput.trim() === "") return { input: {}, rawInput };
  return { input: {}, rawInput, flaw: parsed === undefined ? "no-json" : "wrong-type" };
}

/** `main` is the argument that says what the call is to do. */
export function spoiled(input: JsonObject, main: string, how: ModelStep["spoil"], passesText: boolean): Written {
  const { [main]: value, ...others } = input;
  if (how === undefined) return { input };
  if (how === "type") return { input: { ...others, [main]: { text: value } }, flaw: "wrong-type" };
  if (!passesText) return { input: {}, flaw: "no-arguments" };
  // It breaks off inside the last string, so that a repair cannot know how much is missing.
  const json = JSON.stringify({ ...others, [main]: value });
  return { input: {}, rawInput: json.slice(0, json.lastIndexOf('"')), flaw: "no-json" };
}
