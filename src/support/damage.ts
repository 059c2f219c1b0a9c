// The one comparison of a text that was handed to an agent with what came out of it.
import { readingsOf } from "./readings.js";
import { show } from "./text.js";

/** `cut`: some of its words are missing or replaced. `added`: other words stand among them. The rest name what changed. */
export type DamageKind = "cut" | "added" | "characters" | "signs" | "newlines" | "spaces" | "line-ends";

/** The first difference between a text and its copy. */
export interface Damage {
  kind: DamageKind;
  /** How many characters before it arrived, of how many. */
  at: number;
  length: number;
  /** Both around the difference. Neither has a word that is not the text's own. */
  sent: string;
  got: string;
}

/** `absent`: too little of it is there to call that a copy. `abridged`: it was cut, and the copy says so. */
export type Fate = "whole" | "absent" | "abridged" | Damage;

export const isDamage = (fate: Fate | undefined): fate is Damage => typeof fate === "object";

const CONTEXT = 20;
/** Less of a text's start or end may as well be the agent's own words. */
const TELLING = 12;
const NOTICE =
  /truncat|omit|\b(offset|continue[sd]?|limit|next page)\b|elid|shorten|\bcut\b|too (long|large|big)|(more|remaining|hidden) (lines|char|bytes)|showing (lines|first|last|only)|(saved|stored|written|moved|offloaded) (to|at|in|as)\b|full (output|text|prompt|request)|…|\[\.\.\.|\.\.\.\]/gi;

/** In any language, an aside in brackets that stands right at a cut is about it. */
const ASIDE = /^[\s.]{0,20}(?:[[(（【]|<<|--)[^\n]{6,300}(?:[\])）】]|>>|--)[ .]*(\n|$)/;

const withLf = (text: string): string => text.replace(/\r+\n/g, "\n");
const isWordCharacter = (character = ""): boolean => /[A-Za-z\d]/.test(character);
/** What nearly every kind of damage leaves as it was. */
const skeletonOf = (text: string): string => text.replace(/[^A-Za-z\d]+/g, "");
const noticesIn = (text: string): number => text.match(NOTICE)?.length ?? 0;

/** Whether a text has words enough to be known among others after it has been damaged. */
export const isTelling = (text: string): boolean => skeletonOf(text).length >= TELLING;

/**
 * What became of `text` in `copy`, which may have more around it and need not keep the white space at its ends.
 * Unless it `isForDisplay`, the copy may also be escaped, indented, quoted or numbered.
 */
export function fateOf(text: string, copy: string, { isForDisplay = false } = {}): Fate {
  const sent = text.trim();
  if (copy.includes(sent)) return "whole";
  const readings = isForDisplay ? [copy] : readingsOf(copy, sent);
  if (readings.some((reading) => reading.includes(sent))) return "whole";
  const plain = withLf(sent);
  const intact = readings.find((reading) => withLf(reading).includes(plain));
  if (intact !== undefined) return { ...damageAt(sent, align(sent, intact)), kind: "line-ends" };

  const isCut = (one: Alignment): boolean => kindOf(plain.slice(one.same), one) === "cut";
  const isCloser = (one: Alignment, other: Alignment): boolean =>
    (+one.hasWords - +other.hasWords || one.same - other.same || +isCut(other) - +isCut(one)) > 0;
  const best = readings
    .map((reading) => align(plain, withLf(reading)))
    .reduce((closest, one) => (isCloser(one, closest) ? one : closest));
  const isFound =
    best.hasWords || best.same >= TELLING || readings.some((one) => one.includes(plain.slice(-2 * TELLING)));
  if (!isFound) return "absent";
  const damage = damageAt(plain, best);
  const isAnnounced = (): boolean => ASIDE.test(best.rest) || noticesIn(copy) > noticesIn(plain.slice(0, best.same));
  return damage.kind === "cut" && isAnnounced() ? "abridged" : damage;
}

const SCREEN_COLUMNS = 80;
const TAB_COLUMNS = 8;

/** A terminal's screen has no tabs, pads its lines, and has a blank cell after a wide character. */
const asOnScreen = (text: string): string =>
  text
    .split("\n")
    .map((line) =>
      line
        .split("\t")
        .reduce((left, cell) => left + " ".repeat(TAB_COLUMNS - (left.length % TAB_COLUMNS)) + cell)
        .replace(/(?<=[\p{sc=Han}\p{Emoji_Presentation}]) +/gu, "")
        .trimEnd(),
    )
    .join("\n");

/** The same for what a command printed, which an agent may take from a terminal or from its screen. */
export function fateOfOutput(text: string, copy: string): Fate {
  const fate = fateOf(text, copy);
  if (!isDamage(fate)) return fate;
  const onScreen = fateOf(asOnScreen(text), asOnScreen(copy));
  if (!isDamage(onScreen)) return onScreen === "absent" ? fate : onScreen;
  const mayBeWrapped = text.split("\n").some(({ length }) => length > SCREEN_COLUMNS);
  if (fate.kind === "line-ends" || (mayBeWrapped && /^(newlines|spaces)$/.test(onScreen.kind))) return "whole";
  return onScreen.kind === fate.kind ? fate : onScreen;
}

interface Alignment {
  /** All the text's words are in the copy, in order. */
  hasWords: boolean;
  /** How much of the text's start is in the copy, and what follows it there. */
  same: number;
  rest: string;
}

