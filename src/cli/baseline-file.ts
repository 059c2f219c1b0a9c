import { existsSync } from "node:fs";
import { applyEdits, createScanner, findNodeAtLocation, modify, type Node, parseTree } from "jsonc-parser";
import { entriesToAdd } from "../judge/engine/baseline.js";
import type { BaselineEntry, Report } from "../judge/results.js";
import { ALL_RULES } from "../rules/index.js";
import { UsageError } from "../support/errors.js";
import { dig, stepsOf } from "../support/json.js";
import { errorIn, sentenceOn } from "../support/option-check.js";
import { contentOf, readSettingsFile } from "../support/settings-file.js";
import { counted, nearest, show } from "../support/text.js";
import { writeWhole } from "./output-file.js";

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

/** Adds the run's new findings and drops the entries that it shows to be gone. Reasons and comments stay. */
export function updateBaseline(
  { path, text, entries }: BaselineFile,
  report: Report,
): { entries: BaselineEntry[]; summary: string } {
  const isGone = (entry: BaselineEntry): boolean => report.staleBaseline.includes(entry);
  const added = report.findings.flatMap((finding) => entriesToAdd(finding, entries, ALL_RULES));
  let updated = text;
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  for (const entry of added)
    updated = applyEdits(updated, modify(updated, ["findings", -1], entry, { formattingOptions }));
  for (const [index, entry] of [...entries.entries()].reverse())
    if (isGone(entry)) updated = withoutEntry(updated, index);
  writeWhole(path, updated);
  return {
    entries: [...entries.filter((entry) => !isGone(entry)), ...added],
    summary: `Updated ${path}: ${counted(added.length, "finding")} added, ${entries.filter(isGone).length} removed.`,
  };
}

/** The library's own removal would take the comments around an entry with it. */
function withoutEntry(text: string, index: number): string {
  const list =
    findNodeAtLocation(parseTree(text, [], { allowTrailingComma: true }) as Node, ["findings"])?.children ?? [];
  const commaAfter = (node: Node | undefined): number | undefined => {
    const scanner = createScanner(text, true);
    scanner.setPosition(node ? node.offset + node.length : text.length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
  };
  const { offset, length } = list[index] as Node;
  const comma = commaAfter(list[index]) ?? commaAfter(list[index - 1]);
  const indent = /\r?\n[ \t]*$/.exec(text.slice(Math.max(0, offset - 100), offset))?.[0].length ?? 0;
  const cuts = [
    { offset: offset - indent, length: length + indent },
    ...(comma === undefined ? [] : [{ offset: comma, length: 1 }]),
  ];
  return applyEdits(
    text,
    cuts.map((cut) => ({ ...cut, content: "" })),
  );
}
