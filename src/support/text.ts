import { distance } from "fastest-levenshtein";

/** Shortens text. The result is a copy, because a slice would keep the whole of a huge line in memory. */
export function clip(text: string, length = 200): string {
  const isCut = text.length > length;
  const kept = Buffer.from(isCut ? text.slice(0, characterAround(text, length).end) : text).toString();
  return isCut ? `${kept}…` : kept;
}

/** The end of a text. The cut is marked, so that what is left of a secret there can be recognised. */
export function tailOf(text: string, length: number): string {
  if (text.length <= length) return text;
  const tail = text.slice(characterAround(text, text.length - length).start);
  return `…${clip(tail, tail.length)}`;
}

/** Without white space, for comparing texts that may have been reflowed. */
export const squeezed = (text: string): string => text.replace(/\s+/g, "");

/** An agent may trim, quote or mark up what it shows. */
export const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, "");

/** A value as short JSON, for use inside a sentence. */
export function show(value: unknown, length = 120): string {
  if (typeof value === "string") return JSON.stringify(clip(value, length));
  return clip(JSON.stringify(value) ?? "nothing", length);
}

export function showTime(milliseconds: number): string {
  if (milliseconds >= 1000) return `${Number((milliseconds / 1000).toFixed(1))} s`;
  return `${Number(milliseconds.toFixed(milliseconds < 10 ? 1 : 0))} ms`;
}

/** A time that is set against a limit. It is exact where rounding would make the two read alike. */
export function showTimeOver(milliseconds: number, limitMs: number): string {
  return showTime(milliseconds) === showTime(limitMs) ? `${Math.ceil(milliseconds)} ms` : showTime(milliseconds);
}

/** The first few names, and how many more there are. */
export function listed(names: string[], most = 4): string {
  const shown = names.length > most ? names.slice(0, most - 1) : names;
  return `${shown.join(", ")}${shown.length < names.length ? ` and ${names.length - shown.length} more` : ""}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

const squash = (name: string): string => name.slice(0, 80).toLowerCase().replace(/[_-]/g, "");

/** The known name closest to a misspelt one. With `onlyClose`, nothing unless it is a plausible slip. */
export function nearest(name: string, known: Iterable<string>, onlyClose = true): string | undefined {
  const wanted = squash(name);
  let best: string | undefined;
  let bestDistance = onlyClose ? Math.min(2, Math.floor(wanted.length / 3)) + 1 : Number.POSITIVE_INFINITY;
  for (const candidate of known) {
    const apart = distance(wanted, squash(candidate));
    if (apart < bestDistance) [best, bestDistance] = [candidate, apart];
  }
  return best;
}

/** The text that is most like this one, if any has half in common with it. */
export function closestTo(text: string, others: string[]): string | undefined {
  const apart = others.map((other) => distance(text, other) / Math.max(text.length, other.length));
  const least = Math.min(0.5, ...apart);
  return others[apart.indexOf(least)];
}

/** A line of a diff in three parts. The middle has the words in which it differs from the line that it is paired with. */
export function changedWords(diff: string[], index: number): [string, string, string] {
  const line = diff[index] ?? "";
  const [was = "", now = ""] = line.startsWith("+") ? [diff[index - 1], line] : [line, diff[index + 1]];
  if (!was.startsWith("-") || !now.startsWith("+")) return [line, "", ""];
  const [own, other] = [line, line === was ? now : was].map((text) => text.split(/(?<= )/)) as [string[], string[]];
  const shortest = Math.min(own.length, other.length);
  let [start, end] = [1, 0];
  while (start < shortest && own[start] === other[start]) start++;
  while (start + end < shortest && own.at(-1 - end) === other.at(-1 - end)) end++;
  const words = (from: number, to?: number): string => own.slice(from, to).join("");
  return [words(0, start), words(start, own.length - end), words(own.length - end)];
}

export function didYouMean(name: string, known: Iterable<string>): string {
  const match = nearest(name, known);
  return match === undefined ? "" : ` Did you mean \`${match}\`?`;
}

