import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface ScrollBoxProps {
  label: string;
  class: string;
  /** With nothing marked in it, it opens at its end. */
  isLatestFirst?: boolean;
  children: ComponentChildren;
}

/** A box of bounded height that opens at its first fault, or else at the first hit of the search. */
export function ScrollBox({ label, class: kind, isLatestFirst, children }: ScrollBoxProps): JSX.Element {
  const ref = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const box = ref.current as HTMLElement;
    const mark = box.querySelector<HTMLElement>(".fault") ?? box.querySelector<HTMLElement>(".hit");
    if (mark) box.scrollTop = mark.offsetTop - box.clientHeight / 3;
    else if (isLatestFirst) box.scrollTop = box.scrollHeight;
  }, []);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the focus so that the keyboard can scroll it.
    <figure ref={ref} class={`box scrolls ${kind}`} aria-label={label} tabIndex={0}>
      {children}
    </figure>
  );
}
