import { isDeepStrictEqual } from "node:util";
import type { ClientCapabilities } from "@agentclientprotocol/sdk";
import { capabilitiesInV2 } from "../client/initialize.js";
import { type Call, type Handlers, lineOf, Peer } from "../client/peer.js";
import type { PermissionAnswer } from "../client/permissions.js";
import { WorkspaceFiles } from "../client/services/files.js";
import { serve } from "../client/services/index.js";
import type { SpawnedAgent } from "../machine/agent/process.js";
import type { Gateway } from "../model/gateway/gateway.js";
import type { ScriptedModel } from "../model/server.js";
import { commandsIn } from "../protocol/accessors.js";
import type { ProtocolVersion } from "../protocol/versions.js";
import { StallWatch } from "../run/pool/stalls.js";
import type { JsonObject } from "../support/json.js";
import { asString } from "../support/json.js";
import { LIMITS } from "../support/limits.js";
import type { Emit } from "../trace/events.js";
import { Activities } from "./activity.js";
import type { DriveContext } from "./context.js";
import { provenBy } from "./context.js";
import { OpenTurns } from "./open-turns.js";
import { OwnWork } from "./own-work.js";
import { PromptCalls } from "./prompt-calls.js";
import { AgentFailure } from "./stops.js";
import type { TraceSink } from "./trace-sink.js";

/** The plumbing under a connection's verbs: one agent process, its JSON-RPC peer and its model. */
export class AgentChannel {
  readonly peer: Peer;
  readonly turns = new OpenTurns();
  readonly activities = new Activities();
  readonly ownWork: OwnWork;
  readonly version: ProtocolVersion;
  readonly emit: Emit;
  readonly stalls = new StallWatch((ms) => this.emit({ event: "stall", ms }));
  readonly startedAt = performance.now();
  /** For each session that was ever opened, whether the current scenario has it open. */
  readonly sessions = new Map<string, boolean>();
  /** The slash commands that each session last advertised. */
  readonly commands = new Map<unknown, string[]>();
  offered: ClientCapabilities = {};
  initializeResult: JsonObject | undefined;
  lastTurnFailed = false;
  /** An agent may rightly pause after an error of its model, which the next scenario would take for slowness. */
  modelFailed = false;
  /** It accepted something that was wrong on purpose, and may be the worse for it. */
  tookBadInput = false;
  /** It was given a setting that other scenarios do not expect, and may have stored it. */
  wasAdjusted = false;
  /** A reply never came, so the agent has no claim to a polite shutdown. */
  hung = false;
  closing: Promise<void> | undefined;
  private readonly earlierScenarios: string[] = [];
  private requestsServed = 0;
  /** Only in v2, where the reply to a prompt does not end its turn. */
  private readonly prompts: PromptCalls | undefined;

  constructor(
    public context: DriveContext,
    readonly process: SpawnedAgent,
    readonly sink: TraceSink,
    readonly model: ScriptedModel | undefined,
    readonly gateway: Gateway | undefined,
    readonly cwd: string,
    receipts: Map<unknown, Set<unknown>>,
  ) {
    this.version = context.settings.protocolVersion;
    this.prompts = this.version === 2 ? new PromptCalls(receipts) : undefined;
    this.emit = sink.emit;
    this.ownWork = new OwnWork(cwd, context.settings.prompts.tool);
    this.peer = new Peer((outgoing) => process.send(outgoing), this.handlers());
    process.onLine = (reading) => this.peer.receive(reading);
    void process.gone.opened.then(() => {
      this.peer.abandonAll();
      this.prompts?.abandonAll();
    });
  }

  /** It was offered what the run's client offers, so what it shows holds for other scenarios too. */
  get hasUsualOffer(): boolean {
    return isDeepStrictEqual(this.offered, this.context.settings.client.capabilities);
  }

  /** Nothing suggests that another scenario would fare worse with this process than with a new one. */
  get isSound(): boolean {
    const isSuspect = this.lastTurnFailed || this.modelFailed || this.tookBadInput || this.hung;
    return (
      this.initializeResult !== undefined &&
      !isSuspect &&
      !this.closing &&
      !this.process.gone.isOpen &&
      this.peer.isIdle &&
      this.prompts?.isIdle !== false
    );
  }

  moveTo(context: DriveContext): void {
    this.earlierScenarios.push(this.context.scenarioId);
    this.context = context;
    this.model?.beginTrace();
    this.gateway?.beginTrace();
    for (const id of this.sessions.keys()) this.sessions.set(id, false);
    this.sink.moveTo(context.emitFor(1), {
      sessions: [...this.sessions.keys(), ...this.activities.childIds],
      after: [...this.earlierScenarios],
      proven: provenBy(context.agentFacts),
    });
  }

  prepare(method: string, params: unknown, probe?: string, id?: string | number): Call {
    if (this.process.gone.isOpen) throw new AgentFailure("the agent had exited");
    this.turns.noteRequest(method);
    const call = this.peer.prepare(method, params, probe, id);
    this.prompts?.sent(method, params, call);
    return call;
  }

  /** The call ends when the prompt's turn does. */
  preparePrompt(params: JsonObject, probe: string | undefined, onReceipt: () => void): Call {
    const call = this.prepare("session/prompt", params, probe);
    return this.prompts?.turnOf(call, params, onReceipt) ?? call;
  }

  /** The line of a notification, which the caller is about to send. */
  notification(method: string, params: unknown): string {
    this.prompts?.sent(method, params);
    return lineOf({ method, params });
  }

  notify(method: string, params: unknown, marks: { probe?: string; moment?: string } = {}): void {
    this.process.send({ line: this.notification(method, params), ...marks });
  }

  giveUp(reason: string): never {
    this.hung = true;
    throw new AgentFailure(reason);
  }

  async destroy(): Promise<void> {
    this.stalls.stop();
    await this.process.destroy();
    this.gateway?.close();
  }

  private handlers(): Handlers {
    const files = new WorkspaceFiles(this.cwd);
    const decide = (request: JsonObject): Promise<PermissionAnswer> =>
      this.turns.decide(this.activities.of(asString(request.sessionId)).rootId, request);
    return {
      update: (params) => {
        this.turns.update(params);
        this.ownWork.update(params);
        this.prompts?.update(params);
        this.activities.update(params);
        const commands = commandsIn(params.update);
        if (commands && this.commands.size < LIMITS.trackedItems) this.commands.set(params.sessionId, commands);
      },
      withdraw: () => this.activities.withdrawals++,
      request: (method, params) => {
        if (++this.requestsServed <= LIMITS.agentRequests)
          return serve(
            { offered: this.version === 1 ? this.offered : capabilitiesInV2(this.offered), files, decide },
            method,
            params,
          );
        this.emit({
          event: "limit",
          message: `The agent sent more than the limit of ${LIMITS.agentRequests} requests.`,
        });
        return new Promise(() => {});
      },
    };
  }
}
