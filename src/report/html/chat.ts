import { isOutput, isUsers, textIn, toolCallAskedAbout } from "../../protocol/accessors.js";
import { isRestore } from "../../protocol/methods.js";
import type { FoldState } from "../../session/fold-state.js";
import type { AgentMessage, AgentRequest, ClientAnswer, StateEvent, Update } from "../../session/signals.js";
import { TranscriptFold } from "../../session/transcript.js";
import type { AgentProcess, ClientRequest, ObservedSession, Transcript, TranscriptItem } from "../../session/types.js";
import { asString, dig, type JsonObject, stringAt } from "../../support/json.js";
import { clip, show } from "../../support/text.js";
import { ChatLog, type Fields } from "./chat-log.js";
import { ChatTerminals, type Writer } from "./chat-terminals.js";
import {
  diffsOf,
  wordsOf,
  wordsOfAnswer,
  wordsOfEnd,
  wordsOfError,
  wordsOfForm,
  wordsOfPermission,
} from "./chat-words.js";
import type { Chat, ChatItem } from "./viewer/chat/data.js";

/** An agent may make up sessions, and notices, without end. */
const MOST_UNOPENED = 100;
const MOST_ITEMS = 200_000;

export interface ChatChange {
  chat: number;
  index: number;
  item: ChatItem;
}

/** A request of the agent's that the client has not answered. */
interface Asked {
  connection: AgentProcess;
  id: string;
  take(answer: ClientAnswer): void;
  close?(why: string): void;
}

/**
 * Lays out the sessions' transcripts as chats, with the questions, the notices and the ends of turns between their
 * items. Make it before the fold's first event. `isCited` names events that must stay traceable to their items.
 */
export class ChatFold {
  readonly chats: Chat[] = [];
  private readonly logs = new Map<string, ChatLog>();
  /** The index of each chat whose session has been opened. The others are shown to nobody. */
  private readonly opened = new Map<ChatLog, number>();
  private readonly changed = new Set<ChatLog>();
  /** What came for a session before it was open, which no other transcript has. */
  private readonly early = new Map<ChatLog, Transcript>();
  private readonly writers = new WeakMap<ObservedSession, Writer>();
  private readonly names = new WeakMap<ObservedSession, string>();
  private readonly compared = new WeakMap<object, ChatItem["diffs"]>();
  /** By the number of the request's event. */
  private readonly asked = new Map<number, Asked>();
  private readonly prompts = new Map<ClientRequest, Writer>();
  private readonly terminals: ChatTerminals;

  constructor(
    private readonly state: FoldState,
    private readonly isCited: (event: number) => boolean = () => false,
  ) {
    state.room.isViewed = true;
    this.terminals = new ChatTerminals(state);
    state.subscribe({
      request: (request) => this.requested(request),
      settled: (request) => this.settled(request),
      update: (update) => this.updated(update),
      state: (event) => this.entered(event),
      agentRequest: (request) => this.ask(request),
      answer: (answer) => this.answered(answer),
      message: (message) => this.withdraw(message),
      cancel: (session) => this.note(session, undefined, { title: "The user pressed Stop" }),
      observation: ({ event }) => event === "exit" && this.close(() => true, "the agent exited"),
    });
  }

  /** The items that are new or changed since the last call, in order within each chat. */
  takeChanged(): ChatChange[] {
    const logs = [...this.changed];
    this.changed.clear();
    return logs.flatMap((log) => {
      const chat = this.opened.get(log);
      if (chat === undefined) return [];
      const indexes = [...log.changed].sort((a, b) => a - b);
      log.changed.clear();
      return indexes.map((index) => ({ chat, index, item: log.chat.items[index] as ChatItem }));
    });
  }

  /** The trace is over. A turn that is still open gets an end. */
  finish(): void {
    for (const [request, { log }] of this.prompts) {
      const words = request.timeout ? wordsOfEnd(request) : { title: "The trace ends before the turn does" };
      log.put(undefined, (request.timeout ?? request).at.event, { type: "end", ...words });
    }
    this.prompts.clear();
  }

  private requested(request: ClientRequest): void {
    const { method, session, turn, params, connection } = request;
    if (!session) return;
    if (isRestore(method) && this.writerOf(session).log.chat.items.length > 0)
      this.note(session, undefined, { title: "The session was opened again" });
    if (method !== "session/prompt" || (!turn && connection.version === 2)) return;
    const writer = this.writerOf(session);
    this.prompts.set(request, writer);
    if (connection.version === 2) return;
    // A prompt that must be refused begins no turn, and is in no transcript.
    const transcript = turn ? session.transcript : new TranscriptFold(this.state.room, connection);
    if (!turn) transcript.prompted(params.prompt);
    const item = transcript.items.at(-1);
    if (item?.at.event === request.at.event) this.show(writer, item, {});
  }

