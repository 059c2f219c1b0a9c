// A long message is parsed and laid out in pieces, so that a new chunk costs only the last of them.

/** A piece ends at the first break between blocks past its least length, or else at its most. */
const LEAST = 3000;
const MOST = 8000;
/** A line costs a browser about as much as this many characters. */
const LINE = 50;

export interface Piece {
  start: number;
  end: number;
  /** The fence of the code block, or the head of the table, in which it begins. */
  open: string;
}

const FENCE = /^[ \t]*(`{3,}(?=[^`]*$)|~{3,})(.*)$/s;
const UNDER_TABLE_HEAD = /^\|[-:| ]+\r?$/;
const LONGEST_HEAD = 1000;

function openAfter(line: string, previous: string, open: string): string {
  if (open.startsWith("|")) return line.includes("|") ? open : openAfter(line, previous, "");
  const [, marks, rest = ""] = FENCE.exec(line) ?? [];
  if (open) return marks?.startsWith(open) && rest.trim() === "" ? "" : open;
  const isHead = previous.startsWith("|") && previous.length < LONGEST_HEAD && UNDER_TABLE_HEAD.test(line);
  return isHead ? `${previous}\n${line}` : (marks?.slice(0, 100) ?? "");
}

/** Where the piece that begins a text ends, and what is open there. Nothing while it may yet grow. */
function cutIn(text: string, opening: string): { length: number; open: string } | undefined {
  let [at, cost, open, previous] = [0, 0, opening, ""];
  for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", at)) {
    const line = text.slice(at, end);
    const beginsBlock = !open && previous.trim() === "" && /^\S/.test(line);
    if (cost >= MOST || (cost >= LEAST && beginsBlock)) return { length: at, open };
    [at, cost, open, previous] = [end + 1, cost + line.length + LINE, openAfter(line, previous, open), line];
  }
  if (text.length < MOST) return undefined;
  if (cost >= LEAST) return { length: at, open };
  const afterSpace = text.lastIndexOf(" ") + 1;
  const splitsPair = /[\ud800-\udbff]/.test(text.slice(-1));
  return { length: afterSpace >= LEAST ? afterSpace : text.length - Number(splitsPair), open };
}

/** Cuts a text that grows, without reading again what it has cut. */
export class Cutter {
  private settled: Piece[] = [];
  private text = "";
  private open = "";

  piecesOf(text: string): Piece[] {
    // Comparing for equality is far quicker than `startsWith`.
    if (text.slice(0, this.text.length) !== this.text) [this.settled, this.open] = [[], ""];
    this.text = text;
    for (;;) {
      const [start, { open }] = [this.settled.at(-1)?.end ?? 0, this];
      const cut = cutIn(text.slice(start, start + MOST), open);
      if (!cut) return start < text.length ? [...this.settled, { start, end: text.length, open }] : [...this.settled];
      this.settled.push({ start, end: start + cut.length, open });
      this.open = cut.open;
    }
  }
}
