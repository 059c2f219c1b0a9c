import { dig, isObject } from "../../support/json.js";
import type { PlanStatus } from "../../trace/outline.js";
import { propertiesOf, sampleOf, withoutNull } from "./sample-value.js";

const STATUS_WORDS: Record<PlanStatus, RegExp> = {
  pending: /^(pending|to.?do|not.?started|open)$/i,
  in_progress: /^(in.?progress|doing|active|running)$/i,
  completed: /^(completed?|done|finished)$/i,
};

const TEXT_FIELD = /^(content|title|step|task|text|description|subject|name)$/i;

export interface WrittenEntry {
  value: unknown;
  text: string;
  /** Absent where the tool has no word for it. */
  status?: PlanStatus;
}

/** A plan's entry in the shape, and with the word for its status, that a tool's schema gives. */
export function writeEntry(schema: unknown, text: string, status: PlanStatus, position: number): WrittenEntry {
  const value = sampleOf(schema, text);
  if (!isObject(value)) return { value, text };
  // A tool that also updates entries by id makes their text optional.
  const textField = Object.keys(propertiesOf(schema)).find((name) => TEXT_FIELD.test(name));
  if (textField && !Object.entries(value).some(([name, given]) => given === text && TEXT_FIELD.test(name)))
    value[textField] = text;
  // Some plan tools give their statuses and priorities only in prose.
  if (value.priority === text) value.priority = "medium";
  if ("id" in value) value.id = typeof value.id === "number" ? position + 1 : String(position + 1);
  const field = propertiesOf(schema).status;
  const words = dig(withoutNull(field), "enum") ?? (field ? [status] : []);
  const word = [words].flat().find((candidate) => STATUS_WORDS[status].test(String(candidate)));
  return word === undefined ? { value, text } : { value: { ...value, status: word }, text, status };
}
