import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";
import type { Place } from "./data.js";
import { type Filters, hashOf, idOf } from "./route.js";

/** False in the markup that is read with scripts off, which has no conversations to go to. */
export const IsLive = createContext(false);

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
