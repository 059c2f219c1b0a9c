import { requireOwn } from "../../support/package.js";
import { REDACTED } from "../events.js";
import { CANARY, MCP_CANARY } from "../marks.js";
import type { Span } from "./spans.js";
import { SHORTEST_SOUGHT, TextSearch } from "./text-search.js";

/** Shorter values would match ordinary text, unless they mix letters and digits. */
export const SHORTEST_SECRET = 8;
const SHORT_BUT_MIXED = /^(?=.*\d)(?=.*[a-z]).{6}/i;
const MOST_FORMS = 10_000;
/** A text with more cuts than this was not shortened by us. */
const MOST_CUTS = 20;

const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
const asAscii = (text: string): string =>
  text.replace(/[\u0080-\uffff]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);
const reversed = (text: string): string => text.split("").reverse().join("");

let protocolWords: Set<string> | undefined;

/** A field's name, a method or a constant of the protocol's schemas. */
export function isProtocolWord(text: string): boolean {
  protocolWords ??= new Set(requireOwn("#dist/protocol-words.json") as string[]);
  return protocolWords.has(text);
}

const isPublic = (value: string): boolean =>
  isProtocolWord(value) ||
  /^-----[A-Z ]+-----$/.test(value) ||
  [CANARY, REDACTED].some((own) => value.includes(own)) ||
  [MCP_CANARY, REDACTED].some((own) => own.includes(value));

/** What may be shown of a value by itself: a token without its scheme, a password without its user, each line. */
const piecesOf = (value: string): string[] => [
  value,
  value.replace(/^(Bearer|Basic) |^[\w.-]+:(?=[^\s:/]+$)/, ""),
  ...value.split(/\r?\n|\\n/).map((line) => line.trim()),
];

function formsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  return [
    secret,
    escaped(secret),
    escaped(escaped(secret)),
    asAscii(escaped(secret)),
    escaped(secret).replaceAll("/", "\\/"),
    encodeURIComponent(bytes.toString()),
    bytes.toString("latin1"),
    bytes.toString("base64").replace(/=+$/, ""),
  ];
}

/** The values that are known to be secret, in each form in which they may turn up. */
export class KnownSecrets {
  private readonly forwards = new TextSearch();
  private readonly backwards = new TextSearch();
  private readonly short = new TextSearch();
  private joined = "";

  learn(values: string[]): void {
    for (const part of values.filter((value) => !this.forwards.sought.has(value)).flatMap(piecesOf)) {
      if (this.forwards.sought.size + this.short.sought.size >= MOST_FORMS) return;
      if (part.length < SHORTEST_SOUGHT || this.forwards.sought.has(part) || isPublic(part)) continue;
      if (part.length < SHORTEST_SECRET && !SHORT_BUT_MIXED.test(part)) this.short.add(part);
      else for (const form of new Set(formsOf(part))) this.add(form);
    }
  }

  in(text: string): { spans: Span[]; unfinishedAt?: number } {
    return this.forwards.in(text);
  }

  haveSignIn(text: string): boolean {
    return this.forwards.hasSignIn(text) || this.short.hasSignIn(text);
  }

  /** Where the end of a text may begin a secret, but is too little of one to be removed by itself. */
  openingIn(text: string): number {
    const { spans, unfinishedAt } = this.short.in(text);
    // Only what follows tells whether a short one is a whole word.
    const last = spans.find(([, end]) => end === text.length)?.[0];
    const places = [this.forwards.openingIn(text), this.short.openingIn(text), unfinishedAt, last];
    return Math.min(...places.map((place) => place ?? text.length));
  }

  /** The secrets that are too short to look for inside words, where they stand as words. */
  shortIn(text: string): Span[] {
    const beginsWord = (start: number): boolean => /(^|\W|\\[nrt])$/.test(text.slice(Math.max(0, start - 2), start));
    return this.short.in(text).spans.filter(([start, end]) => beginsWord(start) && !/\w/.test(text.charAt(end)));
  }

  /** Those of them that are no part of a path or of a longer name, which rules compare from one event to another. */
  shortInProse(text: string): Span[] {
    const isJoined = ([start, end]: Span): boolean =>
      /(\/|\w[.-])$/.test(text.slice(Math.max(0, start - 2), start)) || /^(\/|[.-]\w)/.test(text.slice(end, end + 2));
    return this.shortIn(text).filter((span) => !isJoined(span));
  }

  /** What is left of a secret on either side of each "…" of a shortened text. */
  piecesIn(text: string): Span[] {
    if (this.joined === "" || !text.includes("…")) return [];
    const parts = text.split("…");
    let next = 0;
    return parts.flatMap((part, index): Span[] => {
      const [start, end] = [next, next + part.length];
      next = end + 1;
      const [isCutBefore, isCutAfter] = [index > 0, index < parts.length - 1];
      const mayBeInner = isCutBefore && isCutAfter && part.length >= SHORTEST_SECRET && parts.length <= MOST_CUTS;
      if (mayBeInner && this.joined.includes(part)) return [[start, end]];
      const head = isCutBefore ? this.backwards.in(reversed(part)).unfinishedAt : undefined;
      const tail = isCutAfter ? this.forwards.in(part).unfinishedAt : undefined;
      return [
        ...(head === undefined ? [] : [[start, end - head] as Span]),
        ...(tail === undefined ? [] : [[start + tail, end] as Span]),
      ];
    });
  }

  private add(form: string): void {
    this.forwards.add(form);
    this.backwards.add(reversed(form));
    this.joined += `…${form}`;
  }
}
