import { isOutput, isUsers, toolCallAskedAbout } from "../../protocol/accessors.js";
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
  wordsOfCompaction,
  wordsOfEnd,
  wordsOfError,
  wordsOfForm,
  wordsOfMessage,
  wordsOfNotice,
  wordsOfPermission,
} from "./chat-words.js";
import type { Chat, ChatItem } from "./viewer/chat/data.js";

/** An agent may make up sessions, and notices, without end. */
const MOST_UNOPENED = 100;
const MOST_ITEMS = 200_000;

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
  /** The chats whose sessions have been opened. The others are shown to nobody. */
  private readonly opened = new Set<ChatLog>();
  /** By scope, for what is in none of the fold's transcripts: a subagent's history, and what came too early. */
  private readonly spares = new Map<string, Transcript>();
  /** The history that each session last got. */
  private readonly replays = new WeakMap<ObservedSession, Transcript>();
  private readonly rootLogs = new WeakMap<ObservedSession, ChatLog>();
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

  /** The trace is over. A turn that is still open gets an end. */
  finish(): void {
    for (const [request, { log }] of this.prompts) {
      const words = request.timeout ? wordsOfEnd(request) : { title: "The trace ends before the turn does" };
      log.put(undefined, (request.timeout ?? request).at.event, { type: "end", events: endsOf(request), ...words });
    }
    this.prompts.clear();
  }

  private requested(request: ClientRequest): void {
    const { method, session, turn, params, connection } = request;
    if (!session) return;
    if (isRestore(method)) this.note(session, undefined, { title: "The client opens the session again" });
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
    const events = endsOf(request, this.state.eventNumber);
    if (this.prompts.delete(request)) this.note(session, undefined, { type: "end", events, ...wordsOfEnd(request) });
    else if (error && isRestore(method)) this.note(session, undefined, wordsOfError(error));
  }

  private updated(update: Update): void {
    const { session, kind, body, replay } = update;
    if (!session) this.cameEarly(update);
    else {
      const writer = this.writerOf(session, replay);
      const item = this.itemOf(update, session, writer);
      if (item) this.show(writer, item, body);
      else this.beside(session, kind, body, replay);
    }
  }

  /** The fold keeps history apart from what is live, and none of a subagent. To the user they are one. */
  private itemOf({ kind, body, replay, restore }: Update, session: ObservedSession, writer: Writer) {
    const { item } = this.state.owner;
    if (replay && session.child) this.replays.set(session, this.spareFor(writer));
    else if (restore && replay) this.replays.set(session, restore.replay);
    if (replay) return session.child ? this.spareFor(writer).update(kind, body) : item;
    const history = this.replays.get(session);
    const isOfHistory =
      kind !== "tool_call" &&
      writer.log.indexOf(item) === undefined &&
      history?.itemWith(body.toolCallId ? "tool_call" : "terminal", asString(body.toolCallId ?? body.terminalId));
    return isOfHistory ? history?.update(kind, body) : item;
  }

  private spareFor({ scope }: Writer): Transcript {
    const spare = this.spares.get(scope) ?? new TranscriptFold(this.state.room, this.state.conversation.connection);
    this.spares.set(scope, spare);
    return spare;
  }

  private cameEarly({ sessionId, kind, body }: Update): void {
    const key = this.keyOf(sessionId);
    if (!this.logs.has(key) && this.logs.size - this.opened.size >= MOST_UNOPENED) return;
    const writer = this.writerFor(this.logOf(sessionId), key, {});
    const item = this.spareFor(writer).update(kind, body);
    if (item) this.show(writer, item, body);
  }

  private show(writer: Writer, item: TranscriptItem, body: JsonObject, more?: Fields): void {
    const { type, id, text, title, kind, status, entries, details = {} } = item;
    const { attachments, locations, input, rawOutput, diffs, isCut, exit } = details;
    if (type === "terminal") {
      const index = writer.put(item, { type, text, title, isCut, status: exit ?? "running" });
      this.terminals.updated(writer, id, index);
    } else if (type === "tool_call") {
      if (diffs && !this.compared.has(diffs)) this.compared.set(diffs, diffsOf(diffs));
      const shown = { title, kind, status, attachments, locations, input, rawOutput };
      const index = writer.put(item, {
        type,
        text,
        isCut,
        diffs: diffs && this.compared.get(diffs),
        ...shown,
        ...more,
      });
      this.terminals.called(writer, index, details.terminalIds ?? [], body);
    } else writer.put(item, { type, text, isCut, attachments, entries, status });
  }

  /** An update that went into no item of the transcript. */
  private beside(session: ObservedSession, kind: string, body: JsonObject, replay: boolean): void {
    const { log, scope } = this.writerOf(session, replay);
    const note = (key: string | undefined, fields: (old?: ChatItem) => Fields): void => {
      const scoped = key && `${key} ${scope}`;
      this.note(session, scoped, fields(log.itemOf(scoped)), replay);
    };
    if (kind === "notice") note(undefined, () => wordsOfNotice(body));
    else if (kind === "compaction_update") note(`compaction ${show(body.compactionId)}`, () => wordsOfCompaction(body));
    else if (kind === "session_message" || kind === "session_message_chunk")
      note(`message ${show(body.messageId)}`, (old) => wordsOfMessage(body, session.id, old));
    else if (kind === "subagent_update") {
      const child = this.state.conversation.connection.sessions.get(asString(body.sessionId));
      if (child?.child?.parent !== session) return;
      const title = clip(asString(body.title), 100) || (this.names.get(child) ?? clip(child.id, 13));
      this.names.set(child, title);
      const described = body.description === undefined ? {} : { text: wordsOf(body.description) };
      note(`subagent ${child.id}`, () => ({ type: "subagent", title, status: workOf(child), ...described }));
    } else if (kind === "tool_call_update" && !session.transcript.isCut("tool_call")) {
      const unseen = "No such tool call was announced, so there is nothing to update.";
      note(`stray ${show(body.toolCallId)}`, () => ({ title: `An update of ${show(body.toolCallId)}`, unseen }));
    } else if (isOutput(kind) || isUsers(kind)) note(kind, () => ({ title: "Only in the lanes:", status: kind }));
  }

  private entered({ session, isMirror }: StateEvent): void {
    // In v1 the state comes in a subagent_update.
    if (!session.child || isMirror || this.state.conversation.connection.version === 1) return;
    const writer = this.writerOf(session.child.parent);
    const key = `subagent ${session.id} ${writer.scope}`;
    if (writer.log.itemOf(key)) writer.put(key, { status: workOf(session) });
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
      // The request belongs to the question, and not to the call that it fills in.
      if (call && about) this.show(writer, call, about, { events: writer.log.itemOf(call)?.events ?? [] });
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
  private note(session: ObservedSession, key: unknown, fields: Fields, replay = false): void {
    const writer = this.writerOf(session, replay);
    const isNew = writer.log.indexOf(key) === undefined;
    if (isNew && fields.type === undefined && writer.log.chat.items.length >= MOST_ITEMS) return;
    if (isNew) (replay ? this.replays.get(session) : session.transcript)?.interrupt();
    writer.put(key, fields);
  }

  private writerOf(session: ObservedSession, replay = false): Writer {
    const root = session.child?.root ?? session;
    const log = this.rootLogs.get(root) ?? this.logOf(root.id);
    if (!this.opened.has(log)) this.chats.push(log.chat);
    this.opened.add(log);
    this.rootLogs.set(root, log);
    const scope = `${log.chat.process} ${session.id} ${replay ? root.restore?.request.at.event : "live"}`;
    return this.writerFor(log, scope, { by: this.names.get(session), isReplay: replay || undefined });
  }

  /** `origin` goes into each new item. */
  private writerFor(log: ChatLog, scope: string, origin: Fields): Writer {
    const put: Writer["put"] = (key, fields) =>
      log.put(key, this.state.eventNumber, log.indexOf(key) === undefined ? { ...origin, ...fields } : fields);
    return { log, scope, put };
  }

  private logOf(session: string): ChatLog {
    const { title, drops } = this.state.conversation.connection.client;
    const chat = {
      session: clip(session),
      process: this.state.event.process ?? 1,
      client: { title, drops },
      items: [],
    };
    const log = this.logs.get(this.keyOf(session)) ?? new ChatLog(chat, this.isCited);
    this.logs.set(this.keyOf(session), log);
    return log;
  }

  private keyOf(session: string): string {
    return `${this.state.event.process ?? 1} ${clip(session)}`;
  }
}

/** A finding cites a turn's end, or the deadline that ran out before it. */
const endsOf = ({ timeout }: ClientRequest, last?: number): ChatItem["events"] =>
  [...new Set([timeout?.at.event, last])].flatMap((event) => (event === undefined ? [] : [[event, event]]));

const workOf = ({ work }: ObservedSession): string | undefined => work?.stopReason ?? work?.state;
