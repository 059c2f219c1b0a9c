import { realpathSync } from "node:fs";
import { SpawnedAgent } from "../machine/agent/process.js";
import { type McpKind, type McpStub, mcpStub } from "../machine/mcp/servers.js";
import { Workspace } from "../machine/workspace.js";
import { Originals } from "../model/originals.js";
import { ScriptedTexts } from "../model/scripted-texts.js";
import { ScriptedModel } from "../model/server.js";
import { StoredReplies } from "../model/stored-replies.js";
import type { Place } from "../run/pool/place.js";
import { type Wear, worstOf } from "../run/pool/wear.js";
import type { Emit } from "../trace/events.js";
import { withArguments } from "./asking.js";
import { AgentChannel, pathsOf, TraceSink } from "./channel.js";
import { Complaints } from "./complaints.js";
import { Connection } from "./connection.js";
import { type DriveContext, provenBy } from "./context.js";
import type { ScenarioInfo } from "./scenario-info.js";
import { shutDown } from "./shutdown.js";
import { AgentFailure, FailedAssertion, ScenarioStop } from "./stops.js";
import type { Circumstances } from "./surroundings.js";

/** What outlasts a restart of the agent. */
class Memory {
  readonly stored = new StoredReplies();
  readonly scriptedTexts = new ScriptedTexts();
  readonly originals = new Originals();
  /** The last number of a script or a request to the model. */
  number = 0;
  /** An agent may stay connected to an MCP server for as long as it lives. */
  readonly servers: McpStub[] = [];
}

/** A live agent process that one scenario leaves to another, with the folders that it works in. */
export interface Handover {
  channel: AgentChannel;
  workspace: Workspace;
  memory: Memory;
  wear: Wear;
}

export interface PooledContext extends DriveContext {
  machine: Place<Handover>;
}

/** The agent processes of one try at a scenario, and their folders: from getting them to being rid of them. */
export class ScenarioProcesses {
  private channels: AgentChannel[] = [];
  private inherited: AgentChannel | undefined;
  /** Of the process that another scenario left, if it got one. */
  private inheritedWear: Wear | undefined;
  private memory = new Memory();
  private folders: Workspace | undefined;
  private disposed = false;
  private readonly complaints: Complaints;

  /** `earlier` is how many processes the scenario had in its first try, if this is its second. */
  constructor(
    private readonly context: PooledContext,
    private readonly scenario: Pick<
      ScenarioInfo,
      "process" | "wear" | "changesSettings" | "needsOwnHome" | "throughLink"
    >,
    private readonly earlier?: number,
  ) {
    this.complaints = new Complaints(context);
  }

  get count(): number {
    return (this.earlier ?? 0) + this.channels.length;
  }

  /** What, of the harness's own doing, may have kept the agent from starting. */
  get startCondition(): "inherited" | "crowded" | undefined {
    if (this.inheritedWear) return "inherited";
    return this.context.machine.wasCrowded ? "crowded" : undefined;
  }

  get workspace(): Workspace {
    this.refuseIfDisposed();
    if (!this.folders) {
      this.folders = new Workspace(this.context.settings.workspace);
      this.folders.enter(this.scenario.throughLink);
    }
    return this.folders;
  }

  /** Writes to the trace in the name of the latest process. */
  get emit(): Emit {
    return this.context.emitFor(this.count);
  }

  /** Waits for the scenario's turn to have an agent. */
  async admit(): Promise<void> {
    const { context } = this;
    const receive = ({ channel, workspace, memory, wear }: Handover): void => {
      this.memory = memory;
      [this.channels, this.inherited, this.folders, this.inheritedWear] = [[channel], channel, workspace, wear];
      workspace.enter(this.scenario.throughLink);
      channel.moveTo(context);
    };
    const { changesSettings, needsOwnHome } = this.scenario;
    const mayDisturb = !context.settings.recipe.home && context.mayChangeSettings && (changesSettings || needsOwnHome);
    const wantsAlone = Boolean(this.earlier !== undefined || mayDisturb);
    await context.machine.enter({ wantsAlone, takes: this.terms.takes, receive });
    if (this.disposed) await this.dispose();
    this.refuseIfDisposed();
  }

  /** The initialized process that an earlier scenario left, if any. It is given out once. */
  takeInherited(): Connection | undefined {
    const channel = this.inherited;
    this.inherited = undefined;
    return channel && new Connection(channel);
  }

  /** Keeps the latest process for the scenario itself, on the terms on which it would have taken another's. */
  keepsLast(): boolean {
    const last = this.channels.at(-1);
    const isWorthKeeping = this.context.machine.isSharing && this.context.machine.mayWear && this.terms.takes;
    this.inherited = isWorthKeeping && last?.isSound ? last : undefined;
    return this.inherited !== undefined;
  }

  /** Starts an MCP server, which lives as long as the agent's processes do. */
  async startServer(kind: McpKind): Promise<McpStub> {
    const stub = await mcpStub(kind, this.workspace.scratch, this.context.fail);
    this.memory.servers.push(stub);
    return stub;
  }

