import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import { patternOf } from "./matching.js";
import { visible } from "./visible.js";

const MOST_HITS_MARKED = 500;

/** What is being searched for. */
export const Query = createContext<string | undefined>(undefined);

/** An agent's text, with the search's hits marked. */
export function Text({ children: text = "" }: { children?: string }): JSX.Element {
  const pattern = patternOf(useContext(Query), "g");
  const pieces: ComponentChildren[] = [];
  let done = 0;
  for (const { 0: hit, index } of pattern ? text.matchAll(pattern) : []) {
    if (pieces.length >= 2 * MOST_HITS_MARKED) break;
    pieces.push(visible(text.slice(done, index)), <mark class="hit">{visible(hit)}</mark>);
    done = index + hit.length;
  }
  return (
    <>
      {pieces}
      {visible(text.slice(done))}
    </>
  );
}

export const figure = (count: number): string => count.toLocaleString("en");

export const countOf = (count: number, noun: string): string => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
