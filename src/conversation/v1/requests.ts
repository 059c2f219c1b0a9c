import type { RpcError } from "../../protocol/jsonrpc.js";
import type { MessageKind, Reading } from "../../protocol/message.js";
import { SETUP_METHODS } from "../../protocol/v1/methods.js";
import { problemWith, validatorFor } from "../../protocol/validate.js";
import { dig, isObject, type JsonObject } from "../../support/json.js";
import { clip, show } from "../../support/text.js";
import type { WireEvent } from "../../trace/events.js";
import { type FoldState, newConnection } from "../fold-state.js";
import type { AgentMessage, StrayReply } from "../signals.js";
import { overdueAt, timeoutOf } from "../timeouts.js";
import { noteGarbled, TurnFold } from "../turns.js";
import type { Connection, Ending, Request } from "../types.js";
import { AgentCallFold } from "./agent-calls.js";
import type { KnownSessions } from "./known-sessions.js";
import { MistakeFold } from "./mistakes.js";
import { SessionFold } from "./sessions.js";
import { UpdateFold } from "./updates.js";

const UPDATE_KEY = "agent notification session/update";
const LOOKS_LIKE_MESSAGE = /["'](jsonrpc|stopReason)["']/;
const ANSWERED_IDS_KEPT = 1000;

/** Tells 1 from "1". */
const idKey = (id: unknown): string => show(id, 200);
const objectOr = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** The JSON-RPC side of one agent process: which request each reply answers, and how each request ended. */
export class RequestFold {
  readonly connection: Connection = newConnection();
  readonly turns: TurnFold;
  /** How many lines of stderr there have been. */
  stderrLines = 0;
  private readonly stderrLinesBefore = new WeakMap<Request, number>();
  private readonly sessions: SessionFold;
  private readonly mistakes = new MistakeFold(this.connection);
  private readonly updates: UpdateFold;
  private readonly agentCalls: AgentCallFold;
  private readonly pending = new Map<string, Request>();
  /** Answered ids and their methods. An empty method marks a reply that was only salvaged, so may come again. */
  private readonly answered = new Map<string, string>();
  private lastNotification: string | undefined;
  /** Lines from the client that were no message. Each may earn one error reply that matches no request. */
  private malformedLines = 0;

  constructor(
    private readonly state: FoldState,
    known: KnownSessions,
  ) {
    this.turns = new TurnFold(state);
    this.sessions = new SessionFold(state, this.connection, this.turns, known);
    this.updates = new UpdateFold(state, this.connection, this.turns);
    this.agentCalls = new AgentCallFold(state, this.connection, this.updates, this.turns);
  }

  oldestPending(): Request | undefined {
    return [...this.pending.values()].find((request) => !request.timeout && !request.gaveUpAt);
  }

  pendingWithId(id: unknown): Request | undefined {
    return this.pending.get(idKey(id));
  }

  /** A request stays open when its time is up, because what makes the reply come at last shows the cause. */
  timedOut(request: Request, waitedMs: number): void {
    request.timeout ??= timeoutOf(request, waitedMs, this.state, {
      running: this.turns.running,
      waitingOnClient: this.agentCalls.awaitsClient(request.turn),
      stderrLinesSince: this.stderrLines - (this.stderrLinesBefore.get(request) ?? 0),
    });
  }

  /** The client waits no longer for anything. A scenario has said by then which of its waits ran out. */
  noteClientLeft(): void {
    if (this.state.conversation.header?.scenario || this.state.conversation.limit) return;
    for (const request of this.pending.values()) {
      const waitedMs = overdueAt(this.state.event.t, request);
      if (waitedMs !== undefined) this.timedOut(request, waitedMs);
    }
  }

  fromClient(event: WireEvent, { json, kind, fault }: Reading): void {
    const isBroken =
      fault !== undefined || json.jsonrpc !== "2.0" || (kind !== "response" && typeof json.method !== "string");
    if (isBroken || event.base64) this.malformedLines++;
    if (fault && fault !== "blank") this.mistakes.provoke(fault === "not-json" ? fault : "not-a-request");
    if (!json || fault) return;
    if (kind === "response") {
      if (!this.agentCalls.answer(json)) this.malformedLines++;
      return;
    }
    const method = clip(typeof json.method === "string" ? json.method : "", 100);
    const params = objectOr(json.params);
    if (kind === "notification") {
      this.notified(method, params, event);
      return;
    }
    const fits = validatorFor(`client request ${method}`)?.(json.params) ?? true;
    const { connection, state } = this;
    const request: Request = {
      connection,
      id: json.id,
      method,
      params,
      probe: event.probe,
      at: state.here(),
      wellFormed: fits && !isBroken,
      length: event.line.length,
      // Traces of release 0.1 say so by a mark.
      split: event.split === true || event.probe === "split-message",
    };
    if (this.pending.has(idKey(json.id))) this.malformedLines++;
    if (method === "initialize") connection.offered = objectOr(params.clientCapabilities);
    this.pending.set(idKey(json.id), request);
    if (this.pending.size > ANSWERED_IDS_KEPT) state.track();
    this.stderrLinesBefore.set(request, this.stderrLines);
    this.sessions.requested(request);
    this.mistakes.requested(request);
    state.signalAbout("request", request);
  }

  fromAgent(event: WireEvent, { json, kind, fault }: Reading): void {
    const { state, connection } = this;
    connection.lastOutputT = event.t;
    if (fault || event.base64 || event.unterminated) {
      if (fault !== "blank")
        this.markGarbled(!json && (event.unterminated === true || LOOKS_LIKE_MESSAGE.test(event.line)));
      state.signal("oddLine", { event, fault });
    }
    if (!json) return;
    state.conversation.agentMessages++;
    if (kind === "response") {
      this.reply(json, fault === "fused");
      return;
    }
    const method = typeof json.method === "string" ? json.method : undefined;
    const message = this.judged(kind, json, method, json.params);
    if (kind === "request") this.agentCalls.request(json, message.problem !== undefined);
    if (method === "session/update") this.updates.push(json.params, message.problem !== undefined);
    else if (method === "$/cancel_request") this.agentCalls.withdraw(dig(json, "params", "requestId"));
  }

  /** Ends every request that is still open. */
  settleAll(ending: Ending): void {
    for (const request of [...this.pending.values()]) this.settle(request, ending);
  }

  private notified(method: string, params: JsonObject, event: WireEvent): void {
    this.lastNotification = method;
    if (method === "session/cancel") this.sessions.cancel(params, event);
    else if (method === "$/cancel_request") {
      const request = this.pendingWithId(params.requestId);
      if (request?.turn) request.turn.disturbedBy ??= "cancel-request";
      else if (!request) this.mistakes.provoke("cancel-request");
    } else if (!validatorFor(`client notification ${method}`)) this.mistakes.provoke("unknown-notification");
  }

  private settle(request: Request, ending: Ending): void {
    const { state, connection } = this;
    this.pending.delete(idKey(request.id));
    this.answered.set(idKey(request.id), request.repliedAt ? request.method : "");
    if (this.answered.size > ANSWERED_IDS_KEPT) this.answered.delete(this.answered.keys().next().value ?? "");
    if (request.timeout) request.ending = request.unreadableReply ? "garbled" : "timeout";
    else request.ending = request.gaveUpAt && request.turn && ending !== "exit" ? "abandoned" : ending;
    request.endedAt = request.timeout?.at ?? request.repliedAt ?? state.here();
    if (request.ending !== "result") this.noteFailure(request);
    if (request.method === "authenticate" && request.result)
      Object.assign(connection, { authenticated: true, authenticatedAt: request.endedAt });
    if (request.method === "logout") connection.authenticated = false;
    if (request.repliedAt) this.mistakes.answered(request);
    this.sessions.settled(request);
    state.signalAbout("settled", request);
  }

  private noteFailure(request: Request): void {
    const { failures, setbacks } = this.state.conversation;
    if (SETUP_METHODS.includes(request.method) && !request.probe && setbacks.length < 10) setbacks.push(request);
    // A client may ask for an extension for as long as it runs, and be turned down each time.
    if (request.ending === "error" && request.method.startsWith("_")) return;
    failures.push(request);
    if (!request.turn) this.state.track();
  }

  private markGarbled(mayBeReply: boolean): void {
    const { state } = this;
    this.connection.garbledAt = state.eventNumber;
    this.turns.garble();
    for (const request of this.pending.values()) {
      if (request.session?.restore?.request === request) noteGarbled(request.session.restore, state);
      if (mayBeReply && !request.timeout) request.unreadableReply ??= state.here();
    }
  }

  private judged(
    kind: MessageKind,
    json: JsonObject,
    method: string | undefined,
    body: unknown,
    hasBody = true,
  ): AgentMessage {
    let key: string | undefined;
    if (kind === "notification" && method === "session/update") key = UPDATE_KEY;
    else if (method !== undefined && hasBody) key = `agent ${kind} ${method}`;
    const validate = key === undefined ? undefined : validatorFor(key);
    const problem = validate && problemWith(validate, body, kind === "response" ? "result" : "params");
    const message = { kind, json, method, body, key, problem };
    this.state.signal("message", message);
    return message;
  }

  private reply(json: JsonObject, salvaged: boolean): void {
    const { state, connection } = this;
    const request = this.pendingWithId(json.id) ?? this.retyped(json.id);
    state.replyTo = request?.method;
    if (!request) {
      if (!salvaged) this.strayReply(json);
      return;
    }
    const failed = json.error != null && json.result == null;
    if (request.method === "initialize" && !failed) this.initialized(json.result);
    const hasBody = !failed && "result" in json && request.wellFormed && connection.otherVersion === undefined;
    const { problem } = this.judged("response", json, request.method, json.result, hasBody);
    if (failed) request.error = errorOf(json.error);
    else request.result = objectOr(json.result);
    request.resultInvalid = problem !== undefined || (!failed && !("result" in json));
    request.repliedAt = state.here();
    if (request.timeout) request.timeout.answered = connection.stdinClosedAt ? "after-eof" : "late";
    this.settle(request, failed ? "error" : "result");
    if (salvaged) this.answered.set(idKey(request.id), "");
  }

  private initialized(result: unknown): void {
    this.connection.initializeResult = objectOr(result);
    this.connection.greeting = this.connection.initializeResult;
    const version = dig(result, "protocolVersion");
    if (Number.isInteger(version) && version !== 1) this.connection.otherVersion = version as number;
  }

  /** Finds the request whose id came back as another JSON type. */
  private retyped(id: unknown): Request | undefined {
    if (typeof id !== "string" && typeof id !== "number") return undefined;
    const request = this.pendingWithId(typeof id === "string" ? Number(id) : String(id));
    if (request) this.state.signal("strayReply", { id, cause: "retyped", method: request.method });
    return request;
  }

  private strayReply(json: JsonObject): void {
    const { id } = json;
    this.judged("response", json, undefined, undefined);
    if (json.error != null && this.malformedLines > 0) {
      this.malformedLines--;
      return;
    }
    const answeredMethod = this.answered.get(idKey(id));
    if (answeredMethod === "" || this.connection.offered === undefined) return;
    let stray: StrayReply = { id, cause: "unknown" };
    if (answeredMethod) stray = { id, cause: "duplicate", method: answeredMethod };
    else if (id == null && this.lastNotification) stray = { id, cause: "notification", method: this.lastNotification };
    else this.markGarbled(true);
    this.state.signal("strayReply", stray);
  }
}

function errorOf(error: unknown): RpcError {
  const { code, message, data } = objectOr(error);
  return {
    code: typeof code === "number" ? code : Number.NaN,
    message: typeof message === "string" ? clip(message, 1000) : show(error),
    data: show(data, 2001).length > 2000 ? show(data, 2000) : data,
  };
}
