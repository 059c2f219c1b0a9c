// What to expect of a text that was seen, so that it passes again and fails on any real change.
import { diffArrays } from "diff";
import { asPattern } from "../../drive/steps/patterns.js";
import type { TextPattern } from "../../drive/steps/types.js";
import { CALENDAR } from "../../judge/facts/steady.js";
import { REDACTED } from "../../trace/events.js";

const LINES_EXPECTED = 5;
const LONGEST_LINE = 200;
const LONGEST_READ = 20_000;
/** A shorter text may turn up anywhere. */
const TELLING = 24;
/** Stands for what may be anything. */
const OPEN = "\0";
const WORDS = /[\p{L}\p{N}]+(?:\.\d+)*|./gsu;

/** Only what is plainly of one run. Any other figure may be the very thing under test. */
const BY_CHANCE = [
  /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\w:.+-]*|\b\d\d?:\d\d(:\d\d(\.\d+)?)?\b/,
  /\b\d+(\.\d+)? ?(ms|s|secs?|seconds?|milliseconds?)\b/,
  /\b\d{10,}(\.\d+)?\b/,
  /(?<![a-zA-Z\d])(?=[\da-f-]{0,40}\d)(?=[\da-f-]{0,40}[a-f])[\da-f]{6,}(-[\da-f]{4,})*\b/,
  /(?<=(\b(pid|PID|PGID|[pP]rocess|[pP]ort|localhost|127\.0\.0\.1)|seconds|[dD]uration|[eE]lapsed|_ms|token.count)\W{1,4})\d[\d.]*/,
  /\bacp[-_]check[-_][\w-]+/,
].map(({ source }) => source);
/** Beside a time of day. By itself a date may well be data. */
const OF_TODAY = [CALENDAR.source, "\\b20\\d\\d\\b"];

const saysSomething = (text: string): boolean => /[\p{L}\p{N}]/u.test(text);

/** `folders` are those of the run, which the next one will have elsewhere. */
export function steadyLines(text: string, folders: string[]): string[] {
  const lines = [...new Set(text.slice(0, LONGEST_READ).split(/\r?\n/))].filter(saysSomething);
  return lines.slice(0, LINES_EXPECTED).map((whole) => {
    const unsteady = [
      ...[...folders, REDACTED].map(asPattern),
      ...BY_CHANCE,
      ...(/\d:\d\d/.test(whole) ? OF_TODAY : []),
    ];
    const characters = [...whole.replace(new RegExp(unsteady.join("|"), "g"), OPEN)];
    return characters.length > LONGEST_LINE ? characters.slice(0, LONGEST_LINE).join("") + OPEN : characters.join("");
  });
}

/** What such lines have in common with those of a second run. */
export function sharedLines(lines: string[], again: string[]): string[] {
  return lines.map((line, index) => {
    if (again.includes(line)) return line;
    const changes = diffArrays(line.match(WORDS) ?? [], again[index]?.match(WORDS) ?? []);
    return changes.map(({ added, removed, value }) => (added || removed ? OPEN : value.join(""))).join("");
  });
}

export function patternsOf(lines: string[]): (string | TextPattern)[] {
  return lines.filter(saysSomething).map((line) => {
    // Each open stretch makes a failing match slower, so those with only a mark between them are one.
    const parts = line.replace(/\0([\W_]{0,3}\0)+/g, OPEN).split(OPEN);
    if (parts.length === 1 && line.length >= TELLING && !/^\d|\d$/.test(line)) return line;
    return { matches: `(?m)^${parts.map(asPattern).join(".*")}$` };
  });
}
