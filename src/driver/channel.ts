import type { AgentProcess } from "../agent/process.js";
import { WorkspaceFiles } from "../desktop/files.js";
import { type Call, type Handlers, lineOf, Peer } from "../desktop/peer.js";
import type { PermissionAnswer } from "../desktop/permissions.js";
import { serve } from "../desktop/services.js";
import type { ScriptedModel } from "../stubs/model/server.js";
import type { JsonObject } from "../support/json.js";
import { LIMITS } from "../support/limits.js";
import { settlesWithin } from "../support/wait.js";
import type { Emit } from "../trace/events.js";
import { type DriveContext, ScenarioStop } from "./context.js";
import type { TraceSink } from "./trace-sink.js";

export interface Deadline {
  /** Waits of one kind share their deadlines. */
  kind: string;
  ms: number;
  /** Running out is not the agent's fault. */
  lenient?: boolean;
  /** If it drags on, the agent is taken to be waiting rather than working, and other scenarios may run. */
  mayIdle?: boolean;
}

/** A session's running turn, as the channel sees it. */
export interface TurnListener {
  update(update: unknown): void;
  decide(request: JsonObject): Promise<PermissionAnswer>;
}

const IDLE_AFTER_MS = 5000;
const EXIT_WAIT_MS = 5000;
const HUNG_EXIT_WAIT_MS = 1000;

/** The plumbing under a connection's verbs: one agent process, its JSON-RPC peer, its model and its deadlines. */
export class AgentChannel {
  readonly peer: Peer;
  readonly turns = new Map<unknown, TurnListener>();
  readonly emit: Emit;
  readonly startedAt = performance.now();
  /** Whether each session that was ever opened belongs to the current scenario. */
  readonly sessions = new Map<string, boolean>();
  offered: unknown;
  initializeResult: JsonObject | undefined;
  /** The latest turn or new session failed, so the process is not passed on. */
  faltered = false;
  /** A reply never came, so the agent has no claim to a polite shutdown. */
  private hung = false;
  private requestsServed = 0;
  private closing: Promise<void> | undefined;

  constructor(
    public context: DriveContext,
    readonly process: AgentProcess,
    readonly sink: TraceSink,
    readonly model: ScriptedModel | undefined,
    readonly cwd: string,
  ) {
    this.emit = sink.emit;
    this.peer = new Peer((outgoing) => process.send(outgoing), this.handlers());
    process.onLine = (line) => this.peer.receive(line);
    void process.gone.opened.then(() => this.peer.abandonAll());
  }

  /** Nothing suggests that another scenario would fare worse with this process than with a new one. */
  get isSound(): boolean {
    return (
      this.initializeResult !== undefined &&
      !this.faltered &&
      !this.hung &&
      !this.closing &&
      !this.process.gone.isOpen &&
      this.peer.isIdle
    );
  }

  moveTo(context: DriveContext): void {
    this.context = context;
    for (const id of this.sessions.keys()) this.sessions.set(id, false);
    this.sink.moveTo(context.emitFor(1), [...this.sessions.keys()]);
  }

  prepare(method: string, params: unknown, probe?: string, id?: string | number): Call {
    if (this.process.gone.isOpen) throw new ScenarioStop("the agent had exited");
    return this.peer.prepare(method, params, probe, id);
  }

  notify(method: string, params: unknown, marks: { probe?: string; moment?: string } = {}): void {
    this.process.send({ line: lineOf({ method, params }), ...marks });
  }

  /** Waits for something, and records a timeout against `call` if the deadline comes first. */
  async wait(until: Promise<unknown>, { kind, ms, lenient, mayIdle }: Deadline, call?: Call): Promise<boolean> {
    const { deadlines, machine } = this.context;
    const waitedMs = lenient ? ms : deadlines.allowance(kind, ms);
    const start = performance.now();
    const waitOut = async (): Promise<boolean> => {
      if (await settlesWithin(until, Math.max(0, start + waitedMs - performance.now()))) {
        deadlines.succeeded(kind, performance.now() - start);
        return true;
      }
      if (!lenient) deadlines.ranOut(kind);
      this.process.flush(waitedMs / 4);
      if (call?.ended.isOpen) this.giveUp("a reply had no newline");
      this.emit({ event: "timeout", id: call?.id, waitedMs, shortened: lenient || waitedMs < ms || undefined });
      return false;
    };
    const isIdle = mayIdle && IDLE_AFTER_MS < waitedMs && !(await settlesWithin(until, IDLE_AFTER_MS));
    return isIdle ? machine.idle(waitOut) : waitOut();
  }

  giveUp(reason: string): never {
    this.hung = true;
    throw new ScenarioStop(reason);
  }

  /** Closes stdin, sees whether the agent leaves by itself and leaves nothing behind, then makes sure. */
  close(): Promise<void> {
    this.closing ??= this.shutDown();
    return this.closing;
  }

  async destroy(): Promise<void> {
    await this.process.destroy();
    this.model?.close();
  }

  private async shutDown(): Promise<void> {
    const { process } = this;
    if (!process.gone.isOpen) {
      process.closeInput();
      const exited = await this.wait(process.exited.opened, {
        kind: "exit",
        ms: this.hung ? HUNG_EXIT_WAIT_MS : EXIT_WAIT_MS,
        lenient: this.hung,
      });
      if (exited && !this.hung && globalThis.process.platform !== "win32")
        this.emit({ event: "orphans", commands: await process.orphans() });
    }
    await this.destroy();
  }

  private handlers(): Handlers {
    const files = new WorkspaceFiles(this.cwd);
    const decide = async (request: JsonObject): Promise<PermissionAnswer> =>
      (await this.turns.get(request.sessionId)?.decide(request)) ?? "reject";
    return {
      update: ({ sessionId, update }) => this.turns.get(sessionId)?.update(update),
      request: (method, params) => {
        if (++this.requestsServed <= LIMITS.agentRequests)
          return serve({ offered: this.offered, files, decide }, method, params);
        this.emit({
          event: "limit",
          message: `The agent sent more than the limit of ${LIMITS.agentRequests} requests.`,
        });
        return new Promise(() => {});
      },
    };
  }
}
