import type { RpcError } from "../../protocol/jsonrpc.js";
import type { MessageKind, Reading } from "../../protocol/message.js";
import { problemWith, validatorFor } from "../../protocol/validate.js";
import { dig, isObject, type JsonObject } from "../../support/json.js";
import { clip, show } from "../../support/text.js";
import type { WireEvent } from "../../trace/events.js";
import { type FoldState, newConnection } from "../fold-state.js";
import type { AgentMessage, StrayReply } from "../signals.js";
import type { Connection, Ending, Request } from "../types.js";
import { AgentCallFold } from "./agent-calls.js";
import { SessionFold } from "./sessions.js";
import { UpdateFold } from "./updates.js";

const UPDATE_KEY = "agent notification session/update";
const SETUP_METHODS = ["initialize", "authenticate", "session/new"];
const ANSWERED_IDS_KEPT = 1000;

/** Tells 1 from "1". */
const idKey = (id: unknown): string => show(id, 200);
const objectOr = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** The JSON-RPC side of one agent process: which request each reply answers, and how each request ended. */
export class RequestFold {
  readonly connection: Connection = newConnection();
  readonly sessions: SessionFold;
  private readonly updates: UpdateFold;
  private readonly agentCalls: AgentCallFold;
  private readonly pending = new Map<string, Request>();
  /** Answered ids and their methods. An empty method marks a reply that was only salvaged, so may come again. */
  private readonly answered = new Map<string, string>();
  private lastNotification: string | undefined;
  /** Lines from the client that were no message. Each may earn one error reply that matches no request. */
  private malformedLines = 0;

  constructor(private readonly state: FoldState) {
    this.sessions = new SessionFold(state, this.connection);
    this.updates = new UpdateFold(state, this.connection);
    this.agentCalls = new AgentCallFold(state, this.connection, this.updates);
  }

  oldestPending(): Request | undefined {
    return [...this.pending.values()].find((request) => !request.timeout);
  }

  pendingWithId(id: unknown): Request | undefined {
    return this.pending.get(idKey(id));
  }

  fromClient(event: WireEvent, { json, kind, fault }: Reading): void {
    const isBroken =
      fault !== undefined || json.jsonrpc !== "2.0" || (kind !== "response" && typeof json.method !== "string");
    if (isBroken || event.base64) this.malformedLines++;
    if (!json || fault) return;
    if (kind === "response") {
      if (!this.agentCalls.answer(json)) this.malformedLines++;
      return;
    }
    const method = clip(typeof json.method === "string" ? json.method : "", 100);
    const params = objectOr(json.params);
    if (kind === "notification") {
      this.lastNotification = method;
      if (method === "session/cancel") this.sessions.cancel(params, event.moment);
      const turn = method === "$/cancel_request" ? this.pendingWithId(params.requestId)?.turn : undefined;
      if (turn) turn.disturbedBy ??= "cancel-request";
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
    };
    if (this.pending.has(idKey(json.id))) this.malformedLines++;
    if (method === "initialize") connection.offered = objectOr(params.clientCapabilities);
    this.pending.set(idKey(json.id), request);
    if (this.pending.size > ANSWERED_IDS_KEPT) state.track();
    this.sessions.requested(request);
    state.signal("request", request);
  }

  fromAgent(event: WireEvent, { json, kind, fault }: Reading): void {
    const { state, connection } = this;
    connection.lastOutputT = event.t;
    if (fault || event.base64 || event.unterminated) {
      if (fault !== "blank") this.markGarbled();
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

  settle(request: Request, ending: Ending): void {
    const { state, connection } = this;
    this.pending.delete(idKey(request.id));
    this.answered.set(idKey(request.id), ending === "result" || ending === "error" ? request.method : "");
    if (this.answered.size > ANSWERED_IDS_KEPT) this.answered.delete(this.answered.keys().next().value ?? "");
    if (request.timeout) request.ending = connection.garbledAt > request.at.event ? "garbled" : "timeout";
    else request.ending = ending;
    request.endedAt = request.timeout?.at ?? state.here();
    const { setbacks } = state.conversation;
    const isSetback = request.ending !== "result" && !request.probe && SETUP_METHODS.includes(request.method);
    if (isSetback && setbacks.length < 10) setbacks.push(request);
    if (request.method === "authenticate" && request.result) connection.authenticated = true;
    if (request.method === "logout") connection.authenticated = false;
    this.sessions.settled(request);
    state.signal("settled", request);
  }

  private markGarbled(): void {
    this.connection.garbledAt = this.state.eventNumber;
    for (const request of this.pending.values()) if (request.turn) request.turn.garbled = true;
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
    if (request.method === "initialize" && !failed) this.greet(json.result);
    const hasBody = !failed && "result" in json && request.wellFormed && connection.otherVersion === undefined;
    const { problem } = this.judged("response", json, request.method, json.result, hasBody);
    if (failed) request.error = errorOf(json.error);
    else request.result = objectOr(json.result);
    request.resultInvalid = problem !== undefined || (!failed && !("result" in json));
    if (request.timeout) request.timeout.answered = connection.stdinClosedAt ? "after-eof" : "late";
    this.settle(request, failed ? "error" : "result");
    if (salvaged) this.answered.set(idKey(request.id), "");
  }

  private greet(result: unknown): void {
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
    else this.markGarbled();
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
