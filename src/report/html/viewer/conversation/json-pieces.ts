// Lays a message out for reading. It works on the text and not the value, so that keys, numbers and escapes stay as sent.
import { createScanner } from "jsonc-parser";
import type { KeptText, Range } from "../data.js";

export interface Piece {
  text: string;
  kind?: "key" | "string" | "literal";
  isFault: boolean;
  /** It stands for so many characters that are left out. */
  cut?: number;
}

/** Deeper levels are indented no further, or there would be no room for them. */
const DEEPEST_INDENT = 12;

const isAtFault = (faults: Range[], start: number, end: number): boolean =>
  faults.some(([from, to]) => from < end && start < to);

export function piecesOf(kept: KeptText): Piece[] {
  return kept.isPlain ? plainPieces(kept) : jsonPieces(kept);
}

function plainPieces({ raw, cuts = [], faults = [] }: KeptText): Piece[] {
  const cutAt = new Map(cuts);
  const bounds = [...new Set([0, ...faults.flat(), ...cutAt.keys()])].sort((a, b) => a - b);
  return bounds.flatMap((start, index) => {
    const end = bounds[index + 1] ?? raw.length;
    const piece = { text: raw.slice(start, end), isFault: isAtFault(faults, start, end) };
    return cutAt.has(start) ? [{ text: "", isFault: false, cut: cutAt.get(start) }, piece] : piece;
  });
}

function jsonPieces({ raw, faults = [] }: KeptText): Piece[] {
  const scanner = createScanner(raw, true);
  const pieces: Piece[] = [];
  let [depth, previous] = [0, ""];
  for (scanner.scan(); scanner.getTokenOffset() < raw.length; scanner.scan()) {
    const start = scanner.getTokenOffset();
    const text = raw.slice(start, start + scanner.getTokenLength());
    const [opened, closes] = [previous === "{" || previous === "[", text === "}" || text === "]"];
    depth += Number(opened) - Number(closes);
    const isOnNewLine = opened !== closes || previous === ",";
    const gap = isOnNewLine ? `\n${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}` : previous === ":" ? " " : "";
    const before = pieces.at(-1);
    if (text === ":" && before) before.kind = "key";
    if (gap) pieces.push({ text: gap, isFault: isAtFault(faults, start, start) });
    const kind = text.startsWith('"') ? "string" : /^[\w-]/.test(text) ? "literal" : undefined;
    pieces.push({ text, kind, isFault: isAtFault(faults, start, start + text.length) });
    previous = text;
  }
  return pieces;
}
