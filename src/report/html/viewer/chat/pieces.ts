// A long message is parsed and laid out in pieces, so that a new chunk costs only the last of them.

/** A piece ends at the first break between blocks past its least length, or else at its most. */
const LEAST = 3000;
const MOST = 8000;
/** A line costs a browser about as much as this many characters. */
const LINE = 20;

export interface Piece {
  start: number;
  end: number;
  /** The line that opened the code block in which it begins. */
  fence: string;
}

const FENCE = /^[ \t]*(`{3,}(?=[^`]*$)|~{3,})(.*)$/s;

function fenceAfter(line: string, open: string): string {
  const [, marks, rest = ""] = FENCE.exec(line) ?? [];
  if (!marks) return open;
  if (!open) return marks.slice(0, 100);
  return marks.startsWith(open) && rest.trim() === "" ? "" : open;
}

/** Where the piece that begins a text ends, and the fence that is open there. Nothing while it may yet grow. */
function cutIn(text: string, opening: string): { length: number; fence: string } | undefined {
  let [at, cost, fence, wasBlank] = [0, 0, opening, false];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", at)) {
    const line = text.slice(at, end);
    if (cost >= MOST || (cost >= LEAST && wasBlank && !fence && /^\S/.test(line))) return { length: at, fence };
    cost += line.length + LINE;
    [at, fence, wasBlank] = [end + 1, fenceAfter(line, fence), line.trim() === ""];
  }
  if (text.length < MOST) return undefined;
  if (cost >= LEAST) return { length: at, fence };
  const afterSpace = text.lastIndexOf(" ") + 1;
  const splitsPair = /[\ud800-\udbff]$/.test(text.slice(-1));
  return { length: afterSpace >= LEAST ? afterSpace : text.length - Number(splitsPair), fence };
}

/** Cuts a text that grows, without reading again what it has cut. */
export class Cutter {
  private settled: Piece[] = [];
  private text = "";
  private fence = "";

  piecesOf(text: string): Piece[] {
    // Comparing for equality is far quicker than `startsWith`.
    if (text.slice(0, this.text.length) !== this.text) [this.settled, this.fence] = [[], ""];
    this.text = text;
    for (;;) {
      const [start, { fence }] = [this.settled.at(-1)?.end ?? 0, this];
      const cut = cutIn(text.slice(start, start + MOST), fence);
      if (!cut) return start < text.length ? [...this.settled, { start, end: text.length, fence }] : [...this.settled];
      this.settled.push({ start, end: start + cut.length, fence });
      this.fence = cut.fence;
    }
  }
}