  async spawn(circumstances: Circumstances = {}): Promise<Connection> {
    const { flags } = circumstances;
    const { context, workspace, memory } = this;
    const { recipe, scriptedModel, expect } = context.settings;
    const sink = new TraceSink(context.emitFor(this.count + 1));
    let channel: AgentChannel | undefined;
    const setup = {
      emit: sink.emit,
      fail: (error: unknown) => (channel?.context ?? context).fail(error),
      nextNumber: () => ++memory.number,
      // The tools that it has with flags are not the usual ones.
      use: flags ? {} : context.agentFacts,
      shapes: context.shapes,
      stored: memory.stored,
      scriptedTexts: memory.scriptedTexts,
      originals: memory.originals,
      get overrides() {
        const { settings, asking } = channel?.context ?? context;
        return withArguments(settings.modelTools, asking?.arguments);
      },
      hand: context.settings.hand,
      shouldSee: expect?.modelSees,
      get workspace() {
        return workspace.cwd;
      },
    };
    const model = scriptedModel ? new ScriptedModel(setup) : undefined;
    const open =
      model &&
      (await context.surroundings.gateways.open({
        ...model.troubles,
        model: (request, body, response) => model.route(request, body, response),
        command: recipe.command,
        isStarting: () => !channel?.initializeResult,
        emit: sink.emit,
      }));
    try {
      this.refuseIfDisposed();
      const launch = context.surroundings.launchIn(workspace, open, circumstances);
      let observed = context.fold.conversation.connection;
      const agent = await SpawnedAgent.start(launch, this.complaints.listenTo(launch, sink.emit), () => {
        sink.place = { folder: realpathSync.native(launch.folder), home: launch.env.HOME };
        sink.emit({
          event: "spawn",
          ...sink.place,
          ...pathsOf(workspace),
          flags,
          proven: provenBy(context.agentFacts),
        });
        observed = context.fold.conversation.connection;
      });
      channel = new AgentChannel(context, agent, sink, model, open?.gateway, workspace, observed, launch.env);
      this.channels.push(channel);
      return new Connection(channel);
    } catch (error) {
      open?.gateway.close();
      throw error;
    }
  }

  /** Leaves the last process to a waiting scenario if it is fit for that, and closes all others. */
  async finish(stop: unknown): Promise<void> {
    const { machine } = this.context;
    const last = this.channels.at(-1);
    const hasFailed = stop instanceof AgentFailure || stop instanceof FailedAssertion;
    if (!hasFailed) last?.footprints.atEnd(this.cameFirst);
    // Only now, since that look must be taken alone.
    if (stop === undefined) this.context.onPlayed?.(this.context.fold.conversation);
    const mayPassOn = last && !hasFailed && machine.isSharing;
    const wearNow = (): Wear | undefined => (mayPassOn ? this.wearOf(last, stop === undefined) : undefined);
    const passedOn = wearNow() && last;
    if (passedOn?.isSound) await new Connection(passedOn).closeSessions();
    machine.rest();
    await Promise.all(this.channels.filter((channel) => channel !== passedOn).map(shutDown));
    if (!passedOn) return;
    const wear = wearNow();
    if (wear && machine.handOver({ channel: passedOn, workspace: this.workspace, memory: this.memory, wear }, wear))
      [this.channels, this.folders, this.memory] = [[], undefined, new Memory()];
    else await shutDown(passedOn);
  }

  /** Records what the agent's surroundings may have lacked, once its processes have said their last. */
  hearComplaints(failedToStart: boolean): void {
    if (this.folders) this.complaints.actOn(failedToStart, this.folders.home, this.emit);
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    this.context.machine.rest();
    await Promise.all(this.channels.map((channel) => channel.destroy()));
    for (const server of this.memory.servers.splice(0)) server.close();
    this.folders?.remove();
    this.context.machine.leave();
  }

  /** The most worn process that the scenario takes, and the least that it wears one. */
  private get terms(): { takes?: Wear; leaves?: Wear } {
    const { process: sharing, wear } = this.scenario;
    return {
      takes: sharing && "clean",
      leaves: sharing === "shared" ? "clean" : undefined,
      ...(this.context.machine.mayWear && wear),
    };
  }

  /** Nothing if nobody may have it. Its HOME goes with it, and so whatever any of the scenario's processes has stored. */
  private wearOf(last: AgentChannel, ranToEnd: boolean): Wear | undefined {
    const { leaves } = this.terms;
    if (!leaves || !last.hasUsualOffer || !last.isAtRest) return undefined;
    if (!last.isSound || this.channels.some(({ isSpent }) => isSpent)) return "spent";
    if (!this.channels.some(({ wasAdjusted }) => wasAdjusted)) return worstOf(leaves, this.inheritedWear);
    // Every scenario works with an agent that asks permission, so that setting need not be put back.
    const isHarmless = ranToEnd && (leaves === "changed" || this.context.asking !== undefined);
    return isHarmless ? worstOf(leaves, this.inheritedWear, "changed") : "spent";
  }

  /** No turn of the run came before it, and nothing ran beside it. */
  private get cameFirst(): boolean {
    const { header, contact } = this.context.fold.conversation;
    return !this.startCondition && this.earlier === undefined && (header?.order === 0 || !contact.followsTurn);
  }

  /** An interrupted scenario's code runs on for a moment, and must start nothing new. */
  private refuseIfDisposed(): void {
    if (this.disposed) throw new ScenarioStop("the scenario is over");
  }
}
