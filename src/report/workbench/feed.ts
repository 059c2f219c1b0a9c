// Works out what one open page has not been sent yet.
import type { ChatItem } from "../html/viewer/chat/data.js";
import type { ItemChange, News, Parts } from "../html/viewer/workbench/data.js";
import type { LiveView } from "./live-view.js";

const STDERR_AT_ONCE = 2000;

export type Shown = Pick<Parts, "bench" | "scenarios" | "talk"> & { view: LiveView };

export class Feed {
  private view: LiveView | undefined;
  private parts = new Map<string, { value: unknown; json: string }>();
  private rows = new Map<number, string>();
  private items: ChatItem[][] = [];
  private stderr = 0;

  /** Nothing if there is no news. */
  next({ view, ...shown }: Shown): News | undefined {
    const isFresh = view !== this.view;
    if (isFresh) Object.assign(this, { view, parts: new Map(), rows: new Map(), items: [], stderr: 0 });
    const lists = { rows: this.rowsOf(view), items: this.itemsOf(view), stderr: this.stderrOf(view) };
    const chats = view.chats.chats.map(({ items: _, ...chat }) => chat);
    const parts: Parts = { ...shown, judged: view.judged, lanes: view.lanes, span: view.span, chats };
    const news = [
      ...Object.entries(parts).filter(([name, value]) => this.hasChanged(name, value)),
      ...Object.entries(lists).filter(([, list]) => list.length > 0),
    ];
    return news.length > 0 ? { ...Object.fromEntries(news), isFresh } : undefined;
  }

  private hasChanged(name: string, value: unknown): boolean {
    const sent = this.parts.get(name);
    if (sent?.value === value) return false;
    const json = JSON.stringify(value);
    this.parts.set(name, { value, json });
    return json !== sent?.json;
  }

  private rowsOf(view: LiveView): NonNullable<News["rows"]> {
    const { from, rows } = view.rowsFrom();
    const sent = this.rows;
    this.rows = new Map(rows.map((row, offset) => [from + offset, JSON.stringify(row)]));
    return rows.flatMap((row, offset) =>
      sent.get(from + offset) === this.rows.get(from + offset) ? [] : [[from + offset, row]],
    );
  }

  /** An item that has changed is another object. */
  private itemsOf(view: LiveView): ItemChange[] {
    const changes: ItemChange[] = [];
    for (const [chat, { items }] of view.chats.chats.entries()) {
      this.items[chat] ??= [];
      const sent = this.items[chat];
      for (let index = 0; index < items.length; index++) {
        const [old, item] = [sent[index], items[index] as ChatItem];
        if (old === item) continue;
        sent[index] = item;
        const hasGrown = old !== undefined && item.text.startsWith(old.text);
        changes.push({
          chat,
          index,
          hasGrown,
          item: hasGrown ? { ...item, text: item.text.slice(old.text.length) } : item,
        });
      }
    }
    return changes;
  }

  private stderrOf({ stderr }: LiveView): NonNullable<News["stderr"]> {
    const lines = stderr.slice(Math.max(this.stderr, stderr.length - STDERR_AT_ONCE));
    this.stderr = stderr.length;
    return lines;
  }
}
