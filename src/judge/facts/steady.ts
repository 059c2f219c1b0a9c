// An agent's words, without all that changes by itself from one run or machine to the next.
import { lastPartOf } from "../../session/tool-effects.js";
import type { Conversation } from "../../session/types.js";
import { clip } from "../../support/text.js";
import { withMarksAs } from "../../trace/marks.js";

/** A text of ours, and the word that stands for it. */
export type Known = [text: string, placeholder: string];

/** So much of the start of a text of ours is that text, cut short. */
const START = 12;
const SHORTEST_KNOWN = 4;
const LONGEST_READ = 60_000;
const MOST_REPEATS = 50;
const LONG_OUTPUT = 1000;
const HEADING_LINES = 5;

const FOLDER = "\u{e000}";
const URL = /\b[a-z][a-z\d+.-]{1,15}:\/\/[^\s"'`<>)\]]*|\b(localhost|\d+\.\d+\.\d+\.\d+)(:\d+)?/gi;
/** An absolute path, or one that climbs or is abridged. A slash command has only one slash. */
const PATH = /(?<![\w>\u{e000}])(?:[A-Za-z]:\\|(?:~|…|\.{1,3}|\/[\w.@-]+)\/)[^\s"'`<>)\],;]*/gu;
const IN_FOLDER = /(?<![^\s"'`<>([=])[^\s"'`<>([=]{0,300}?\u{e000}[^\s"'`<>)\],;:]*/gu;
export const CALENDAR =
  /\b(\d\d? )?((Mon|Tues?|Wed(nes)?|Thu(rs)?|Fri|Sat(ur)?|Sun)(day)?|Jan(uary)?|Feb(ruary)?|Mar(ch)?|Apr(il)?|May|June?|July?|Aug(ust)?|Sep(tember)?|Oct(ober)?|Nov(ember)?|Dec(ember)?|[AP]M|UTC|GMT)\b( \d\d?\b(?!:))?/g;
/** A word with a digit in it, or one that may be hex, with its unit if it has one. */
const FIGURE =
  /(?<![\w-])(?:(?=[\w-]{0,80}\d)\w(?:[\w-]|[.:,+](?=\d))*|[a-f]{6,}\b)( ?(?:%|(?:ms|s|m|h|[kKMG]i?B|B|(?:sec|min|second|minute|millisecond|byte|token|char|character)s?)\b))?/g;
const NAMES_CODE = /(code|status|http|exit|error)\W{0,3}$/i;
const NAMES_CHANCE = /(id|process|port|time|took|elapsed|duration|latency|ms|seconds|tokens)\W{0,3}$/i;
const PLACEHOLDER = /(<[a-z ]+>)/;

/** Makes the texts of one trace steady. */
export class Steadier {
  private readonly folders: Known[];
  private readonly ids: Known[];

  constructor({ connections, turns }: Conversation) {
    // A path may be given from the root of the disk, or with only its end.
    const forms = (path: string | undefined): string[] => (path && path.length > 1 ? [path, path.slice(1)] : []);
    const ends = (path: string | undefined): string[] => (path && / /.test(lastPartOf(path)) ? [lastPartOf(path)] : []);
    this.folders = longestFirst(
      connections
        .flatMap(({ workspace, link, home }) => [
          ...[workspace, link, home, parentOf(workspace), parentOf(link)].flatMap(forms),
          ...ends(workspace),
        ])
        .flatMap((path) => [path, encodeURI(path)])
        .map((path): Known => [path, FOLDER]),
    );
    const ids = new Set([
      ...connections.flatMap(({ sessions }) => [...sessions.keys()]),
      ...turns.flatMap(({ toolCalls }) => toolCalls.map(({ id }) => id)),
    ]);
    // One with a digit is found by its look, and a search for each would not be linear.
    this.ids = [...ids]
      .filter((id) => id.length >= SHORTEST_KNOWN && !/\d/.test(id))
      .slice(0, MOST_REPEATS)
      .map((id) => [id, "<n>"]);
  }

  /**
   * The gist: our own texts as placeholders, and the first few words of each stretch between them. The rest of an
   * error is often the runtime's, and differs with its version.
   */
  gist(text: string, known: Known[] = []): string {
    const stretches = this.masked(withoutBrokenStart(text), known).split(PLACEHOLDER);
    return quoted(clipWords(stretches.map((stretch) => clipWords(stretch, 8)).join(""), 16));
  }

  /** Less of it: the words before the first placeholder. */
  opening(text: string, known: Known[]): string {
    const [words = "", placeholder] = this.masked(text, known).split(PLACEHOLDER);
    return quoted(clipWords(words + (placeholder ? "…" : ""), 8));
  }

  /** More of it, with its small numbers: for what the user's own scenario brings about. */
  whole(text: string, known: Known[] = [], keepsCounts = true): string {
    return quoted(clipWords(this.masked(text, known, keepsCounts), 60));
  }

  /** The start of each stretch that is none of our texts. */
  ownIn(text: string, known: Known[]): string[] {
    const placeholders = new Set(known.map(([, placeholder]) => placeholder));
    const pieces = this.masked(text, known).split(PLACEHOLDER);
    const stretches = pieces.map((piece) => (placeholders.has(piece) ? "\n" : piece)).join("");
    return stretches.split("\n").flatMap((own) => (own.trim() === "" ? [] : quoted(clipWords(own.trim(), 8))));
  }

  /** A name, such as a tool's or a field's, which may hold a mark. */
  name(text: string): string {
    return withMarksAs(clip(text), "<mark>").replace(/[\da-f]{8}[\da-f-]*/g, "<n>");
  }

  masked(whole: string, known: Known[], keepsCounts = false): string {
    let text = plain(whole);
    const isPath = ([own]: Known): boolean => this.folders.some(([folder]) => own.startsWith(folder));
    const ours = longestFirst(known.flatMap((one): Known[] => (isPath(one) ? [] : [[plain(one[0]), one[1]]]))).filter(
      ([own]) => own.length >= SHORTEST_KNOWN && own !== "<mark>",
    );
    // A file's name may also be a part of a folder's path, which must stay whole until it is masked.
    const isInFolder = ([own]: Known): boolean => this.folders.some(([folder]) => folder.includes(own));
    const [early, late] = [ours.filter((one) => !isInFolder(one)), ours.filter(isInFolder)];
    // Two may start alike, so whole ones go first.
    for (const [own, placeholder] of early) text = text.replaceAll(own, placeholder);
    for (const [own, placeholder] of early) text = replaceStarts(text, own, placeholder);
    for (const [own, placeholder] of [...this.folders, ...late, ...this.ids]) text = text.replaceAll(own, placeholder);
    return text
      .replace(IN_FOLDER, "<path>")
      .replace(URL, "<url>")
      .replace(PATH, "<path>")
      .replace(/<path>(<(file|mark)>[\w.]*)+/g, "<path>")
      .replace(/(?<![\w<-])(?:acp[-_]check[-_]c|job-)[\w-]*(…|\.{3})?/g, "<mark>")
      .replace(CALENDAR, "<n>")
      .replace(FIGURE, (figure, unit, at, all) => {
        const before = all.slice(Math.max(0, at - 12), at);
        const isCode = /^\d{1,3}$/.test(figure) && NAMES_CODE.test(before);
        // A larger one may be a count of tokens, which grows with the length of a path.
        const isCount = keepsCounts && /^\d\d?$/.test(figure) && !NAMES_CHANCE.test(before);
        return !unit && (isCode || isCount) ? figure : "<n>";
      })
      .replace(/(<[a-z ]+>)(?:[^\p{L}\d<]{0,3}\1)+/gu, "$1");
  }
}

/** A workspace of ours is in a folder of ours. */
const parentOf = (path: string | undefined): string | undefined => path?.slice(0, -lastPartOf(path).length - 1);
const plain = (text: string): string => withMarksAs(text.slice(0, LONGEST_READ), "<mark>").replace(/\s+/g, " ").trim();
const quoted = (text: string): string => `“${clip(text.trim(), 400)}”`;
const longestFirst = (known: Known[]): Known[] => known.toSorted(([a], [b]) => b.length - a.length);

/** Where the end of a long output is kept, chunks decide how much is left of its first line. The next lines are like it. */
function withoutBrokenStart(text: string): string {
  if (text.length < LONG_OUTPUT) return text;
  const lines = text.slice(0, LONGEST_READ).split("\n");
  const shapeOf = (line = ""): string => line.replace(/\d+/g, "");
  const isBroken = (line: string, index: number): boolean => {
    const [own, next] = [shapeOf(line).slice(0, START), shapeOf(lines[index + 1])];
    return index < HEADING_LINES && next.includes(own) && !next.startsWith(own);
  };
  return lines.filter((line, index) => !isBroken(line, index)).join("\n");
}

/** By words, so that the cut does not move with the length of what was masked. */
function clipWords(text: string, count: number): string {
  const words = text.split(/(?<=\S )/);
  return words.length > count ? `${words.slice(0, count).join("").trimEnd()}… ` : text;
}

/** Where a title cuts our command depends on the length of a path in it, so a start stands for the whole. */
function replaceStarts(text: string, own: string, placeholder: string): string {
  const start = own.slice(0, START);
  let [done, from] = ["", 0];
  for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, from)) {
    let end = at + start.length;
    while (end - at < own.length && text[end] === own[end - at]) end++;
    const cut = end - at < own.length ? /^ ?(…|\.{3})/.exec(text.slice(end, end + 4)) : null;
    done += text.slice(from, at) + placeholder;
    from = end + (cut?.[0].length ?? 0);
  }
  return done + text.slice(from);
}
