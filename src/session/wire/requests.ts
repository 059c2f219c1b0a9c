import { profileOfSender } from "../../client/profiles/index.js";
import { sessionIdIn } from "../../protocol/accessors.js";
import { errorOf } from "../../protocol/jsonrpc.js";
import type { MessageKind, Reading } from "../../protocol/message.js";
import { isLogin, isLogout } from "../../protocol/methods.js";
import { problemWith, validatorFor } from "../../protocol/validate.js";
import type { ProtocolVersion } from "../../protocol/versions.js";
import { dig, type JsonObject, objectOr, stringAt, tryParseJson } from "../../support/json.js";
import { clip, show } from "../../support/text.js";
import type { WireEvent } from "../../trace/events.js";
import { type FoldState, newConnection } from "../fold-state.js";
import type { AgentMessage, StrayReply } from "../signals.js";
import { openTaskOf } from "../tasks.js";
import { overdueAt, timeoutOf } from "../timeouts.js";
import { noteGarbled, TurnFold } from "../turns.js";
import type { AgentProcess, ClientRequest, Ending, Owner } from "../types.js";
import { FoldV1 } from "../v1/fold.js";
import { FoldV2 } from "../v2/fold.js";
import { AgentCallFold } from "./agent-calls.js";
import { ChildFold } from "./children.js";
import { noteAnswer, noteOffer, noteRefusal } from "./handshake.js";
import type { KnownSessions } from "./known-sessions.js";
import { MistakeFold } from "./mistakes.js";
import { SessionFold } from "./sessions.js";
import { UpdateFold } from "./updates.js";
import type { Conclude, ReplyBody, VersionFold } from "./version-fold.js";

