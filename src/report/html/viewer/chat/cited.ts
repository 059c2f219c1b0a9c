import { type Citations, distinct } from "../citations.js";
import type { ShownFinding } from "../data.js";
import type { Chat, ChatItem } from "./data.js";

export const holds = ({ events }: ChatItem, event: number | undefined): boolean =>
  event !== undefined && events.some(([first, last]) => first <= event && event <= last);

/** The item that an event went into, or -1. A permission request also touches its tool call, which comes before it. */
export const indexWith = ({ items }: Chat, event: number | undefined): number =>
  event === undefined ? -1 : items.findLastIndex((item) => holds(item, event));

export interface Cited {
  finding: ShownFinding;
  event: number;
  /** What the client does with the item, if the finding is of a flaw in it. */
  dropped?: string;
}

/** Each finding that cites an item, once. A flaw is in the last event of its evidence; the others lead up to it. */
export function citedOn(item: ChatItem, citations: Citations, { title, drops }: Chat["client"]): Cited[] {
  const all = [...citations.keys()]
    .filter((event) => holds(item, event))
    .flatMap((event) => (citations.get(event) ?? []).map((finding) => ({ finding, event })));
  return distinct(all.map(({ finding }) => finding)).map(({ id }) => {
    const same = all.filter(({ finding }) => finding.id === id);
    const atFault = same.find(({ finding, event }) => finding.evidence.at(-1)?.event === event);
    const { finding, event } = atFault ?? (same[0] as Cited);
    const isFlaw = atFault && Object.hasOwn(drops, finding.subject);
    return { finding, event, dropped: isFlaw ? `${title} ${drops[finding.subject]}.` : undefined };
  });
}
