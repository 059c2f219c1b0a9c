// How a search is read. It is to find a text as the page shows it, as it was sent, and as it was meant.
import type { Range } from "./data.js";

const MOST_HITS_MARKED = 500;
const JSON_PUNCTUATION = /^[{}[\]:,]$/;
const ESCAPED: Record<string, string> = { b: "\b", f: "\f", n: "\n", r: "\r", t: "\t" };

/** The page writes a hidden character as an escape, so one that is typed stands for that character too. */
function sourceOf(token: string): string {
  if (token.length > 1) return `(?:\\${token}|${token.toLowerCase()})`;
  return token.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
}

/** Finds the text in either case, and however its white space is laid out. Beside JSON's punctuation there need be none. */
export function patternOf(text: string | undefined, flags = ""): RegExp | undefined {
  if (!text) return undefined;
  const tokens = text.match(/\s+|\\u[\da-fA-F]{4}|[\s\S]/g) ?? [];
  const isMark = (index: number): boolean => JSON_PUNCTUATION.test(tokens[index] ?? "");
  const isSpace = (index: number): boolean => tokens[index]?.trim() === "";
  const sources = tokens.map((token, index) => {
    const isInner = index > 0 && index < tokens.length - 1;
    const touchesMark = isMark(index - 1) || isMark(index + 1);
    if (isSpace(index)) return isInner ? (touchesMark ? "\\s*" : "\\s+") : touchesMark ? "" : "\\s";
    const mayBeSpaced = index > 0 && !isSpace(index - 1) && (isMark(index) || isMark(index - 1));
    return `${mayBeSpaced ? "\\s*" : ""}${sourceOf(token)}`;
  });
  return new RegExp(sources.join(""), `i${flags}`);
}

/** What the escapes of JSON in a text stand for. The text need not be whole, or JSON. */
export const unescaped = (text: string): string =>
  text.replace(/\\(?:u([\da-fA-F]{4})|(["\\/bfnrt]))/g, (_, code: string | undefined, letter: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPED[letter] ?? letter),
  );

/** The text as it is or without its escapes, whichever has a hit. */
export function readingWith(pattern: RegExp, text: string): string | undefined {
  if (pattern.test(text)) return text;
  const meant = text.includes("\\") ? unescaped(text) : undefined;
  return meant !== undefined && pattern.test(meant) ? meant : undefined;
}

export function hitsIn(text: string, query: string | undefined): Range[] {
  const pattern = patternOf(query, "g");
  const hits: Range[] = [];
  for (const { 0: hit, index } of pattern ? text.matchAll(pattern) : [])
    if (hits.push([index, index + hit.length]) >= MOST_HITS_MARKED) break;
  return hits;
}