function align(sent: string, copy: string): Alignment {
  const skeleton = skeletonOf(sent);
  const found = skeleton === "" ? -1 : skeletonOf(copy).indexOf(skeleton);
  // What comes before its first word may have grown, as a letter does that is decoded byte by byte.
  const from = found < 0 ? 0 : Math.max(0, offsetOfLetter(copy, found) - 3 * offsetOfLetter(sent, 0));
  let [same, tooMany] = [0, sent.length + 1];
  const reach = found < 0 ? copy.length : offsetOfLetter(copy, found);
  const startOf = (length: number): number => copy.indexOf(sent.slice(0, length), from);
  while (tooMany - same > 1) {
    const middle = (same + tooMany) >> 1;
    const start = startOf(middle);
    if (start >= 0 && start <= reach) same = middle;
    else tooMany = middle;
  }
  const end = startOf(same) + same;
  // The first half of an emoji is no character.
  const half = /[\ud800-\udbff]/.test(sent[same - 1] ?? "") ? 1 : 0;
  return { hasWords: found >= 0, same: same - half, rest: copy.slice(end - half) };
}

function offsetOfLetter(text: string, nth: number): number {
  let offset = 0;
  for (let left = nth; offset < text.length; offset++) if (isWordCharacter(text[offset]) && left-- === 0) break;
  return offset;
}

function kindOf(due: string, { rest, same, hasWords }: Alignment): DamageKind {
  const [[sent = ""], [got = ""]] = [due, rest];
  const [words, wordsLeft] = [skeletonOf(due), skeletonOf(rest)];
  const isForeign = sent > "\x7f";
  // An accent may have become a plain letter, or an escape with digits in it.
  const goesOn = wordsLeft.includes(isForeign && wordsLeft.length >= words.length ? words.slice(-TELLING) : words);
  if (!hasWords && (same < TELLING || !goesOn || rest.length < due.length / 2 - CONTEXT)) return "cut";
  if (isForeign) return "characters";
  if (isWordCharacter(got) && !wordsLeft.startsWith(words) && rest.includes(due.slice(0, 4))) return "added";
  if (/\s/.test(sent) && /\S/.test(got) && !due.trimStart().startsWith(got)) return "signs";
  const changed =
    isWordCharacter(sent) || (/\s/.test(got) && /\S/.test(sent) && rest.trimStart().startsWith(sent)) ? got : sent;
  if (changed === "\n") return "newlines";
  return /\s/.test(changed) ? "spaces" : "signs";
}

function damageAt(sent: string, alignment: Alignment): Damage {
  const { same, rest } = alignment;
  const kind = kindOf(sent.slice(same), alignment);
  const before = [...sent.slice(Math.max(0, same - 2 * CONTEXT), same)].slice(-CONTEXT).join("");
  const start = (before.length < same ? "…" : "") + before;
  const due = firstOf(sent.slice(same));
  return {
    kind,
    at: same,
    length: sent.length,
    sent: start + due + (same + due.length < sent.length ? "…" : ""),
    got:
      start +
      (kind === "cut" ? "" : ownWordsOf(firstOf(rest), sent.slice(same, same + 4 * CONTEXT))) +
      (rest ? "…" : ""),
  };
}

const firstOf = (text: string): string => [...text.slice(0, 2 * CONTEXT)].slice(0, CONTEXT).join("");

/** The copy up to its first word that is not the text's, which may be the agent's instructions. Garbled UTF-8 is Latin. */
function ownWordsOf(copy: string, sent: string): string {
  const skeleton = skeletonOf(sent);
  const foreign = [...copy.matchAll(/[A-Za-z\d]+|(?![\0-\u02ff])\p{L}/gu)].find(
    ([word]) => !(isWordCharacter(word) ? skeleton : sent).includes(word),
  );
  return copy.slice(0, foreign?.index);
}

const WORDS: Record<DamageKind, { happened: string; fix: string }> = {
  cut: {
    happened: "with a part missing",
    fix: "Pass on all of the text. If it must be cut, say so at the cut.",
  },
  added: {
    happened: "with other words in the middle",
    fix: "Put words of your own before or after the text, not into it.",
  },
  characters: {
    happened: "with characters that are not ASCII garbled or lost",
    fix: "Read, store and write text as UTF-8, and decode a stream with a decoder that keeps its state between packets.",
  },
  signs: {
    happened: "with punctuation or markup changed",
    fix: "Do not strip, unescape or substitute signs in the text. A replace function reads `$&` and `\\1` in its replacement as patterns.",
  },
  newlines: {
    happened: "with line breaks lost or added",
    fix: "Keep every line break, blank lines too, and join the pieces of a stream with nothing between them.",
  },
  spaces: {
    happened: "with spaces or tabs lost or added",
    fix: "Do not trim pieces or lines, or drop a piece that is only white space. Only the ends of a whole message may be trimmed.",
  },
  "line-ends": {
    happened: "with other line ends",
    fix: "Leave CRLF and LF as they are, unless you mean to convert them.",
  },
};

/** The end of a sentence such as "The prompt reached the model …", with the first difference, and what to change. */
export function wordsFor({ kind, at, length, sent, got }: Damage): { how: string; fix: string } {
  const place = kind === "cut" ? ` after ${at} of its ${length} characters` : "";
  return { how: `${WORDS[kind].happened}${place}: sent ${show(sent)}, got ${show(got)}.`, fix: WORDS[kind].fix };
}
