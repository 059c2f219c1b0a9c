import { existsSync } from "node:fs";
import { applyEdits, createScanner, findNodeAtLocation, modify, type Node, parseTree } from "jsonc-parser";
import { entriesToAdd } from "../judge/engine/baseline.js";
import type { BaselineEntry, Report } from "../judge/results.js";
import { ALL_RULES } from "../rules/index.js";
import { UsageError } from "../support/errors.js";
import { dig, isObject } from "../support/json.js";
import { contentOf, readSettingsFile } from "../support/settings-file.js";
import { counted, nearest, show } from "../support/text.js";
import { writeWhole } from "./output-file.js";

const EMPTY = '{\n  "version": 1,\n  "findings": []\n}\n';
const KEYS = ["rule", "subject", "protocolVersion", "scenario", "scope", "reason"];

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
  const entries = dig(content, "findings");
  if (dig(content, "version") !== 1 || !Array.isArray(entries) || dig(content, "verdict")) {
    throw new UsageError(
      `${path} is not a baseline. One looks like { "version": 1, "findings": [{ "rule": …, "subject": … }] }.`,
    );
  }
  entries.forEach((entry, index) => {
    const problem = problemWith(entry, ruleIds);
    if (problem) throw new UsageError(`${path}: entry ${index + 1} ${problem}.`);
  });
  return { path, text: file.text, entries };
}

function problemWith(entry: unknown, ruleIds: string[]): string | undefined {
  const stray = Object.keys(isObject(entry) ? entry : {}).find((key) => !KEYS.includes(key));
  if (stray !== undefined) return `has no key ${show(stray)}. The nearest is ${show(nearest(stray, KEYS, false))}`;
  if (
    !isObject(entry) ||
    !entry.rule ||
    entry.subject === undefined ||
    Object.entries(entry).some(([key, value]) => key !== "protocolVersion" && typeof value !== "string")
  ) {
    return 'needs a "rule" and a "subject", and all its values must be text';
  }
  if (![undefined, 1, 2].includes(entry.protocolVersion as number))
    return 'may have a "protocolVersion" only of 1 or 2';
  if (entry.scope !== undefined && (entry.scope !== "scenario" || !entry.scenario))
    return 'may have a "scope" only of "scenario", and only with a "scenario"';
  const rule = String(entry.rule);
  return ruleIds.includes(rule)
    ? undefined
    : `names the rule ${show(rule)}, which does not exist. The nearest is ${nearest(rule, ruleIds, false)}`;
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
