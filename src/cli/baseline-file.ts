import { existsSync } from "node:fs";
import { findNodeAtLocation, type Node } from "jsonc-parser";
import { changesTo } from "../judge/engine/baseline-changes.js";
import type { BaselineEntry, Report } from "../judge/results.js";
import { ALL_RULES } from "../rules/index.js";
import { UsageError } from "../support/errors.js";
import { dig, stepsOf } from "../support/json.js";
import { errorIn, sentenceOn } from "../support/option-check.js";
import { contentOf, readSettingsFile } from "../support/settings-file.js";
import { counted, nearest, show } from "../support/text.js";
import { writeWhole } from "../support/whole-file.js";
import { editList } from "./json-list.js";

const EMPTY = '{\n  "version": 1,\n  "findings": []\n}\n';

export interface BaselineFile {
  path: string;
  text: string;
  entries: BaselineEntry[];
}

export function readBaseline(path: string, mayBeMissing: boolean, ruleIds: string[]): BaselineFile {
  if (!existsSync(path)) {
    if (mayBeMissing) return { path, text: EMPTY, entries: [] };
    throw new UsageError(`There is no baseline at ${path}. Add --update-baseline to make one.`);
  }
  const file = readSettingsFile(path, "baseline");
  if (mayBeMissing && file.text.trim() === "") return { path, text: EMPTY, entries: [] };
  const content = contentOf(file, path);
  const entries = dig(content, "findings") as BaselineEntry[];
  const error = errorIn("baseline", content);
  const [, index, ...field] = stepsOf(error?.instancePath ?? "");
  if ((error && index === undefined) || dig(content, "verdict")) {
    throw new UsageError(
      `${path} is not a baseline. One looks like { "version": 1, "findings": [{ "rule": …, "subject": … }] }.`,
    );
  }
  const refuse = (entry: number, problem: string): never => {
    const line = file.lineOf(findNodeAtLocation(file.tree as Node, ["findings", entry]) as Node);
    throw new UsageError(`${path}:${line}: ${problem}`);
  };
  const name = `entry ${Number(index) + 1}`;
  if (error) refuse(Number(index), sentenceOn(error, field[0] ? `${show(field.join("."))} of ${name}` : name));
  for (const [entry, { rule }] of entries.entries())
    if (!ruleIds.includes(rule))
      refuse(entry, `the rule ${show(rule)} does not exist. The nearest is ${nearest(rule, ruleIds, false)}.`);
  return { path, text: file.text, entries };
}

/** Adds the run's new findings and drops the entries that it shows to be gone. Reasons and comments stay. Says what it did. */
export function updateBaseline({ path, text, entries }: BaselineFile, report: Report, isWhole: boolean): string {
  const { added, removed, narrowed } = changesTo(entries, report, ALL_RULES, isWhole);
  const edits = entries.map((entry) => (removed.has(entry) ? "remove" : narrowed.get(entry)));
  writeWhole(path, editList(text, "findings", edits, added));
  const narrowing = narrowed.size > 0 ? `, ${narrowed.size} narrowed to what was seen` : "";
  return `Updated ${path}: ${counted(added.length, "finding")} added, ${removed.size} removed${narrowing}.`;
}
