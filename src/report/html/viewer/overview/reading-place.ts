import { useLayoutEffect, useRef } from "preact/hooks";
import { type Filters, isFiltered } from "../route.js";
import { isInSight, topOf } from "../screen.js";

/** By id, whether the reader left a finding open. It outlasts a visit to a conversation. */
export const leftOpen = new Map<string, boolean>();

/**
 * Gives what to call before the filters change. What they find comes into sight. Once they are cleared, the reader
 * is at the finding that they used meanwhile, or else back where they were.
 */
export function useOverviewPlace(): (filters: Filters, next: Filters) => void {
  const place = useRef<{ scrolled?: number; used?: Element | null; settle?(): void }>({}).current;
  useLayoutEffect(() => {
    addEventListener("focusin", ({ target }) => {
      const element = target as Element;
      if (!element.closest(".pinned")) place.used = element.closest(".finding")?.querySelector("summary");
    });
  }, []);
  useLayoutEffect(() => {
    place.settle?.();
    place.settle = undefined;
  });

  const showResults = (): void => scrollTo(0, Math.min(scrollY, document.querySelector("main")?.offsetTop ?? 0));
  return (filters, next) => {
    if (!isFiltered(filters)) Object.assign(place, { scrolled: scrollY, used: undefined });
    const { scrolled = 0, used } = place;
    if (isFiltered(next)) place.settle = showResults;
    else if (used?.isConnected && isInSight(used.parentElement as Element)) {
      const [{ id }, top] = [used, topOf(used)];
      leftOpen.set(id, used.parentElement?.hasAttribute("open") ?? false);
      place.settle = () => scrollBy(0, topOf(reveal(document.getElementById(id) ?? used)) - top);
    } else place.settle = () => scrollTo(0, scrolled);
  };
}

/** A finding may stand inside the first of its cause. */
function reveal(summary: Element): Element {
  summary.parentElement?.parentElement?.closest("details")?.setAttribute("open", "");
  return summary;
}
