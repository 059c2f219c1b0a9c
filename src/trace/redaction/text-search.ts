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
  private readonly byStart = new Map<number, string[]>();

  add(text: string): void {
    if (this.sought.has(text)) return;
    this.sought.add(text);
    let hash = 0;
    for (let index = 0; index < SHORTEST_SOUGHT; index++) hash = rolled(hash, text, index);
    this.isUsed[hash] = 1;
    this.byStart.set(hash, [...(this.byStart.get(hash) ?? []), text]);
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
