import { type Citations, distinct } from "../citations.js";
import type { Place, ShownFinding } from "../data.js";
import type { Chat, ChatItem } from "./data.js";

export const holds = ({ events }: ChatItem, event: number | undefined): boolean =>
  event !== undefined && events.some(([first, last]) => first <= event && event <= last);

/** The item that an event went into, or -1. */
export const indexWith = ({ items }: Chat, event: number | undefined): number =>
  event === undefined ? -1 : items.findLastIndex((item) => holds(item, event));

/** The last event of a finding's evidence that the user sees something of. */
export function placeInChat({ conversations, evidence }: ShownFinding, chats: Chat[] = []): Place | undefined {
  const seen = evidence.findLast(({ event }) => chats.some((chat) => indexWith(chat, event) >= 0));
  return seen && { conversation: conversations[0] ?? 0, event: seen.event, isChat: true };
}

export interface Cited {
  finding: ShownFinding;
  event: number;
  /** What the client does with the item, if the finding is of a flaw in it. */
  dropped?: string;
}

/** Each finding that cites any of the items, once. A flaw is in the last event of its evidence; the others lead up to it. */
export function citedOn(items: ChatItem[], citations: Citations, { title, drops }: Chat["client"]): Cited[] {
  const all = [...citations.keys()]
    .filter((event) => items.some((item) => holds(item, event)))
    .flatMap((event) => (citations.get(event) ?? []).map((finding) => ({ finding, event })));
  return distinct(all.map(({ finding }) => finding)).map(({ id }) => {
    const same = all.filter(({ finding }) => finding.id === id);
    const atFault = same.find(({ finding, event }) => finding.evidence.at(-1)?.event === event);
    const { finding, event } = atFault ?? (same[0] as Cited);
    const isFlaw = atFault && Object.hasOwn(drops, finding.subject);
    return { finding, event, dropped: isFlaw ? `${title} ${drops[finding.subject]}.` : undefined };
  });
}
