const ROW_BUTTONS = ".rows .card, .rows .turn button";

/** `/` goes to the search, and the arrows from one row of a conversation to the next. */
export function onKey(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, altKey } = event;
  const target = event.target as HTMLElement;
  if (ctrlKey || metaKey || altKey || target.matches("input, select")) return;
  let next: HTMLElement | null | undefined;
  if (key === "/") next = document.querySelector<HTMLElement>("input[type=search]");
  else if ((key === "ArrowDown" || key === "ArrowUp") && target.matches(ROW_BUTTONS)) {
    const buttons = [...document.querySelectorAll<HTMLElement>(ROW_BUTTONS)];
    next = buttons[buttons.indexOf(target) + (key === "ArrowDown" ? 1 : -1)];
  }
  if (!next) return;
  event.preventDefault();
  next.focus();
}
