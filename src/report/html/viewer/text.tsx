import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import type { Range } from "./data.js";
import { hitsIn } from "./pattern.js";
import { visible } from "./visible.js";

/** The blocks of the scripts that are written from right to left. */
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]|\ud802|\ud803|\ud83a|\ud83b/;
const QUOTED = /("(?:[^"\\\n]+|\\.)*"?)/;

/** What is being searched for. */
export const Query = createContext<string | undefined>(undefined);

/** An agent's text, with the search's hits marked. */
export function Text({ children: text = "" }: { children?: string }): JSX.Element {
  return <>{marked(text, hitsIn(text, useContext(Query)))}</>;
}

/** A text that begins at `offset` in a longer one, with the hits of that. What it quotes has a direction of its own. */
export function marked(text: string, hits: Range[], offset = 0): ComponentChildren {
  if (!RIGHT_TO_LEFT.test(text)) return withHits(text, hits, offset);
  let end = offset;
  return text.split(QUOTED).map((part, index) => {
    end += part.length;
    const content = withHits(part, hits, end - part.length);
    return index % 2 === 1 && RIGHT_TO_LEFT.test(part) ? <bdi key={end}>{content}</bdi> : content;
  });
}

function withHits(text: string, hits: Range[], offset: number): ComponentChildren[] {
  const pieces: ComponentChildren[] = [];
  let done = 0;
  for (const [from, to] of hits) {
    const [start, end] = [Math.max(0, from - offset), Math.min(text.length, to - offset)];
    if (start >= end) continue;
    pieces.push(visible(text.slice(done, start)), <mark class="hit">{visible(text.slice(start, end))}</mark>);
    done = end;
  }
  return [...pieces, visible(text.slice(done))];
}

export const figure: (count: number) => string = new Intl.NumberFormat("en").format;

export const countOf = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
