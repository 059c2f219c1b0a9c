// Lists what the client did in any trace, with what the fold made of each prompt.
import type { ClientName } from "../../client/profiles/names.js";
import { isOutput } from "../../protocol/accessors.js";
import { parseLine } from "../../protocol/message.js";
import type { ProtocolVersion } from "../../protocol/versions.js";
import { Fold } from "../../session/fold.js";
import type { ClientRequest, Turn } from "../../session/types.js";
import { UsageError } from "../../support/errors.js";
import { type JsonObject, objectOr, stringAt } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { GIVING_UP, type WireEvent } from "../../trace/events.js";
import { readTrace } from "../../trace/read.js";
import type { Redactor } from "../../trace/redaction/redact.js";
import { TraceRedactor } from "../../trace/redaction/split-secrets.js";
import { type RecordedTurn, shownIn } from "./recorded-turn.js";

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
  /** For a prompt: the prompts that followed its cancel before that was answered. */
  behindCancel: Action[];
}

export interface Recording {
  /** Of its first connection. */
  version: ProtocolVersion;
  client: ClientName;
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
  reader.fold.finish();
  const { version = 1, client = "desktop", actions, badLines } = reader;
  return { version, client, actions, badLines, isCutOff: cutOff };
}

class RecordingReader {
  readonly fold = new Fold(undefined);
  readonly actions: Action[] = [];
  version: ProtocolVersion | undefined;
  client: ClientName | undefined;
  badLines = 0;
  private starts = 0;
  private count = 0;
  private readonly open = new Map<ClientRequest, Action>();
  private readonly isDuring = new WeakSet<Action>();
  private readonly lastShownT = new WeakMap<Turn, number>();

  constructor(private readonly path: string) {
    this.fold.state.subscribe({
      request: (request) => request.probe === undefined && this.open.set(request, this.add(request)),
      update: ({ turn, kind }) => turn && isOutput(kind) && this.lastShownT.set(turn, this.fold.state.event.t),
      settled: (request) => this.ended(request),
    });
  }

  push(event: WireEvent): void {
    const reading = parseLine(event.line);
    const { json, kind, fault } = reading;
    this.fold.push(event, event, reading);
    const { limit } = this.fold.state.conversation;
    if (limit) throw new UsageError(`${this.path} cannot be replayed. ${limit}`);
    if (event.from !== "client" || fault === "blank" || event.moment === GIVING_UP) return;
    if (fault || event.probe) this.badLines++;
    else if (kind === "notification") this.notified(String(json.method), objectOr(json.params), event.t);
  }

  private notified(method: string, params: JsonObject, t: number): void {
    const [request, { turn } = {}] =
      this.running().find(([, { sessionId }]) => method === "session/cancel" && sessionId === params.sessionId) ?? [];
    if (!request || !turn) this.add({ method, params });
    else if (turn.cancels++ === 0) {
      const shownT = (request.turn && this.lastShownT.get(request.turn)) ?? request.at.t;
      Object.assign(turn, shownIn(request.turn), { cancelledAfterMs: t - shownT });
    }
  }

  /** The prompts that are open in the agent's latest start. */
  private running(): [ClientRequest, Action][] {
    return [...this.open].filter(([, { turn, starts }]) => turn && starts === this.starts);
  }

  private add({ method, params }: Pick<Action, "method" | "params">): Action {
    // An initialize that a client repeats by habit comes before anything else.
    if (method === "initialize" && this.actions.at(-1)?.method !== method) this.starts++;
    if (++this.count > LIMITS.steps)
      throw new UsageError(
        `${this.path} has more than the limit of ${LIMITS.steps} requests of the client. Record a shorter conversation, or cut its start off.`,
      );
    const turn = method === "session/prompt" ? { rounds: [], cancels: 0, hasPlan: false } : undefined;
    const action = {
      method,
      params,
      sessionId: stringAt(params, "sessionId"),
      starts: this.starts,
      turn,
      during: [],
      behindCancel: [],
    };
    const running = this.running().map(([, open]) => open);
    const outer = running.find((open) => open.turn?.cancels === 0 && !this.isDuring.has(open));
    // Anything else that follows a cancel is played after that turn has ended.
    const stopped = turn && running.findLast((open) => open.sessionId === action.sessionId && open.turn?.cancels);
    if (outer) this.isDuring.add(action);
    (outer?.during ?? stopped?.behindCancel ?? this.actions).push(action);
    return action;
  }

  private ended(request: ClientRequest): void {
    const { method, result, error, turn, connection } = request;
    const action = this.open.get(request);
    if (!action) return;
    this.open.delete(request);
    action.wasRefused = error !== undefined;
    action.sessionId ??= stringAt(result, "sessionId");
    if (action.turn?.cancels === 0) Object.assign(action.turn, shownIn(turn));
    if (action.turn) Object.assign(action.turn, { stopReason: turn?.givenStopReason, hasFailed: action.wasRefused });
    if (method !== "initialize" || !result) return;
    if (connection.otherVersion !== undefined)
      throw new UsageError(`${this.path} is in neither protocol v1 nor v2, so it cannot be replayed.`);
    this.version ??= connection.version;
    this.client ??= connection.client.name;
  }
}
