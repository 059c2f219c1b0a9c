/** Where what is pinned to the top of the window ends. */
export const pinnedBottom = (): number =>
  Math.max(0, document.querySelector(".pinned")?.getBoundingClientRect().bottom ?? 0);

export const topOf = (element: Element): number => element.getBoundingClientRect().top;

/** The first of these that is not scrolled past. */
export function firstInSight<Found extends Element>(elements: Iterable<Found>): Found | undefined {
  const edge = pinnedBottom();
  return [...elements].find((element) => topOf(element) >= edge - 1);
}

export function isInSight(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > pinnedBottom() && top < innerHeight;
}
