import { turnOrTaskOf } from "../../session/tasks.js";
import type { Conversation, Task, Turn } from "../../session/types.js";
import { Numbering } from "../../support/lists.js";
import { clip } from "../../support/text.js";
import { REDACTED } from "../../trace/events.js";
import type { MessageOutline } from "../../trace/outline.js";
import { keeping } from "./allowance.js";
import { ChatFold } from "./chat.js";
import { endingOf } from "./row-words.js";
import { type OwnedRow, RowFold } from "./rows.js";
import { savedChats } from "./saved-chats.js";
import type { EventLog, EventSpool } from "./spool.js";
import type { EventRows, Row, ShownTurn } from "./viewer/data.js";

/** What the page must have of a conversation, and how much more it may. */
export interface Wanted {
  /** The fields at fault in each event that a finding cites. */
  cited: Map<number, string[]>;
  /** The events that the overview leads to, which are always kept. */
  linked: number[];
  allowance: number;
}

export const NO_TRANSCRIPT: EventRows = {
  sessions: [],
  turns: [],
  rows: [],
  processes: 0,
  messages: [],
  toolLists: [],
  chats: [],
};

/** Numbers the sessions and the turns that rows belong to, as they first come. */
export class RowNumbering {
  private readonly sessions = new Numbering<string>();
  private readonly turns = new Numbering<Turn | Task>();

  rowOf({ owner, ...row }: OwnedRow): Row {
    const part = turnOrTaskOf(owner);
    const session = owner.session === undefined ? undefined : this.sessions.of(owner.session);
    return { ...row, session, turn: part && this.turns.of(part) };
  }

  listsIn(conversation: Conversation): Pick<EventRows, "sessions" | "turns" | "processes"> {
    const { sessions, turns } = this;
    const numbers = new Map(conversation.turns.map((turn, index) => [turn, index + 1]));
    const parents = sessions.items.map((id) => parentOf(id, conversation)).map((id) => id && sessions.of(id));
    return {
      sessions: sessions.items.map((id, index) => ({
        id: clip(id),
        parent: parents[index] === "" ? undefined : parents[index],
      })),
      turns: turns.items.map((turn) => shownTurn(turn, numbers)),
      processes: conversation.connections.length,
    };
  }
}

export function transcriptOf(spool: EventSpool, log: EventLog, { cited, linked, allowance }: Wanted): EventRows {
  const fold = new RowFold(log.header, cited);
  const isCited = (event: number): boolean => cited.has(event);
  const chatFold = new ChatFold(fold.state, isCited);
  const isKept = keeping(log.weight, allowance, linked);
  for (const { number, event, weight } of spool.read(log)) fold.push(number, event, isKept(number, weight));
  fold.finish();
  chatFold.finish();
  // A secret that was streamed in pieces is whole again here.
  const redact = (text: string): string => withSingleMarkers(log.redactor.text(text));

  const numbering = new RowNumbering();
  const rows = fold.rows.map((row) => ({ ...numbering.rowOf(row), text: row.text && redact(row.text) }));
  const { conversation, outlines, leftOut } = fold;
  const why = log.lost > 0 ? `because ${spool.trouble}` : "to keep this file small";
  return {
    ...numbering.listsIn(conversation),
    rows,
    leftOut: leftOut > 0 ? { events: leftOut, why } : undefined,
    messages: outlines.messages.items.map(withoutSystemPrompt),
    toolLists: outlines.toolLists.items,
    chats: savedChats(chatFold.chats, { rows, redact, isCited, allowance }),
  };
}

/** A secret that came in several chunks has a marker in each. */
const withSingleMarkers = (text: string): string =>
  text
    .split(REDACTED)
    .filter((part, index, all) => part !== "" || index === 0 || index === all.length - 1)
    .join(REDACTED);

/** A stored trace may hold the start of one. */
const withoutSystemPrompt = (message: MessageOutline): MessageOutline =>
  message.role === "system" ? { ...message, parts: message.parts.map(({ head: _, ...shape }) => shape) } : message;

const parentOf = (id: string, { connections }: Conversation): string | undefined =>
  connections.flatMap(({ sessions }) => sessions.get(id)?.child?.parent.id ?? [])[0];

function shownTurn(part: Turn | Task, numbers: Map<Turn | undefined, number>): ShownTurn {
  const { prompt, at, endedAt } = part;
  const shown = { prompt: clip(prompt, 80), durationMs: endedAt && endedAt.t - at.t };
  if ("request" in part) return { ...shown, number: numbers.get(part) ?? 0, ending: endingOf(part) };
  const ending = part.stopReason ?? (endedAt ? "no stop reason" : "no end seen");
  return { ...shown, number: numbers.get(part.turn) ?? 0, ending, isTask: true };
}
