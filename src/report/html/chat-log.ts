import type { Chat, ChatItem } from "./viewer/chat/data.js";

/** Two streams that take turns make a run of each event, and a live page is sent an item at each change. */
const RUNS_KEPT = 100;

export type Fields = Partial<ChatItem>;

/** The items of one chat. An item is replaced, never changed, so a reader knows a change by identity. */
export class ChatLog {
  private readonly indexes = new Map<unknown, number>();

  constructor(
    readonly chat: Chat,
    private readonly isCited: (event: number) => boolean,
  ) {}

  indexOf(key: unknown): number | undefined {
    return this.indexes.get(key);
  }

  itemOf(key: unknown): ChatItem | undefined {
    return this.chat.items[this.indexes.get(key) ?? -1];
  }

  /** Adds an item, or changes the one that has the key. Returns its index. */
  put(key: unknown, event: number, fields: Fields): number {
    const { items } = this.chat;
    const index = this.indexes.get(key) ?? items.length;
    if (key !== undefined) this.indexes.set(key, index);
    const old = items[index] ?? { type: "notice", text: "", event, events: [] };
    items[index] = { ...old, events: this.extended(old.events, event), ...fields };
    return index;
  }

  /** Changes an item because of an event that is no part of it. */
  amend(index: number, fields: Fields): void {
    this.chat.items[index] = { ...(this.chat.items[index] as ChatItem), ...fields };
  }

  /** From now on a second key names the item too. */
  alias(key: unknown, index: number): void {
    this.indexes.set(key, index);
  }

  private extended(runs: ChatItem["events"], event: number): ChatItem["events"] {
    const [first, last] = runs.at(-1) ?? [event, -1];
    if (event <= last) return runs;
    if (event === last + 1) return runs.with(-1, [first, event]);
    const mayGo = runs.length >= RUNS_KEPT && first === last && !this.isCited(last);
    return mayGo ? runs.with(-1, [event, event]) : [...runs, [event, event]];
  }
}
