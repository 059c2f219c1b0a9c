import { firstInSight } from "./screen.js";

/** What the search lets through, on either page. */
const FOUND = ".rows .card, .rows .turn button, .results a, .finding > summary";
const SEARCH = "input[type=search]";

const stops = (): HTMLElement[] =>
  [...document.querySelectorAll<HTMLElement>(FOUND)].filter((one) => one.checkVisibility());

/** `/` goes to the search, the arrows from there to the rows and along them, and Escape out of a row. */
export function onKey(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, altKey } = event;
  const target = event.target as HTMLElement;
  const next = ctrlKey || metaKey || altKey ? undefined : nextFocus(key, target);
  if (!next) return;
  event.preventDefault();
  // The search is pinned while it has the focus, so the page need not move for it.
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
  if (key === "Escape" && target.closest(".row") && next.ariaExpanded === "true") next.click();
}

function nextFocus(key: string, target: HTMLElement): HTMLElement | null | undefined {
  const find = (selector: string): HTMLElement | null => document.querySelector<HTMLElement>(selector);
  if (target.matches(SEARCH)) {
    // While there is text, Escape is the browser's, and clears it.
    const leaves = key === "ArrowDown" || (key === "Escape" && !(target as HTMLInputElement).value);
    return leaves ? (firstInSight(stops()) ?? stops()[0]) : undefined;
  }
  if (key === "Escape") return target.closest(".row")?.querySelector<HTMLElement>(".card");
  if (target.matches("input, select")) return undefined;
  if (key === "/") return find(SEARCH);
  if ((key !== "ArrowDown" && key !== "ArrowUp") || !target.matches(FOUND)) return undefined;
  const buttons = stops();
  return buttons[buttons.indexOf(target) + (key === "ArrowDown" ? 1 : -1)];
}
