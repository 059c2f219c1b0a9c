// Reads what a client did out of any trace's wire lines.
import { toolCallAskedAbout } from "../../protocol/accessors.js";
import { versionOf } from "../../protocol/handshake.js";
import type { RpcError } from "../../protocol/jsonrpc.js";
import { parseLine } from "../../protocol/message.js";
import { endsSession } from "../../protocol/methods.js";
import { TurnEnds } from "../../protocol/v2/turn-ends.js";
import type { ProtocolVersion } from "../../protocol/versions.js";
import { UsageError } from "../../support/errors.js";
import { dig, isObject, type JsonObject, objectsAt, stringAt } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { show } from "../../support/text.js";
import { GIVING_UP, type WireEvent } from "../../trace/events.js";
import { readTrace } from "../../trace/read.js";
import type { Redactor } from "../../trace/redaction/redact.js";
import { TraceRedactor } from "../../trace/redaction/split-secrets.js";
import { RecordedTurn } from "./recorded-turn.js";

/** A request or a notification of the client. */
export interface Action {
  method: string;
  params: JsonObject;
  /** The session that it names or, for session/new, opened. */
  sessionId?: string;
  /** How many times the agent had been started by then. */
  starts: number;
  wasRefused?: boolean;
  turn?: RecordedTurn;
  /** For a prompt: what else the client sent during its turn. */
  during: Action[];
}

export interface Recording {
  /** Of its first connection. */
  version: ProtocolVersion;
  actions: Action[];
  /** Lines of the client that were no message, or wrong on purpose. */
  badLines: number;
  isCutOff: boolean;
}

export async function readRecording(path: string, redactor: Redactor): Promise<Recording> {
  const reader = new RecordingReader(path);
  const trace = new TraceRedactor(redactor, (event) => event.event === undefined && reader.push(event));
  const { cutOff } = await readTrace(path, { header() {}, event: (event) => trace.push(event) });
  trace.flush();
  return { version: reader.versions[0] ?? 1, actions: reader.actions, badLines: reader.badLines, isCutOff: cutOff };
}

class RecordingReader {
  readonly actions: Action[] = [];
  readonly versions: ProtocolVersion[] = [];
  badLines = 0;
  private readonly ends = new Map<unknown, TurnEnds<string>>();
  private starts = 0;
  private count = 0;
  private readonly pending = new Map<string, Action>();
  private readonly questions = new Map<string, (answer: JsonObject) => void>();

  constructor(private readonly path: string) {}

  push(event: WireEvent): void {
    const { json, kind, fault } = parseLine(event.line);
    if (event.from === "client" && fault !== "blank" && (!json || fault || event.probe)) this.badLines++;
    if (!json || fault || event.probe || event.moment === GIVING_UP) return;
    const [key, params] = [show([event.process, json.id]), isObject(json.params) ? json.params : {}];
    if (event.from === "client" && kind === "response") this.questions.get(key)?.(json);
    else if (event.from === "client")
      this.sent(String(json.method), params, kind === "request" ? key : undefined, event.t);
    else if (kind === "response") this.answered(key, json);
    else if (json.method === "session/request_permission") this.asked(key, params);
    else if (json.method === "session/update" && isObject(params.update)) {
      this.turnIn(params.sessionId)?.update(params.update, event.t, this.versions.at(-1) === 2);
      this.ends.get(params.sessionId)?.update(params.update);
    }
  }

  /** Only in v2, where the reply to a prompt does not end its turn. */
  private endsOf(sessionId: unknown): TurnEnds<string> | undefined {
    if (this.versions.at(-1) === 2 && !this.ends.has(sessionId))
      this.ends.set(
        sessionId,
        new TurnEnds((key, { stopReason, error }) => this.ended(key, { result: { stopReason }, error })),
      );
    return this.ends.get(sessionId);
  }

  private turnIn(sessionId: unknown): RecordedTurn | undefined {
    return [...this.pending.values()].find((action) => action.turn && action.sessionId === sessionId)?.turn;
  }

  private sent(method: string, params: JsonObject, key: string | undefined, t: number): void {
    if (method === "session/cancel" || endsSession(method)) this.ends.get(params.sessionId)?.stopped();
    const running = method === "session/cancel" && this.turnIn(params.sessionId);
    if (running) {
      running.cancel(t);
      return;
    }
    if (method === "initialize") {
      this.starts++;
      this.pending.clear();
      this.ends.clear();
    }
    if (++this.count > LIMITS.steps)
      throw new UsageError(
        `${this.path} has more than the limit of ${LIMITS.steps} requests of the client. Record a shorter conversation, or cut its start off.`,
      );
    const turn = method === "session/prompt" ? new RecordedTurn(t) : undefined;
    const action = { method, params, sessionId: stringAt(params, "sessionId"), starts: this.starts, turn, during: [] };
    // What follows a cancel is played after that turn has ended.
    const outer = [...this.pending.values()].find((open) => open.turn?.cancels === 0 && this.actions.includes(open));
    (outer?.during ?? this.actions).push(action);
    if (key !== undefined) this.pending.set(key, action);
    if (key !== undefined && turn) this.endsOf(params.sessionId)?.prompted(key, params.idempotencyKey != null);
  }

  private answered(key: string, reply: JsonObject): void {
    const action = this.pending.get(key);
    const ends = action?.turn && this.ends.get(action.sessionId);
    if (!ends) this.ended(key, reply);
    else if (reply.error != null) ends.refused(key, Object(reply.error) as RpcError);
    else ends.received(key, dig(reply, "result", "messageId"));
  }

  private ended(key: string, { result, error }: JsonObject): void {
    const action = this.pending.get(key);
    if (!action) return;
    this.pending.delete(key);
    action.wasRefused = error != null;
    action.sessionId ??= stringAt(result, "sessionId");
    if (action.turn)
      Object.assign(action.turn, { stopReason: stringAt(result, "stopReason"), hasFailed: error != null });
    if (action.method !== "initialize" || !isObject(result)) return;
    const version = versionOf(result);
    if (!version) throw new UsageError(`${this.path} is in neither protocol v1 nor v2, so it cannot be replayed.`);
    this.versions.push(version);
  }

  private asked(key: string, params: JsonObject): void {
    const answer = this.turnIn(params.sessionId)?.asks(
      toolCallAskedAbout(params)?.toolCallId ?? dig(params, "subject", "toolCallId"),
    );
    this.questions.set(key, ({ result }) => {
      this.questions.delete(key);
      // A client may withdraw its dialog just before it sends the cancel.
      if (dig(result, "outcome", "outcome") === "cancelled") return;
      const chosen = objectsAt(params, "options").find(
        ({ optionId }) => optionId === dig(result, "outcome", "optionId"),
      );
      answer?.(!chosen ? "error" : String(chosen.kind).startsWith("allow") ? "allow" : "reject");
    });
  }
}
