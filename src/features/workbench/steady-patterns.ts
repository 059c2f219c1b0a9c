// What to expect of a text that was seen once, so that it passes again and fails on any real change.
import { asPattern } from "../../drive/steps/patterns.js";
import type { TextPattern } from "../../drive/steps/types.js";
import { CALENDAR } from "../../judge/facts/steady.js";
import { REDACTED } from "../../trace/events.js";

const LINES_EXPECTED = 5;
const LONGEST_LINE = 200;
/** A shorter text may turn up anywhere. */
const TELLING = 24;

/** Only what is plainly of one run. Any other figure may be the very thing under test. */
const BY_CHANCE = [
  /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d\S*|\b\d\d?:\d\d(:\d\d(\.\d+)?)?\b/,
  /\b\d+(\.\d+)? ?(ms|s|secs?|seconds?|milliseconds?)\b/,
  /\b\d{10,}(\.\d+)?\b/,
  /(?<![a-zA-Z\d])(?=[\da-f-]{0,40}\d)(?=[\da-f-]{0,40}[a-f])[\da-f]{6,}(-[\da-f]{4,})*\b/,
  /(?<=\b(pid|PID|PGID|ID|[pP]rocess|[pP]ort|token count|localhost|127\.0\.0\.1)\W{1,4})\w*\d\w*/,
  /\bacp[-_]check[-_][\w-]+/,
].map(({ source }) => source);

/** `folders` are those of this run, which the next one will have elsewhere. */
export function steadyPatterns(text: string, folders: string[]): (string | TextPattern)[] {
  const lines = [...new Set(text.slice(0, 20_000).split(/\r?\n/))].filter((line) => /[\p{L}\p{N}]/u.test(line));
  const patterns = lines.slice(0, LINES_EXPECTED).flatMap((whole): string | TextPattern | [] => {
    const hasTime = /\d:\d\d/.test(whole);
    const unsteady = [
      ...[...folders, REDACTED].map(asPattern),
      ...BY_CHANCE,
      ...(hasTime ? [CALENDAR.source, "\\b20\\d\\d\\b"] : []),
    ];
    const marked = whole.replace(new RegExp(unsteady.join("|"), "g"), "\0").replace(/\0([\W_]{0,3}\0)+/g, "\0");
    const line = marked.length > LONGEST_LINE ? `${[...marked].slice(0, LONGEST_LINE).join("")}\0` : marked;
    const parts = line.split("\0");
    if (!parts.some((part) => /[\p{L}\p{N}]/u.test(part))) return [];
    if (parts.length === 1 && line.length >= TELLING && !/^\d|\d$/.test(line)) return line;
    return { matches: `(?m)^${parts.map(asPattern).join(".*")}$` };
  });
  return patterns;
}
