const ROW_BUTTONS = ".rows .card, .rows .turn button";
const SEARCH = "input[type=search]";
/** What the search lets through, on either page. */
const FOUND = `${ROW_BUTTONS}, .results a, .finding > summary`;

/** `/` goes to the search, the arrows from there to the rows and along them, and Escape out of a row. */
export function onKey(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, altKey } = event;
  const target = event.target as HTMLElement;
  const next = ctrlKey || metaKey || altKey ? undefined : nextFocus(key, target);
  if (!next) return;
  event.preventDefault();
  next.focus();
  if (key === "Escape" && target.closest(".row") && next.ariaExpanded === "true") next.click();
}

function nextFocus(key: string, target: HTMLElement): HTMLElement | null | undefined {
  const find = (selector: string): HTMLElement | null => document.querySelector<HTMLElement>(selector);
  if (target.matches(SEARCH)) {
    // While there is text, Escape is the browser's, and clears it.
    const leaves = key === "ArrowDown" || (key === "Escape" && !(target as HTMLInputElement).value);
    return leaves ? find(FOUND) : undefined;
  }
  if (key === "Escape") return target.closest(".row")?.querySelector<HTMLElement>(".card");
  if (target.matches("input, select")) return undefined;
  if (key === "/") return find(SEARCH);
  if ((key !== "ArrowDown" && key !== "ArrowUp") || !target.matches(ROW_BUTTONS)) return undefined;
  const buttons = [...document.querySelectorAll<HTMLElement>(ROW_BUTTONS)];
  return buttons[buttons.indexOf(target) + (key === "ArrowDown" ? 1 : -1)];
}
