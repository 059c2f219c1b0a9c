import { useLayoutEffect, useState } from "preact/hooks";
import { hashOf, type Route, routeOf } from "./route.js";

export interface Navigation {
  route: Route;
  /** Counts the times that the reader has gone somewhere. */
  visit: number;
  /** Changes the URL where the reader stands, with no step in the history and no move of the focus. */
  amend(route: Route): void;
}

/** The link by which a step of the history was left: the nth with its address. */
interface Departure {
  href: string;
  nth: number;
}

const linksTo = (href: string): Element[] => [...document.querySelectorAll(`a[href="${CSS.escape(href)}"]`)];

function focusOn(id: string): void {
  const departure: Departure | null = history.state;
  const target =
    (departure && linksTo(departure.href)[departure.nth]) ??
    document.getElementById(id) ??
    document.querySelector("h1");
  if (!(target instanceof HTMLElement || target instanceof SVGElement)) return;
  for (let box = target.closest("details"); box; box = box.parentElement?.closest("details") ?? null) box.open = true;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: target.matches("a, tr") ? "center" : "start" });
}

/** Keeps the page in step with its URL, and takes the focus to where a link leads. */
export function useNavigation(): Navigation {
  const [{ route, visit }, setState] = useState(() => ({ route: routeOf(location.hash), visit: 0 }));

  useLayoutEffect(() => {
    const arrive = (): void => setState((last) => ({ route: routeOf(location.hash), visit: last.visit + 1 }));
    const follow = (event: MouseEvent): void => {
      const link = (event.target as Element).closest('a[href^="#"]');
      const href = link?.getAttribute("href");
      if (!link || !href || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
      event.preventDefault();
      // A link that is pinned to the top says nothing of where the reader was.
      const departure: Departure | null = link.closest(".pinned") ? null : { href, nth: linksTo(href).indexOf(link) };
      history.replaceState(departure, "");
      history.pushState(null, "", href);
      arrive();
    };
    history.scrollRestoration = "manual";
    addEventListener("popstate", arrive);
    addEventListener("click", follow);
  }, []);

  useLayoutEffect(() => {
    if (visit > 0 || route.id) focusOn(route.id);
  }, [visit]);

  const amend = (next: Route): void => {
    history.replaceState(null, "", hashOf(next));
    setState((last) => ({ ...last, route: next }));
  };
  return { route, visit, amend };
}
