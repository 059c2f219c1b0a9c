import { type JsonObject, objectsAt, stringAt } from "../../support/json.js";
import { clip } from "../../support/text.js";
import type { FoldState } from "../fold-state.js";
import type { Cancel, Connection, Request, Session, Turn } from "../types.js";

/** A cancel this soon after its prompt left the client with it. */
const IMMEDIATE_MS = 5;

/** Follows the client's requests and their endings through sessions and turns. */
export class SessionFold {
  /** The model's script for each session's next prompt. */
  readonly nextScripts = new Map<string, { holds: boolean; claim(turn: Turn): void }>();
  private readonly running = new Set<Turn>();

  constructor(
    private readonly state: FoldState,
    private readonly connection: Connection,
  ) {}

  requested(request: Request): void {
    const { method, params } = request;
    const id = stringAt(params, "sessionId");
    const known = id === undefined ? undefined : this.connection.sessions.get(id);
    if (known && !known.closed) request.session = known;
    // A trace that starts after `initialize` may use sessions whose opening it does not show.
    else if (id !== undefined && this.connection.offered === undefined) request.session = this.open(id, undefined);
    for (const turn of this.running) {
      if (turn.alongside.size < 20) turn.alongside.add(turn.session === request.session ? method : `other ${method}`);
    }
    if (!request.wellFormed || id === undefined) return;
    if (method === "session/load" || method === "session/resume") this.beginRestore(request, id);
    if (!request.session) return;
    if (method === "session/prompt") request.turn = this.beginTurn(request, request.session);
    if (method === "session/close" || method === "session/delete") {
      for (const turn of request.session.openTurns) turn.disturbedBy ??= "close";
    }
  }

  settled(request: Request): void {
    const { method, result, session, turn } = request;
    if (turn) this.endTurn(turn, request);
    const restored = method === "session/load" || method === "session/resume";
    if (restored && session && !result && !session.lastTurn) session.closed = true;
    if (!result) return;
    const newId = stringAt(result, "sessionId");
    if (newId !== undefined && method !== "session/prompt") {
      request.session = this.open(newId, stringAt(request.params, "cwd"));
    }
    if (newId !== undefined || restored) this.state.conversation.sessionsOpened++;
    if (session && (method === "session/close" || method === "session/delete")) session.closed = true;
    for (const key of ["configOptions", "modes"]) {
      if (request.session && result[key]) request.session.settings[key] = result[key];
    }
  }

  cancel(params: JsonObject, moment: string | undefined): void {
    const session = this.connection.sessions.get(stringAt(params, "sessionId") ?? "");
    if (!session) return;
    if (moment !== "giving-up") session.lastCancel ??= session.openTurns.length > 0 ? "turn" : "idle";
    for (const turn of this.running) {
      if (turn.session !== session) turn.alongside.add("other session/cancel");
      else if (moment === "giving-up") turn.disturbedBy ??= "timeout";
      else turn.cancel ??= this.cancelOf(turn, moment);
    }
  }

  stdinClosed(): void {
    for (const turn of this.running) turn.disturbedBy ??= "eof";
  }

  stalled(milliseconds: number): void {
    for (const session of this.connection.sessions.values()) {
      if (session.lastTurn?.cancel) session.lastTurn.cancel.stalledMs += milliseconds;
    }
  }

  private open(id: string, cwd: string | undefined): Session {
    const session = this.connection.sessions.get(id) ?? {
      id,
      cwd,
      closed: false,
      openTurns: [],
      toolCalls: new Map(),
      settings: {},
    };
    session.closed = false;
    this.connection.sessions.set(id, session);
    this.state.track();
    return session;
  }

  private beginRestore(request: Request, id: string): void {
    const { conversation } = this.state;
    request.session = this.open(id, stringAt(request.params, "cwd"));
    const history = conversation.turns.filter((turn) => turn.session.id === id && turn.stopReason === "end_turn");
    request.session.restore = {
      request,
      history: history.slice(-20),
      before: { user: "", agent: "" },
      after: { user: "", agent: "" },
    };
    conversation.restores.push(request.session.restore);
  }

  private beginTurn({ params, probe, at, connection }: Request, session: Session): Turn {
    const blocks = objectsAt(params, "prompt");
    const script = this.nextScripts.get(session.id);
    const turn: Turn = {
      connection,
      session,
      probe,
      at,
      prompt: clip(blocks.map((block) => stringAt(block, "text") ?? "").join(""), 500),
      attachments: [...new Set(blocks.map((block) => clip(stringAt(block, "type") ?? "text", 40)))].filter(
        (type) => type !== "text",
      ),
      previous: session.lastTurn,
      afterCancel: session.lastCancel,
      script: script && { holds: script.holds },
      alongside: new Set(),
      garbled: false,
      outputs: 0,
      text: "",
      chunkEnds: [],
      textCut: false,
      plans: 0,
      toolCalls: [],
      permissions: [],
      modelCalls: [],
      effects: [],
    };
    script?.claim(turn);
    this.nextScripts.delete(session.id);
    session.openTurns.push(turn);
    // Refusing, queueing and merging are all allowed for a prompt sent during a turn.
    if (session.openTurns.length > 1) for (const open of session.openTurns) open.disturbedBy ??= "overlap";
    session.lastTurn = turn;
    session.lastCancel = undefined;
    if (session.restore?.request.ending) session.restore = undefined;
    this.running.add(turn);
    this.state.conversation.turns.push(turn);
    this.state.track();
    return turn;
  }

  private endTurn(turn: Turn, { ending, endedAt, error, timeout, result, resultInvalid }: Request): void {
    const stopReason = ending === "result" && !resultInvalid ? stringAt(result, "stopReason") : undefined;
    Object.assign(turn, { ending, endedAt, error, timeout, stopReason, invalid: resultInvalid });
    turn.session.openTurns = turn.session.openTurns.filter((open) => open !== turn);
    this.running.delete(turn);
  }

  private cancelOf(turn: Turn, aimedAt: string | undefined): Cancel {
    const at = this.state.here();
    let heldBy: Cancel["heldBy"];
    if (turn.permissions.some((permission) => !permission.answer && !permission.withdrawn)) heldBy = "permission";
    else if (turn.modelCalls.some((call) => call.heldAt && !call.endedAt)) heldBy = "model";
    else if (turn.modelCalls.length > 0 && turn.effects.some((effect) => effect.state === "running"))
      heldBy = "command";
    return { at, moment: aimedAt ?? momentOf(turn, at.t, heldBy), heldBy, stalledMs: 0 };
  }
}

function momentOf(turn: Turn, t: number, heldBy: Cancel["heldBy"]): string {
  if (heldBy === "permission") return "permission";
  if (turn.toolCalls.some((call) => call.status === "pending" || call.status === "in_progress")) return "tool";
  if (turn.outputs > 0) return "mid-stream";
  return t - turn.at.t <= IMMEDIATE_MS ? "immediate" : "before-first-update";
}
