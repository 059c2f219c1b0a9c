import type { ComponentChild, JSX } from "preact";
import { useContext, useMemo } from "preact/hooks";
import type { KeptText } from "../data.js";
import { hitsIn } from "../pattern.js";
import { countOf, marked, Query } from "../text.js";
import { type Piece, piecesOf } from "./json-pieces.js";
import { ScrollBox } from "./scroll-box.js";

/** Past this, colours would make a message slow to open. */
const MOST_COLOURED = 3000;

/** Neighbours that are alike, as one. */
function runsOf<Key>(pieces: Piece[], keyOf: (piece: Piece) => Key): Piece[][] {
  const runs: Piece[][] = [];
  for (const piece of pieces) {
    const run = runs.at(-1);
    if (run && !piece.cut && !run[0]?.cut && keyOf(run[0] as Piece) === keyOf(piece)) run.push(piece);
    else runs.push([piece]);
  }
  return runs;
}

export function JsonView({ kept }: { kept: KeptText }): JSX.Element {
  const query = useContext(Query);
  const content = useMemo(() => {
    const pieces = piecesOf(kept);
    const textOf = (run: Piece[]): string => run.map(({ text }) => text).join("");
    // A hit may reach over several pieces, which are drawn in their order.
    const hits = hitsIn(textOf(pieces), query);
    let end = 0;
    const drawn = (text: string): ComponentChild => {
      end += text.length;
      return marked(text, hits, end - text.length);
    };
    const coloured = (run: Piece[]): ComponentChild =>
      runsOf(run, ({ kind }) => pieces.length <= MOST_COLOURED && kind).map((same) => (
        <span key={same[0]} class={pieces.length <= MOST_COLOURED ? same[0]?.kind : undefined}>
          {drawn(textOf(same))}
        </span>
      ));
    return runsOf(pieces, ({ isFault }) => isFault).map((run) => {
      const [{ cut, isFault }] = run as [Piece];
      if (cut)
        return <i key={run[0]} class="cut">{`${countOf(cut, "character")} left out here; --trace-dir keeps them`}</i>;
      return isFault ? (
        <mark key={run[0]} class="fault" title="At fault">
          {coloured(run)}
        </mark>
      ) : (
        coloured(run)
      );
    });
  }, [kept, query]);
  return (
    <ScrollBox label="The message" class="json">
      {content}
    </ScrollBox>
  );
}
