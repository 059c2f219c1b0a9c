import { isDeepStrictEqual } from "node:util";
import type { ClientCapabilities } from "@agentclientprotocol/sdk";
import { type Call, Peer } from "../client/peer.js";
import type { SpawnedAgent } from "../machine/agent/process.js";
import type { Environment, ProcessEntry } from "../machine/system/system.js";
import type { Workspace } from "../machine/workspace.js";
import type { Gateway } from "../model/gateway/gateway.js";
import type { ScriptedModel } from "../model/server.js";
import type { ProtocolVersion } from "../protocol/versions.js";
import { StallWatch } from "../run/pool/stalls.js";
import type { AgentProcess } from "../session/types.js";
import type { JsonObject } from "../support/json.js";
import type { Emit, Proven, WireEvent, WorkspacePaths } from "../trace/events.js";
import { AgentRequests } from "./agent-requests.js";
import { type DriveContext, provenBy } from "./context.js";
import { FootprintWatch } from "./footprint-watch.js";
import { OpenTurns } from "./open-turns.js";
import { OwnWork } from "./own-work.js";
import { AgentFailure } from "./stops.js";

export const pathsOf = ({ path, link }: Workspace): WorkspacePaths => ({ workspace: path, link });

/** The plumbing under a connection's verbs: one agent process, its JSON-RPC peer and its model. */
export class AgentChannel {
  readonly peer: Peer;
  readonly turns = new OpenTurns(this);
  readonly ownWork: OwnWork;
  readonly version: ProtocolVersion;
  readonly emit: Emit;
  readonly stalls = new StallWatch((ms) => this.emit({ event: "stall", ms }));
  readonly startedAt = performance.now();
  footprints: FootprintWatch = new FootprintWatch(this);
  offered: ClientCapabilities = {};
  initializeResult: JsonObject | undefined;
  lastTurnFailed = false;
  /**
   * It may be the worse for bad input that it took, for a choice made for good, or for a setting that it would not take
   * back. After an error of its model it may rightly pause, which the next scenario would take for slowness.
   */
  isSpent = false;
  /** It was given a setting that other scenarios do not expect, and may have stored it. */
  wasAdjusted = false;
  /** A reply never came, so the agent has no claim to a polite shutdown. */
  hung = false;
  closing: Promise<void> | undefined;
  private readonly requests: AgentRequests;
  private readonly earlierScenarios: string[] = [];

  constructor(
    public context: DriveContext,
    readonly process: SpawnedAgent,
    readonly sink: TraceSink,
    readonly model: ScriptedModel | undefined,
    readonly gateway: Gateway | undefined,
    readonly workspace: Workspace,
    /** What the fold of the current scenario knows of the process. */
    public observed: AgentProcess,
    env: Environment,
  ) {
    this.version = context.settings.protocolVersion;
    this.emit = sink.emit;
    this.ownWork = new OwnWork(workspace, context.settings.prompts.tool);
    this.requests = new AgentRequests(this, env);
    this.peer = new Peer((outgoing) => process.send(outgoing), this.requests, context.settings.client);
    process.onLine = (reading) => this.peer.receive(reading);
    void process.gone.opened.then(() => {
      this.peer.abandonAll();
      for (const turn of this.turns.open.values()) turn.look();
    });
    this.followFold();
  }

  get cwd(): string {
    return this.workspace.cwd;
  }

  /** It was offered what the run's client offers, so what it shows holds for other scenarios too. */
  get hasUsualOffer(): boolean {
    return isDeepStrictEqual(this.offered, this.context.settings.client.capabilities);
  }

  /** The process is neither gone nor being ended. */
  get isOpen(): boolean {
    return !this.closing && !this.process.gone.isOpen;
  }

  /** Nothing suggests that another scenario's turns would fare worse with this process than with a new one. */
  get isSound(): boolean {
    return this.isAtRest && !this.lastTurnFailed && !this.isSpent;
  }

  /** It has answered all that it was asked, and is ready for more. */
  get isAtRest(): boolean {
    return (
      this.initializeResult !== undefined &&
      !this.hung &&
      this.isOpen &&
      this.peer.isIdle &&
      this.requests.terminals.areAllReleased &&
      this.turns.open.size === 0
    );
  }

  /** Of every session that it has had, in any scenario. */
  get sessionIds(): string[] {
    return [...this.observed.earlierSessions, ...this.observed.sessions.keys()];
  }

  /** What it has started since then, by itself or in the client's terminals. */
  processesSince(time: number): ProcessEntry[] {
    return [...this.process.descendantsSince(time), ...this.requests.terminals.processesSince(time)];
  }

  moveTo(context: DriveContext): void {
    this.earlierScenarios.push(this.context.scenarioId);
    this.context = context;
    this.wasAdjusted = false;
    this.model?.beginTrace();
    this.gateway?.beginTrace();
    this.sink.moveTo(context.emitFor(1), {
      sessions: this.sessionIds,
      after: [...this.earlierScenarios],
      proven: provenBy(context.agentFacts),
      ...pathsOf(this.workspace),
    });
    this.observed = context.fold.conversation.connection;
    this.footprints = new FootprintWatch(this);
    this.followFold();
  }

  prepare(method: string, params: unknown, probe?: string, id?: string | number): Call {
    if (this.process.gone.isOpen) throw new AgentFailure("the agent had exited");
    return this.peer.prepare(method, params, probe, id);
  }

  notify(method: string, params: unknown, labels: { probe?: string; moment?: string } = {}): void {
    this.process.send({ line: this.peer.notification(method, params), ...labels });
  }

  giveUp(reason: string): never {
    this.hung = true;
    throw new AgentFailure(reason);
  }

  async destroy(): Promise<void> {
    this.stalls.stop();
    await this.process.destroy();
    await this.requests.terminals.close();
    this.gateway?.close();
  }

  /** The fold has taken each line before the peer gets it. */
  private followFold(): void {
    const { fold } = this.context;
    fold.subscribe({
      ...this.turns.listeners,
      update: (update) => {
        if (fold.conversation.connection !== this.observed) return;
        this.ownWork.update(update.sessionId, update.body);
        this.turns.atWorkIn(update.sessionId)?.update(update);
      },
    });
  }
}

const LONGEST_HANDSHAKE = 20;

/** Where one process's events go. It can be moved to another scenario's trace. */
export class TraceSink {
  private readonly handshake: Omit<WireEvent, "t">[] = [];
  private isInHandshake = true;

  /** Where the process was started, which each of its traces records. */
  place: { folder?: string; home?: string } = {};

  constructor(private target: Emit) {}

  readonly emit: Emit = (event, at, reading) => {
    if (this.isInHandshake && event.event === undefined && this.handshake.length < LONGEST_HANDSHAKE)
      this.handshake.push(event);
    this.target(event, at, reading);
  };

  handshakeDone(): void {
    this.isInHandshake = false;
  }

  /** The new trace opens with a copy of the handshake, so that it holds all that its verdict rests on. */
  moveTo(
    target: Emit,
    past: { sessions: string[]; after: string[]; proven: Proven | undefined } & WorkspacePaths,
  ): void {
    this.target = target;
    target({ event: "takeover", ...past, ...this.place });
    for (const event of this.handshake) target(event);
  }
}
