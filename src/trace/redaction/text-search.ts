import type { Span } from "./spans.js";

/** Texts are filed under a hash of this many of their first characters. */
export const SHORTEST_SOUGHT = 4;
const HASHES = 1 << 16;

/** Four characters on, a character has been shifted out. */
const rolled = (hash: number, text: string, index: number): number =>
  ((hash << 4) ^ text.charCodeAt(index)) & (HASHES - 1);

/** Looks for many texts in one pass, so that a line costs no more for each secret that is known. */
export class TextSearch {
  readonly sought = new Set<string>();
  private readonly isUsed = new Uint8Array(HASHES);
  /** The beginnings that are too short to be filed. */
  private readonly openings = new Set<string>();
  private readonly endsOpening = new Uint8Array(HASHES);
  private readonly byStart = new Map<number, string[]>();

  add(text: string): void {
    if (this.sought.has(text)) return;
    this.sought.add(text);
    let hash = 0;
    for (let index = 0; index < SHORTEST_SOUGHT; index++) hash = rolled(hash, text, index);
    this.isUsed[hash] = 1;
    for (let length = 1; length < SHORTEST_SOUGHT; length++) {
      this.openings.add(text.slice(0, length));
      this.endsOpening[text.charCodeAt(length - 1)] = 1;
    }
    this.byStart.set(hash, [...(this.byStart.get(hash) ?? []), text]);
  }

  hasSignIn(text: string): boolean {
    if (this.sought.size === 0) return false;
    const { spans, unfinishedAt } = this.in(text);
    return spans.length > 0 || (unfinishedAt ?? this.openingIn(text)) !== undefined;
  }

  /** Where the text ends in so few of the first characters of one that `in` cannot tell. */
  openingIn(text: string): number | undefined {
    if (!this.endsOpening[text.charCodeAt(text.length - 1)]) return undefined;
    for (let start = Math.max(0, text.length - SHORTEST_SOUGHT + 1); start < text.length; start++)
      if (this.openings.has(text.slice(start))) return start;
    return undefined;
  }

  /** Where they are. `unfinishedAt` is where one begins, if the text ends before it does. */
  in(text: string): { spans: Span[]; unfinishedAt?: number } {
    const spans: Span[] = [];
    let unfinishedAt: number | undefined;
    const { isUsed } = this;
    const length = this.sought.size === 0 ? 0 : text.length;
    for (let index = 0, hash = 0; index < length; index++) {
      hash = rolled(hash, text, index);
      const start = index + 1 - SHORTEST_SOUGHT;
      if (isUsed[hash] === 0 || start < 0) continue;
      for (const one of this.byStart.get(hash) ?? []) {
        const [end, last] = [start + one.length, spans.at(-1)];
        if (end > length) unfinishedAt ??= one.startsWith(text.slice(start)) ? start : undefined;
        else if (!text.startsWith(one, start)) continue;
        else if (last && start < last[1]) last[1] = Math.max(last[1], end);
        else spans.push([start, end]);
      }
    }
    return { spans, unfinishedAt };
  }
}
