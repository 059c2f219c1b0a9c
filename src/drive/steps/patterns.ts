// What a step expects of a text or of JSON: plain texts, regular expressions and negatives.
import { runInNewContext } from "node:vm";
import { reasonOf } from "../../support/errors.js";
import { isObject } from "../../support/json.js";
import { show, showTime } from "../../support/text.js";
import type { ExpectedText, TextPattern } from "./types.js";

const MATCHING_MS = 2000;

/** One thing that a text must hold, or lack. */
export interface Condition {
  sought: string | TextPattern;
  isNegative: boolean;
}

/** An expectation can be neither confirmed nor refuted, which is no fault of the agent's. */
export class Undecided extends Error {}

export function conditionsOf(expected: ExpectedText): Condition[] {
  return [expected].flat().flatMap((item) => {
    if (typeof item === "string") return { sought: item, isNegative: false };
    const { matches, not = [] } = item;
    return [
      ...(matches === undefined ? [] : [{ sought: { matches }, isNegative: false }]),
      ...[not].flat().map((sought) => ({ sought, isNegative: true })),
    ];
  });
}

/** In Unicode mode, an escape of another language, such as \Z, is refused and not taken for a letter. */
export function regexOf(pattern: string): RegExp {
  const [start = "", flags = ""] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  try {
    return new RegExp(pattern.slice(start.length), `${flags}u`);
  } catch (error) {
    throw new Undecided(
      `${show(pattern)} is no regular expression of JavaScript: ${reasonOf(error).split(": ").at(-1)}`,
    );
  }
}

export const asPattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Where a text first has what a condition is about, or -1. */
export const placeIn = (text: string, { sought }: Condition): number =>
  typeof sought === "string" ? text.indexOf(sought) : text.search(regexOf(sought.matches));

/** Such as `hold "a"` or `match /a/`. */
export const wordsFor = ({ sought }: Condition, ending: "" | "s" = ""): string =>
  typeof sought === "string"
    ? `hold${ending} ${show(sought)}`
    : `match${ending && "es"} /${show(sought.matches).slice(1, -1).replaceAll("\\\\", "\\")}/`;

export const isTextPattern = (value: unknown): value is TextPattern =>
  isObject(value) && typeof value.matches === "string" && Object.keys(value).length === 1;

function isTextCondition(value: unknown): boolean {
  if (!isObject(value)) return typeof value === "string";
  const entries = Object.entries(value);
  const areSought = (parts: unknown[]): boolean =>
    parts.length > 0 && parts.every((part) => typeof part === "string" || isTextPattern(part));
  const isKnown = ([key, part]: [string, unknown]): boolean =>
    key === "not" ? areSought([part].flat()) : key === "matches" && typeof part === "string";
  return entries.length > 0 && entries.every(isKnown);
}

/**
 * An object needs only the pattern's keys, and a list only the pattern's items, in their order. A text must equal a
 * text, or meet the conditions that stand in its place.
 */
export function matches(value: unknown, pattern: unknown): boolean {
  if (typeof pattern !== "object" || pattern === null) return value === pattern;
  if (typeof value === "string") {
    const items = [pattern].flat();
    const isMet = (condition: Condition): boolean => placeIn(value, condition) < 0 === condition.isNegative;
    return items.length > 0 && items.every(isTextCondition) && conditionsOf(pattern as ExpectedText).every(isMet);
  }
  if (Array.isArray(pattern)) return Array.isArray(value) && matchedOf(value, pattern) === pattern.length;
  return isObject(value) && Object.entries(pattern).every(([key, part]) => matches(value[key], part));
}

/** How many of the patterns are matched, in their order. */
export const matchedOf = (values: unknown[], patterns: unknown[]): number =>
  values.reduce<number>(
    (count, value) => count + Number(count < patterns.length && matches(value, patterns[count])),
    0,
  );

/** Runs a check that may use regular expressions, one of which could take years. */
export function inGoodTime<Result>(expected: unknown, check: () => Result): Result {
  if (!JSON.stringify(expected).includes('"matches":')) return check();
  try {
    return runInNewContext("check()", { check }, { timeout: MATCHING_MS });
  } catch (error) {
    if (Object(error).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT" && !(error instanceof RangeError)) throw error;
    throw new Undecided(
      `a regular expression had no answer within ${showTime(MATCHING_MS)}. Take out a repeat within a repeat, as in (a+)+, or a leading .*`,
    );
  }
}