const UPDATE_KEY = "agent notification session/update";
const LOOKS_LIKE_MESSAGE = /["'](jsonrpc|stopReason)["']/;
const ANSWERED_IDS_KEPT = 1000;

/** Tells 1 from "1". */
const idKey = (id: unknown): string => show(id, 200);

/** Parsed strings are copies already, and this runs for every chunk. */
const short = (text: string, length: number): string => (text.length > length ? clip(text, length) : text);

/** The JSON-RPC side of one agent process: which request each reply answers, and how each request ended. */
export class RequestFold {
  readonly connection: AgentProcess;
  readonly turns: TurnFold;
  /** How many lines of stderr there have been. */
  stderrLines = 0;
  private readonly stderrLinesBefore = new WeakMap<ClientRequest, number>();
  private readonly sessions: SessionFold;
  private readonly mistakes: MistakeFold;
  private readonly versions: Record<ProtocolVersion, VersionFold>;
  private readonly updates: UpdateFold;
  private readonly agentCalls: AgentCallFold;
  /** The requests that await their reply, by id, and all that have not ended. In v2 a prompt outlasts its reply. */
  private readonly pending = new Map<string, ClientRequest>();
  private readonly open = new Set<ClientRequest>();
  /** Answered ids and their methods. An empty method marks a reply that was only salvaged, so may come again. */
  private readonly answered = new Map<string, string>();
  private lastNotification: string | undefined;
  /** Lines from the client that were no message. Each may earn one error reply that matches no request. */
  private malformedLines = 0;

  constructor(
    private readonly state: FoldState,
    known: KnownSessions,
  ) {
    this.connection = newConnection(state.conversation.header);
    this.mistakes = new MistakeFold(this.connection);
    this.turns = new TurnFold(state);
    const conclude: Conclude = (request, outcome) => this.conclude(request, outcome);
    this.versions = { 1: new FoldV1(state, conclude), 2: new FoldV2(state, known, conclude) };
    this.sessions = new SessionFold(state, this.connection, this.turns, known);
    this.updates = new UpdateFold(
      state,
      this.connection,
      this.turns,
      new ChildFold(state, this.connection, known),
      known,
    );
    this.agentCalls = new AgentCallFold(state, this.connection, this.turns);
  }

  private get version(): VersionFold {
    return this.versions[this.connection.version];
  }

  /** As far as a line itself says. */
  ownerOf({ json }: Reading): Owner {
    if (!json) return { turn: this.turns.sole };
    const method = typeof json.method === "string" ? short(json.method, 100) : undefined;
    return this.ownerIn(sessionIdIn(json), method);
  }

  /** Of something that happens in a session now. */
  ownerIn(id: string | undefined, method?: string): Owner {
    const session = this.connection.sessions.get(id ?? "");
    const child = session?.child;
    const turn = (child?.root ?? session)?.openTurns[0];
    return { session: id && short(id, 200), turn, method, isChilds: child && true, task: openTaskOf(child) };
  }

  oldestPending(): ClientRequest | undefined {
    return [...this.open].find((request) => !request.timeout && !request.gaveUpAt);
  }

  openWithId(id: unknown): ClientRequest | undefined {
    return this.pendingWithId(id) ?? [...this.open].find((request) => request.id === id);
  }

  private pendingWithId(id: unknown): ClientRequest | undefined {
    return this.pending.get(idKey(id));
  }

  /** A request stays open when its time is up, because what makes the reply come at last shows the cause. */
  timedOut(request: ClientRequest, waitedMs: number, children: string[] = []): void {
    request.timeout ??= timeoutOf(request, waitedMs, this.state, {
      children,
      running: this.turns.running,
      waitingOnClient: this.agentCalls.awaitsClient(request.turn),
      stderrLinesSince: this.stderrLines - (this.stderrLinesBefore.get(request) ?? 0),
    });
  }

  /** The client waits no longer for anything. A scenario has said by then which of its waits ran out. */
  noteClientLeft(): void {
    if (this.state.conversation.header?.scenario || this.state.conversation.limit) return;
    for (const request of this.open) {
      const waitedMs = overdueAt(this.state.here(), request);
      if (waitedMs !== undefined) this.timedOut(request, waitedMs);
    }
  }

  fromClient(event: WireEvent, { json, kind, fault }: Reading): void {
    const isBroken =
      fault !== undefined || json.jsonrpc !== "2.0" || (kind !== "response" && typeof json.method !== "string");
    if (isBroken || event.base64) this.malformedLines++;
    if (fault && fault !== "blank") {
      const isNamed = fault === "not-json" || (fault === "batch" && this.connection.version === 2);
      this.connection.lastAction = isNamed ? fault : "not-a-request";
      // An agent that runs a batch answers the ids in it.
      for (const entry of fault === "batch" ? [tryParseJson(event.line)].flat().slice(0, ANSWERED_IDS_KEPT) : [])
        if (dig(entry, "id") != null) this.answered.set(idKey(dig(entry, "id")), "");
      this.state.signal("badLine", { event, fault });
    }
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
    const { connection, state } = this;
    // An offer of any version needs no more than v1 asks, since the agent may have only that.
    const fits =
      validatorFor(`client request ${method}`, method === "initialize" ? 1 : connection.version)?.(json.params) ?? true;
    const request: ClientRequest = {
      connection,
      id: json.id,
      method,
      params,
      probe: event.probe,
      at: state.here(),
      owner: state.owner,
      wellFormed: fits && !isBroken,
      length: event.line.length,
      split: event.split === true,
    };
    const displaced = this.pendingWithId(json.id);
    if (displaced && this.open.delete(displaced)) this.malformedLines++;
    if (method === "initialize") noteOffer(request, state.conversation.header);
    if (method === "initialize" && !state.conversation.header?.scenario)
      connection.client = profileOfSender(json) ?? connection.client;
    this.pending.set(idKey(json.id), request);
    if (this.open.add(request).size > ANSWERED_IDS_KEPT) state.track();
    this.stderrLinesBefore.set(request, this.stderrLines);
    this.sessions.locate(request);
    this.mistakes.requested(request, this.version);
    this.sessions.requested(request);
    this.version.requested(request);
    state.owner.turn = request.turn ?? state.owner.turn;
    state.signalAbout("request", request);
  }

  fromAgent(event: WireEvent, { json, kind, fault, frame }: Reading): void {
    const { state, connection } = this;
    // The lines of one read share their time, and the clock keeps each stamp for a while.
    if (connection.lastOutputAt?.t !== event.t) connection.lastOutputAt = state.clock.stamp({ t: event.t });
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
    const message = this.judged(kind, json, method, json.params, true, frame);
    if (kind === "request") this.agentCalls.request(json, message.problem !== undefined, this.version);
    if (method === "session/update") this.updates.push(json.params, message.problem !== undefined, this.version);
    else if (method === "$/cancel_request") this.agentCalls.withdraw(dig(json, "params", "requestId"));
  }

  /** Ends every request that is still open. */
  settleAll(ending: Ending): void {
    for (const request of [...this.open]) this.settle(request, ending);
  }

  private notified(method: string, params: JsonObject, event: WireEvent): void {
    this.lastNotification = method;
    if (method === "session/cancel") {
      const session = this.sessions.cancel(params, event);
      if (session) this.version.cancelled(session);
    } else if (method === "$/cancel_request") {
      const request = this.openWithId(params.requestId);
      if (request) this.state.owner = { ...request.owner, method };
      if (request?.receipt) this.turns.sent({ method, at: this.state.here() }, request.session);
      else if (request?.turn) this.turns.disturb([request.turn], "cancel-request");
      else if (!request) this.connection.lastAction = "cancel-request";
    } else if (!validatorFor(`client notification ${method}`, this.connection.version))
      this.connection.lastAction = "unknown-notification";
  }

  private conclude(request: ClientRequest, outcome: ReplyBody): void {
    if (!this.open.has(request)) return;
    const { result, error, isInvalid } = outcome;
    Object.assign(request, { result, error, resultInvalid: isInvalid, repliedAt: this.state.here() });
    if (request.timeout) request.timeout.answered = this.connection.stdinClosedAt ? "after-eof" : "late";
    this.settle(request, error ? "error" : "result", outcome);
  }

  /** No reply is expected any more. */
  private retire(request: ClientRequest, wasAnswered: boolean): void {
    if (this.pendingWithId(request.id) !== request) return;
    this.pending.delete(idKey(request.id));
    this.answered.set(idKey(request.id), wasAnswered ? request.method : "");
    if (this.answered.size > ANSWERED_IDS_KEPT) this.answered.delete(this.answered.keys().next().value ?? "");
  }

  private settle(request: ClientRequest, ending: Ending, outcome?: ReplyBody): void {
    const { state, connection } = this;
    this.retire(request, false);
    this.open.delete(request);
    if (request.timeout) request.ending = request.unreadableReply ? "garbled" : "timeout";
    else request.ending = request.gaveUpAt && request.turn && ending !== "exit" ? "abandoned" : ending;
    request.endedAt = request.timeout?.at ?? request.repliedAt ?? state.here();
    if (request.ending !== "result") this.noteFailure(request);
    if (isLogin(request.method) && request.result)
      Object.assign(connection, { authenticated: true, authenticatedAt: request.endedAt });
    if (isLogout(request.method)) connection.authenticated = false;
    if (request.repliedAt) this.mistakes.answered(request);
    this.sessions.settled(request, outcome);
    state.signalAbout("settled", request);
  }

  private noteFailure(request: ClientRequest): void {
    // A client may ask for an extension for as long as it runs, and be turned down each time.
    if (request.ending === "error" && request.method.startsWith("_")) return;
    this.state.conversation.failures.push(request);
    if (!request.turn) this.state.track();
  }

  private markGarbled(mayBeReply: boolean): void {
    const { state } = this;
    this.connection.garbledAt = state.eventNumber;
    this.turns.garble();
    for (const request of this.open) {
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
    frame?: object,
  ): AgentMessage {
    let key: string | undefined;
    if (kind === "notification" && method === "session/update") key = UPDATE_KEY;
    else if (method !== undefined && hasBody) key = `agent ${kind} ${method}`;
    const { state } = this;
    const isPlain = frame !== undefined && frame === state.plainFrame;
    const validate = key === undefined || isPlain ? undefined : validatorFor(key, this.connection.version);
    const problem = validate && problemWith(validate, body, kind === "response" ? "result" : "params");
    const message = { kind, json, method, body, key, problem };
    if (!isPlain) {
      // Any text is valid in a chunk, so one stands for all that follow it in its frame.
      state.plainFrame = problem ? undefined : frame;
      for (const listener of state.onForm) listener(message);
    }
    state.signal("message", message);
    return message;
  }

  private reply(json: JsonObject, salvaged: boolean): void {
    const { state, connection } = this;
    const request = this.pendingWithId(json.id) ?? this.retyped(json.id);
    state.owner = request?.owner ?? {};
    state.owner.session ??= stringAt(json.result, "sessionId");
    if (!request) {
      if (!salvaged) this.strayReply(json);
      return;
    }
    const failed = json.error != null && json.result == null;
    if (request.method === "initialize" && !failed)
      noteAnswer(request, objectOr(json.result), state.conversation.header);
    else if (request.method === "initialize") noteRefusal(request, errorOf(json.error));
    const hasBody = !failed && "result" in json && request.wellFormed && connection.otherVersion === undefined;
    const { problem } = this.judged("response", json, request.method, json.result, hasBody);
    this.retire(request, !salvaged);
    const isInvalid = problem !== undefined || (!failed && !("result" in json));
    this.version.replied(
      request,
      failed ? { error: errorOf(json.error), isInvalid } : { result: objectOr(json.result), isInvalid },
    );
  }

  /** Finds the request whose id came back as another JSON type. */
  private retyped(id: unknown): ClientRequest | undefined {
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