  private settled(request: ClientRequest): void {
    const { method, session, error } = request;
    if (!session) return;
    // A session has its chat from the moment that it is open.
    this.writerOf(session);
    if (this.prompts.delete(request)) this.note(session, undefined, { type: "end", ...wordsOfEnd(request) });
    else if (error && isRestore(method)) this.note(session, undefined, wordsOfError(error));
  }

  private updated(update: Update): void {
    const { session, kind, body, replay } = update;
    const { item } = this.state.owner;
    if (!session) this.cameEarly(update);
    else if (item) this.show(this.writerOf(session), item, body, { isReplay: replay || undefined });
    else this.beside(session, kind, body, { isReplay: replay || undefined });
  }

  private cameEarly({ sessionId, kind, body }: Update): void {
    const key = this.keyOf(sessionId);
    if (!this.logs.has(key) && this.logs.size - this.opened.size >= MOST_UNOPENED) return;
    const writer = this.writerFor(this.logOf(sessionId), sessionId);
    const transcript =
      this.early.get(writer.log) ?? new TranscriptFold(this.state.room, this.state.conversation.connection);
    this.early.set(writer.log, transcript);
    const item = transcript.update(kind, body);
    if (item) this.show(writer, item, body);
  }

  private show(writer: Writer, item: TranscriptItem, body: JsonObject, more?: Fields): void {
    const { type, id, text, title, kind, status, entries, details = {} } = item;
    const { attachments, locations, input, rawOutput, diffs, isCut, exit } = details;
    if (type === "terminal") {
      const index = writer.put(item, { type, text, title, isCut, status: exit ?? "running", ...more });
      this.terminals.updated(writer, id, index);
    } else if (type === "tool_call") {
      if (diffs && !this.compared.has(diffs)) this.compared.set(diffs, diffsOf(diffs));
      const shown = {
        title,
        kind,
        status,
        attachments,
        locations,
        input,
        rawOutput,
        diffs: diffs && this.compared.get(diffs),
      };
      const index = writer.put(item, { type, text, isCut, ...shown, ...more });
      this.terminals.called(writer, index, details.terminalIds ?? [], body);
    } else writer.put(item, { type, text, isCut, attachments, entries, status, ...more });
  }

  /** An update that went into no item of the transcript. */
  private beside(session: ObservedSession, kind: string, body: JsonObject, more: Fields): void {
    const note = (key: string | undefined, fields: Fields): void =>
      this.note(session, key && `${key} ${session.id}`, { ...fields, ...more });
    const grown = (key: string): string => {
      const old = this.writerOf(session).log.itemOf(`${key} ${session.id}`)?.text ?? "";
      return wordsOf(kind.endsWith("_chunk") ? old + (textIn(body) ?? "") : (textIn(body) ?? old));
    };
    if (kind === "notice") {
      const tone = body.severity === "warning" || body.severity === "error" ? body.severity : undefined;
      note(undefined, { title: wordsOf(body.title), text: wordsOf(body.description), tone });
    } else if (kind === "compaction_update") {
      const status = clip(asString(body.status), 40);
      note(`compaction ${show(body.compactionId)}`, {
        title: "Shortening the history",
        status,
        text: wordsOf(body.error),
      });
    } else if (kind === "session_message" || kind === "session_message_chunk") {
      const key = `message ${show(body.messageId)}`;
      note(key, { title: "A message between agents", text: grown(key) });
    } else if (kind === "subagent_update") this.delegated(session, body, more);
    else if (isOutput(kind) || isUsers(kind)) {
      const isStray = kind === "tool_call_update" && !session.transcript.isCut("tool_call");
      const unseen = isStray ? "No such tool call was announced, so there is nothing to update." : undefined;
      const title = isStray ? `An update of ${show(body.toolCallId)}` : `A ${clip(kind, 60)} that is not shown here`;
      note(`stray ${title}`, { title, unseen });
    }
  }

