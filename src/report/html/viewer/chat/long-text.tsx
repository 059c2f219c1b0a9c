import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { countOf } from "../text.js";
import { Cutter } from "./pieces.js";

/** How many pieces are drawn at each end, and how many more at a time. */
const HEAD = 5;
const TAIL = 2;
const MORE = 10;

/** `open` is the start of the block in which the text begins. */
export type Draw = (text: string, open: string) => ComponentChildren;

function PieceView({ text, open, draw }: { text: string; open: string; draw: Draw }): JSX.Element {
  return useMemo(
    () => (
      <div class="chat-piece" tabIndex={-1}>
        {draw(text, open)}
      </div>
    ),
    [text, open],
  );
}

/** Draws the two ends of a text of any length, and its middle on request. */
export function LongText({ text, draw }: { text: string; draw: Draw }): JSX.Element {
  const cutter = useMemo(() => new Cutter(), []);
  const box = useRef<HTMLDivElement>(null);
  const [head, setHead] = useState(HEAD);
  useLayoutEffect(() => {
    if (head > HEAD) (box.current?.children[head - MORE] as HTMLElement | undefined)?.focus();
  }, [head]);
  const pieces = cutter.piecesOf(text);
  const tail = Math.max(head, pieces.length - TAIL);
  const hidden = (pieces[tail]?.start ?? 0) - (pieces[head]?.start ?? 0);
  const drawn = (from: number, to?: number): JSX.Element[] =>
    pieces
      .slice(from, to)
      .map(({ start, end, open }) => <PieceView key={start} text={text.slice(start, end)} {...{ open, draw }} />);
  const more = (
    <p key="more" class="chat-more">
      {countOf(hidden, "more character")}{" "}
      <button type="button" onClick={() => setHead(head + MORE)}>
        Show more
      </button>
    </p>
  );
  return <div ref={box}>{[...drawn(0, head), ...(hidden > 0 ? [more] : []), ...drawn(tail)]}</div>;
}
