import { commandsIn, currentModeIn } from "../../protocol/accessors.js";
import { endsSession, isRestore, SETTING_METHODS } from "../../protocol/methods.js";
import { type JsonObject, objectsAt, stringAt } from "../../support/json.js";
import type { WireEvent } from "../../trace/events.js";
import type { FoldState } from "../fold-state.js";
import { TranscriptFold } from "../transcript.js";
import { modelBehaved } from "../turn-facts.js";
import type { TurnFold } from "../turns.js";
import type { AgentProcess, ClientRequest, ObservedSession, SessionState, Transcript, Turn } from "../types.js";
import type { KnownSessions } from "./known-sessions.js";
import type { ReplyBody } from "./version-fold.js";

export function newSession(id: string, cwd: string | undefined, transcript: Transcript): ObservedSession {
  return {
    id,
    cwd,
    transcript,
    closed: false,
    openTurns: [],
    toolCalls: new Map(),
    terminals: new Map(),
    settings: {},
  };
}

/** A request that must be refused for what it holds changes nothing. */
const REFUSED_OUTRIGHT = ["child-session", "unknown-method", "unadvertised-content", "relative-path"];

/** Follows the client's requests through sessions. A turn begins with its prompt. */
export class SessionFold {
  constructor(
    private readonly state: FoldState,
    private readonly connection: AgentProcess,
    private readonly turns: TurnFold,
    private readonly known: KnownSessions,
  ) {}

  /** Finds the session that a request names. */
  locate(request: ClientRequest): void {
    const { connection } = this;
    const id = stringAt(request.params, "sessionId");
    if (id === undefined) return;
    // A trace that starts after `initialize` may use sessions whose opening it does not show.
    if (connection.offered === undefined && !connection.sessions.has(id)) this.open(id, undefined);
    request.sessionState = this.known.stateOf(id, connection);
    if (request.sessionState === "active") request.session = connection.sessions.get(id);
  }

  requested(request: ClientRequest): void {
    const { turns } = this;
    const { method, params, at, mistake = "" } = request;
    const id = stringAt(params, "sessionId");
    if (objectsAt(params, "mcpServers").length > 0) request.connection.hasMcpServers = true;
    request.during = request.session?.openTurns[0] ?? turns.running.values().next().value;
    turns.sent({ method, at, request: method === "session/prompt" ? undefined : request }, request.session);
    if (!request.wellFormed || id === undefined || REFUSED_OUTRIGHT.includes(mistake)) return;
    if (isRestore(method)) this.beginRestore(request, id);
    if (!request.session) return;
    // The agent may have taken up an invented session, which makes the probe no turn of a real one.
    if (method === "session/prompt" && mistake !== "unknown-session")
      request.turn = this.beginTurn(request, request.session);
    if (SETTING_METHODS.includes(method)) request.session.lastChange = request;
    if (endsSession(method)) {
      request.session.stoppedAt = at;
      turns.disturb(request.session.openTurns, "close");
    }
  }

  settled(request: ClientRequest, outcome: ReplyBody | undefined): void {
    const { method, params, result, session, turn, sessionState } = request;
    if (turn) this.endTurn(turn, request, outcome);
    if (isRestore(method) && session && !result) this.undoOpen(session, sessionState);
    if (!result || sessionState === "child") return;
    const newId = stringAt(result, "sessionId");
    if (newId !== undefined && method !== "session/prompt") request.session = this.open(newId, stringAt(params, "cwd"));
    if (request.session && (newId !== undefined || isRestore(method))) {
      request.session.openedAt ??= request.at;
      this.state.conversation.sessionsOpened++;
    }
    for (const listed of method === "session/list" ? objectsAt(result, "sessions") : [])
      this.known.add(stringAt(listed, "sessionId") ?? "");
    if (session && SETTING_METHODS.includes(method)) session.badChoiceAt = request.mistake && request.at;
    if (session && method === "session/close") session.closed = true;
    for (const other of session && endsSession(method) ? this.connection.sessions.values() : [])
      if (other.child?.root === session) other.closed = true;
    const id = stringAt(params, "sessionId");
    if (method === "session/delete" && id !== undefined && sessionState !== "unknown")
      Object.assign(this.open(id, undefined), { closed: true, deleted: true });
    for (const key of ["configOptions", "modes"]) {
      if (request.session && result[key]) request.session.settings[key] = result[key];
    }
    if (request.session) request.session.commands = commandsIn(result) ?? request.session.commands;
    const mode = method === "session/set_mode" ? stringAt(params, "modeId") : currentModeIn(result);
    if (request.session && mode !== undefined) request.session.mode = mode;
  }

  cancel(params: JsonObject, event: WireEvent): ObservedSession | undefined {
    const session = this.connection.sessions.get(stringAt(params, "sessionId") ?? "");
    if (!session) return undefined;
    session.stoppedAt = this.state.here();
    this.turns.cancel(session, event);
    this.state.signal("cancel", session);
    return session;
  }

  private open(id: string, cwd: string | undefined): ObservedSession {
    const session = this.connection.sessions.get(id) ?? newSession(id, cwd, this.newTranscript());
    Object.assign(session, { closed: false, deleted: undefined });
    session.commands ??= this.known.earlyCommands.get(id);
    this.connection.sessions.set(id, session);
    this.known.add(id);
    this.state.track();
    return session;
  }

  /** A session is opened for its restore, so that the replay has a place. One that failed leaves it as it was. */
  private undoOpen(session: ObservedSession, before: SessionState | undefined): void {
    if (before === "closed" || before === "deleted")
      Object.assign(session, { closed: true, deleted: before === "deleted" });
    else if (before !== "active") this.connection.sessions.delete(session.id);
    if (before === "unknown") this.known.forget(session.id);
  }

  private beginRestore(request: ClientRequest, id: string): void {
    request.session = this.open(id, stringAt(request.params, "cwd"));
    request.session.transcript = this.known.lastTurns.get(id)?.session.transcript ?? request.session.transcript;
    request.session.restore = {
      request,
      history: this.known.historyOf(id),
      replay: this.newTranscript(),
      lateReplay: this.newTranscript(),
      garbledBy: [],
    };
    this.state.conversation.restores.push(request.session.restore);
  }

  private newTranscript(): Transcript {
    return new TranscriptFold(this.state.room, this.connection);
  }

  private beginTurn(request: ClientRequest, session: ObservedSession): Turn {
    const turn = this.turns.begin(request, session, this.known.lastTurns.get(session.id));
    if (session.restore?.request.ending) session.restore = undefined;
    this.known.lastTurns.set(session.id, turn);
    return turn;
  }

  private endTurn(turn: Turn, request: ClientRequest, outcome: ReplyBody | undefined): void {
    this.turns.end(turn, outcome?.stopReason);
    // A turn is kept until the trace ends, and its prompt may have been huge.
    if (request.result && !this.state.room.take(request.length)) request.params = { sessionId: turn.session.id };
    if (outcome?.isRepeat) {
      this.turns.forget(turn);
      this.known.lastTurns.set(turn.session.id, turn.earlier);
      request.turn = undefined;
      return;
    }
    // An agent need not store what was stopped or went wrong, whatever it called the end of it.
    if (turn.stopReason === "end_turn" && !turn.cancel && modelBehaved(turn)) this.known.remember(turn);
  }
}
