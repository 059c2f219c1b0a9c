import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import type { Place } from "./data.js";
import { type Filters, hashOf, idOf, isFiltered } from "./route.js";

/** False in the markup that is read with scripts off, which has no conversations to go to. */
export const IsLive = createContext(false);

/** The filters of the page that is shown, and those with which the reader left the overview. */
export const Filtering = createContext<{ here: Filters; overview: Filters }>({ here: {}, overview: {} });

export function useHref(place: Place | undefined, filters: Filters = {}): string | undefined {
  return useContext(IsLive) && place ? hashOf({ id: idOf(place), filters }) : undefined;
}

interface PlaceLinkProps {
  place: Place | undefined;
  filters?: Filters;
  id?: string;
  children: ComponentChildren;
}

export function PlaceLink({ place, filters, id, children }: PlaceLinkProps): JSX.Element {
  const href = useHref(place, filters);
  return href ? (
    <a id={id} href={href}>
      {children}
    </a>
  ) : (
    <span id={id} tabIndex={id ? -1 : undefined}>
      {children}
    </span>
  );
}

interface OverviewLinkProps {
  id: string;
  /** Where the overview had no filters, a finding gets those of the conversation that apply to it. */
  isFinding?: boolean;
  children: ComponentChildren;
}

/** Leads back to the overview as the reader left it. */
export function OverviewLink({ id, isFinding, children }: OverviewLinkProps): JSX.Element {
  const { here, overview } = useContext(Filtering);
  const filters =
    isFinding && !isFiltered(overview) ? { q: here.q, severity: here.severity, rule: here.rule } : overview;
  return <a href={hashOf({ id, filters })}>{children}</a>;
}
