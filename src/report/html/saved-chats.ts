// The chats of a conversation as the page holds them: without secrets, and without a second copy of the rows' text.
import { mapStrings, stringsIn } from "../../support/json.js";
import { clip, counted } from "../../support/text.js";
import { ONE_MESSAGE } from "./allowance.js";
import type { Chat, ChatItem, SavedChat, SavedItem } from "./viewer/chat/data.js";
import type { Row } from "./viewer/data.js";

/** The chats may take a share of their conversation's allowance, or all of a small one. Then texts are cut short. */
const SHARE = 0.25;
const SMALL = 200_000;
const SHORT = 500;

/** The fields that hold none of the agent's or the user's words. */
const OWN_WORDS = ["type", "tone", "unseen"] as const;

export interface Saving {
  rows: Row[];
  redact(text: string): string;
  isCited(event: number): boolean;
  allowance: number;
}

const eventsOf = ({ event, events }: ChatItem): number[] => [
  event,
  ...events.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, step) => first + step)),
];

function withTexts(item: ChatItem, change: (text: string) => string): ChatItem {
  const changed = mapStrings(item, change, (key) => key) as ChatItem;
  return { ...changed, ...Object.fromEntries(OWN_WORDS.map((key) => [key, item[key]])) };
}

export function savedChats(chats: Chat[], { rows, redact, isCited, allowance }: Saving): SavedChat[] {
  const rowWith = new Map(rows.flatMap(({ events }, index) => events.map(({ event }) => [event, index] as const)));
  let left = Math.max(allowance * SHARE, Math.min(allowance, SMALL));

  const saved = (whole: ChatItem): SavedItem | undefined => {
    const events = eventsOf(whole);
    const own = [...new Set(events.flatMap((event) => rowWith.get(event) ?? []))];
    if (own.length === 0) return undefined;
    const item = withTexts(whole, redact);
    const isInRows = item.text.length > SHORT && item.text === own.map((index) => rows[index]?.text ?? "").join("");
    const rest = isInRows ? { ...item, text: "" } : item;
    const most = left > 0 || events.some(isCited) ? ONE_MESSAGE : SHORT;
    const isCut = stringsIn(rest).some(({ length }) => length > most);
    const kept = isCut ? { ...withTexts(rest, (text) => clip(text, most)), isCut } : rest;
    left -= JSON.stringify(kept).length;
    return isInRows ? { ...kept, textRows: own } : kept;
  };

  return chats
    .filter(({ items }) => items.length > 0)
    .map((chat) => ({ ...chat, session: redact(chat.session), items: withGaps(chat.items, saved) }));
}

/** Each stretch of items whose events are not in the file becomes one notice. */
function withGaps(all: ChatItem[], saved: (item: ChatItem) => SavedItem | undefined): SavedItem[] {
  const items: SavedItem[] = [];
  const moved = new Map<number | undefined, number>();
  let gap = 0;
  for (const [index, whole] of all.entries()) {
    const item = saved(whole);
    if (!item && gap > 0) items.pop();
    gap = item ? 0 : gap + 1;
    if (item) moved.set(index, items.length);
    const title = `${counted(gap, "item")} left out of this file`;
    items.push(item ?? { type: "notice", title, text: "", event: whole.event, events: [] });
  }
  return items.map((item) => ({
    ...item,
    shownIn: moved.get(item.shownIn),
    terminals: item.terminals?.flatMap((index) => (index === null ? [null] : (moved.get(index) ?? []))),
  }));
}