  private delegated(parent: ObservedSession, body: JsonObject, more: Fields): void {
    const child = this.state.conversation.connection.sessions.get(asString(body.sessionId));
    if (child?.child?.parent !== parent) return;
    const title = clip(asString(body.title), 100) || (this.names.get(child) ?? clip(child.id, 100));
    this.names.set(child, title);
    const old = this.writerOf(parent).log.itemOf(child);
    const text = body.description === undefined ? old?.text : wordsOf(body.description);
    this.note(parent, child, { type: "subagent", title, text: text ?? "", status: workOf(child), ...more });
  }

  private entered({ session, isMirror }: StateEvent): void {
    const writer = session.child && !isMirror ? this.writerOf(session.child.parent) : undefined;
    if (writer?.log.itemOf(session)) writer.put(session, { status: workOf(session) });
  }

  private ask(request: AgentRequest): void {
    const { method, params, permission } = request;
    const { connection, turns } = this.state.conversation;
    // A form need name no session.
    const latest = params.sessionId == null && turns.at(-1)?.connection === connection ? turns.at(-1) : undefined;
    const session = connection.sessions.get(asString(params.sessionId)) ?? latest?.session;
    if (!session) return;
    const [writer, event, id] = [this.writerOf(session), this.state.eventNumber, show(request.id)];
    if (method.startsWith("terminal/")) {
      const take = this.terminals.requested(writer, request);
      if (take) this.asked.set(event, { connection, id, take });
      return;
    }
    if (method === "elicitation/create")
      this.note(session, event, { type: "form", isOpen: true, ...wordsOfForm(params) });
    else if (method === "session/request_permission") {
      const about = toolCallAskedAbout(params);
      const call = session.transcript.itemWith("tool_call", stringAt(about ?? params.subject, "toolCallId") ?? "");
      if (call && about) this.show(writer, call, about);
      const words = wordsOfPermission(params, call?.title, connection.client);
      this.note(session, event, { type: "permission", isOpen: true, ...words });
    } else return;
    const shown = (): ChatItem | undefined => writer.log.itemOf(event);
    if (!shown()) return;
    const end = (words: Fields): unknown => shown()?.isOpen && writer.put(event, { ...words, isOpen: undefined });
    this.asked.set(event, {
      connection,
      id,
      take: (answer) => end(wordsOfAnswer(shown() as ChatItem, answer, permission?.answer)),
      close: (answer) => end({ answer }),
    });
  }

  private answered(answer: ClientAnswer): void {
    this.asked.get(answer.askedAt.event)?.take(answer);
    this.asked.delete(answer.askedAt.event);
  }

  private withdraw({ method, body }: AgentMessage): void {
    if (method === "$/cancel_request")
      this.close(({ id }) => id === show(dig(body, "requestId")), "taken back by the agent");
  }

  private close(isMeant: (asked: Asked) => boolean, why: string): void {
    for (const asked of this.asked.values())
      if (asked.connection === this.state.conversation.connection && isMeant(asked)) asked.close?.(why);
  }

  /** Shows something that is no item of the transcript. */
  private note(session: ObservedSession, key: unknown, fields: Fields): void {
    const writer = this.writerOf(session);
    const isNew = writer.log.indexOf(key) === undefined;
    if (isNew && fields.type === undefined && writer.log.chat.items.length >= MOST_ITEMS) return;
    if (isNew) session.transcript.interrupt();
    writer.put(key, fields);
  }

  private writerOf(session: ObservedSession): Writer {
    const known = this.writers.get(session);
    if (known) return known;
    const log = this.logOf((session.child?.root ?? session).id);
    if (!this.opened.has(log)) this.opened.set(log, this.chats.push(log.chat) - 1);
    this.changed.add(log);
    const writer = this.writerFor(log, session.id, () => this.names.get(session));
    this.writers.set(session, writer);
    return writer;
  }

  private writerFor(log: ChatLog, session: string, name?: () => string | undefined): Writer {
    return { log, session, put: (key, fields) => log.put(key, this.state.eventNumber, { by: name?.(), ...fields }) };
  }

  private logOf(session: string): ChatLog {
    const { title, drops } = this.state.conversation.connection.client;
    const chat = {
      session: clip(session),
      process: this.state.event.process ?? 1,
      client: { title, drops },
      items: [],
    };
    const log = this.logs.get(this.keyOf(session)) ?? new ChatLog(chat, this.isCited, (one) => this.changed.add(one));
    this.logs.set(this.keyOf(session), log);
    return log;
  }

  private keyOf(session: string): string {
    return `${this.state.event.process ?? 1} ${clip(session)}`;
  }
}

const workOf = ({ work }: ObservedSession): string | undefined => work?.stopReason ?? work?.state;
