import { type ParseError, parseTree } from "jsonc-parser";
import { exceededLimit } from "../../protocol/message.js";
import { tryParseJson } from "../../support/json.js";
import { characterAround, clip } from "../../support/text.js";
import { ONE_MESSAGE } from "./allowance.js";
import type { KeptText, Range } from "./viewer/data.js";
import { rangesOf } from "./viewer/json-ranges.js";

/** What is kept of a long message at each end, and on each side of a fault. */
const REACH = 10_000;

export interface Blame {
  pointers: string[];
  isBadUtf8: boolean;
}

/** A line as the page holds it: with its faults found, and if it is too long, cut far from them. */
export function keptTextOf(line: string, isMessage: boolean, blame?: Blame): KeptText {
  const isParsable = isMessage || exceededLimit(line) === undefined;
  const isJson = isMessage || (isParsable && /^\s*[{[]/.test(line) && tryParseJson(line) !== undefined);
  const faults = blame
    ? [...(isJson ? rangesOf(line, blame.pointers) : isParsable ? syntaxFaultIn(line) : []), ...badBytesIn(line, blame)]
    : [];
  const kept = line.length > ONE_MESSAGE ? cutAround(line, faults) : { raw: line, faults };
  return {
    ...kept,
    faults: faults.length > 0 ? kept.faults : undefined,
    isPlain: !isJson || "cuts" in kept || undefined,
  };
}

/** Where a line that begins as JSON stops being so. */
function syntaxFaultIn(line: string): Range[] {
  const errors: ParseError[] = [];
  if (/^\s*\{/.test(line)) parseTree(line, errors, { disallowComments: true });
  return errors
    .slice(0, 1)
    .map(({ offset, length }) => [Math.min(offset, line.length - 1), offset + Math.max(1, length)]);
}

function badBytesIn(line: string, { isBadUtf8 }: Blame): Range[] {
  const at = isBadUtf8 ? line.indexOf("\ufffd") : -1;
  return at < 0 ? [] : [[at, at + 1]];
}

function cutAround(line: string, faults: Range[]): Required<Omit<KeptText, "isPlain">> {
  const cuts: [number, number][] = [];
  const skipped: Range[] = [];
  let [raw, done] = ["", 0];
  for (const point of [0, ...faults.flat(), line.length].sort((a, b) => a - b)) {
    const start = Math.max(done, characterAround(line, Math.max(0, point - REACH)).start);
    const end = Math.max(start, characterAround(line, Math.min(line.length, point + REACH)).end);
    if (start > done) {
      cuts.push([raw.length, start - done]);
      skipped.push([done, start]);
    }
    raw += clip(line.slice(start, end), end - start);
    done = end;
  }
  const moved = (offset: number): number =>
    skipped.reduce((at, [start, end]) => (end <= offset ? at - (end - start) : at), offset);
  return { raw, cuts, faults: faults.map(([start, end]) => [moved(start), moved(end)]) };
}
