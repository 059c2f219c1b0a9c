// The page's URL after its `#`: a place, then any filters, as in `c5-e45?kind=tool`.
import type { Place } from "./data.js";

const FILTER_NAMES = ["q", "severity", "rule", "session", "kind"] as const;

export type Filters = Partial<Record<(typeof FILTER_NAMES)[number], string>>;

export interface Route {
  /** The id of what is to be shown. Empty for the top of the overview. */
  id: string;
  filters: Filters;
}

export const isFiltered = (filters: Filters): boolean => Object.values(filters).some(Boolean);

export function routeOf(hash: string): Route {
  const [, id = "", query] = /^#?([^?]*)(.*)/.exec(hash) ?? [];
  const params = new URLSearchParams(query);
  return { id, filters: Object.fromEntries(FILTER_NAMES.map((name) => [name, params.get(name) || undefined])) };
}

export function hashOf({ id, filters }: Route): string {
  const query = new URLSearchParams(Object.entries(filters).filter(([, value]) => value)).toString();
  return `#${id}${query && `?${query}`}`;
}

export const idOf = ({ conversation, event, isChat }: Place): string =>
  `c${conversation}${isChat ? "-chat" : ""}${event === undefined ? "" : `-e${event}`}`;

export function placeOf(id: string): Place | undefined {
  const [, conversation, chat, event] = /^c(\d+)(-chat)?(?:-e(\d+))?$/.exec(id) ?? [];
  if (!conversation) return undefined;
  return { conversation: Number(conversation), event: event ? Number(event) : undefined, isChat: chat !== undefined };
}
