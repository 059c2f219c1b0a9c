// What to expect of a text that was seen, so that it passes again and fails on any real change.
import { diffArrays } from "diff";
import { asPattern } from "../../drive/steps/patterns.js";
import type { TextPattern } from "../../drive/steps/types.js";
import { CALENDAR } from "../../judge/facts/steady.js";
import { clip, lettersOf } from "../../support/text.js";
import { REDACTED } from "../../trace/events.js";

export const LINES_EXPECTED = 40;
const LONGEST_LINE = 500;
/** A shorter text may turn up anywhere. */
const TELLING = 24;
/** Two texts are alike if one part in so many is the same. */
const LEAST_SHARED_PART = 3;
/** Stands for what may be anything. */
const OPEN = "\0";
const WORDS = /[\da-f]{8}(?:-[\da-f]{4,}){4}|[\p{L}\p{N}]+(?:\.\d+)*|./gsu;

/** Only what is plainly of one run. Any other figure may be the very thing under test. */
const BY_CHANCE = [
  /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\w:.+-]*|\b\d\d?:\d\d(:\d\d(\.\d+)?)?\b/,
  /\b\d+(\.\d+)? ?(ms|s|secs?|seconds?|milliseconds?)\b/,
  /(?<=(\b(pid|PID|PGID|[pP]rocess|[pP]ort|localhost|127\.0\.0\.1)|seconds|[dD]uration|[eE]lapsed|_ms|token.count)\W{1,4})\d[\d.]*/,
  /\bacp[-_]check[-_][\w-]+/,
].map(({ source }) => source);
/** A long number or a hash, which only a second run can show to be steady. */
const MAYBE_ID =
  /\b\d{10,}(\.\d+)?\b|(?<![a-zA-Z\d])(?=[\da-f-]{0,40}\d)(?=[\da-f-]{0,40}[a-f])[\da-f]{6,}(-[\da-f]{4,})*\b/g;
/** Beside a time of day. By itself a date may well be data. */
const OF_TODAY = [CALENDAR.source, "\\b20\\d\\d\\b"];

const lettersIn = (texts: string[]): number => lettersOf(texts.join("")).length;

/** `folders` are those of the run, which the next one will have elsewhere. */
export function steadyLines(text: string, folders: string[]): string[] {
  const lines = text.split("\n", LINES_EXPECTED);
  const [first, last] = [lines.findIndex((line) => line.trim()), lines.findLastIndex((line) => line.trim())];
  return lines.slice(first, last + 1).map((whole) => {
    const unsteady = [
      ...[...folders, REDACTED].map(asPattern),
      ...BY_CHANCE,
      ...(/\d:\d\d/.test(whole) ? OF_TODAY : []),
    ];
    // A cut must not leave the start of something unsteady.
    const start = whole.length > LONGEST_LINE ? clip(whole, LONGEST_LINE).replace(/\S{0,100}$/u, OPEN) : whole;
    return start.replace(new RegExp(unsteady.join("|"), "g"), OPEN);
  });
}

export const withoutIds = (lines: string[]): string[] => lines.map((line) => line.replace(MAYBE_ID, OPEN));

/** What such lines share with those of a second run. Nothing if that went quite another way, as it does without a file that it needs. */
export function sharedLines(lines: string[], again: string[]): string[] | undefined {
  if (lines.length !== again.length) return undefined;
  const shared = lines.map((line, index) =>
    diffArrays(line.match(WORDS) ?? [], again[index]?.match(WORDS) ?? [])
      .map(({ added, removed, value }) => (added || removed ? OPEN : value.join("")))
      .join(""),
  );
  return lettersIn(shared) * LEAST_SHARED_PART >= lettersIn(withoutIds(lines)) ? shared : undefined;
}

/** Lines in their order, and each whole. */
export function patternOf(lines: string[]): string | TextPattern | undefined {
  // Each open stretch makes a failing match slower, so those with only a mark between them are one.
  const text = lines.join("\n").replace(/\0([^\p{L}\p{N}\n]{0,3}\0)+/gu, OPEN);
  const parts = text.split(OPEN);
  if (lettersIn(parts) === 0) return undefined;
  if (parts.length === 1 && text.length >= TELLING && !/^\d|\d$/.test(text)) return text;
  return { matches: `(?m)^${parts.map(asPattern).join(".*")}$` };
}