/** Control and direction-changing characters, and the first character of what CI runners take for a command. */
const ACTIVE =
  /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]|#(?=#(?:vso)?\[)|:(?<=^\s*:)(?=:)/gu;

/** Writes out what could act on a terminal or a CI log as escapes, so that foreign text stays text. */
export function inert(text: string): string {
  return text.replace(ACTIVE, (character) => (character === "\n" ? "\\n" : escapeOf(character)));
}

export const escapeOf = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Joins words into a command line for a POSIX shell. */
export function shellLine(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : shellWord(word))).join(" ");
}

/** A word that `inert` would change is written in escapes that the shell reads back, so the line works as printed. */
function shellWord(word: string): string {
  const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
  if (inert(word) === word) return quoted(word);
  const octal = (byte: number): string => `\\0${byte.toString(8).padStart(3, "0")}`;
  const escaped = (character: string): string =>
    character === "\n" ? "\\n" : [...new TextEncoder().encode(character)].map(octal).join("");
  // $(…) drops the last newlines. $'…' keeps them, but is too new for some sh.
  const end = word.split("").findLastIndex((character) => character !== "\n") + 1;
  const body = word.slice(0, end).replaceAll("\\", "\\\\").replace(ACTIVE, escaped);
  return `"$(printf %b ${quoted(body)})"${"$'\\n'".repeat(word.length - end)}`;
}

/** The same for cmd.exe, where single quotes are plain text. PowerShell reads it alike, but for `$` and a backtick. */
export function windowsLine(words: readonly string[]): string {
  const quoted = (word: string): string => `"${word.replace(/(\\+)("|$)/g, "$1$1$2").replaceAll('"', '""')}"`;
  // No quotes keep cmd.exe from expanding %NAME%, so each % stands outside them, escaped.
  const written = (word: string): string => word.split("%").map(quoted).join("^%");
  return words.map((word) => (/^[\w+=:./\\-]+$/.test(word) ? word : written(word))).join(" ");
}

/** Joins words for the shell of a system, which is named as in Desktop's registry. */
export const lineFor = (system: string | undefined, words: readonly string[]): string =>
  system === "windows" ? windowsLine(words) : shellLine(words);

/** Any text as the last part of an id, and so as a file's name. */
export function slugOf(text: string): string {
  const words = text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z\d]+/g);
  return words?.join("-").slice(0, 60).replace(/-$/, "") ?? "scenario";
}

/** Whether text has the form `family/slug`. */
export const isId = (text: string): boolean => /^[a-z\d][\w-]*\/[a-z\d][\w-]*$/i.test(text);

/** Longer than any emoji. A pile of accents that goes on further is cut. */
const REACH = 32;
/** No code below this joins the one before it. */
const FIRST_JOINING = 0x300;

let segmenter: Intl.Segmenter | undefined;

/** The bounds of the character, as a reader sees it, that a cut at `index` would split. Both are `index` if it splits none. */
export function characterAround(text: string, index: number): { start: number; end: number } {
  if (!(text.charCodeAt(index) >= FIRST_JOINING)) return { start: index, end: index };
  segmenter ??= new Intl.Segmenter();
  // Flags are pairs of letters, so only all that comes before says where one starts.
  const found = segmenter.segment(text.slice(0, index + REACH)).containing(index);
  if (!found || found.index === index || found.index < index - REACH) return { start: index, end: index };
  return { start: found.index, end: found.index + found.segment.length };
}

/** In the unit of a budget, which is a million bytes. */
export const showMemory = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;

/** Node's own function also takes the text between a colour and a bell. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: colours begin with an escape
export const withoutColours = (text: string): string => text.replace(/\u001b\[[\d;:]{0,60}[mK]/g, "");

export const withLineFeeds = (text: string): string => text.replace(/\r\n?/g, "\n");
