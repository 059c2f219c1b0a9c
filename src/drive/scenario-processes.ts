import { realpathSync } from "node:fs";
import { SpawnedAgent } from "../machine/agent/process.js";
import { Workspace } from "../machine/workspace.js";
import { Originals } from "../model/originals.js";
import { ScriptedTexts } from "../model/scripted-texts.js";
import { ScriptedModel } from "../model/server.js";
import { StoredReplies } from "../model/stored-replies.js";
import type { Place } from "../run/pool/place.js";
import type { Emit } from "../trace/events.js";
import { withArguments } from "./asking.js";
import { AgentChannel, pathsOf, TraceSink } from "./channel.js";
import { Complaints } from "./complaints.js";
import { Connection } from "./connection.js";
import { type DriveContext, provenBy } from "./context.js";
import type { ScenarioInfo } from "./scenario-info.js";
import { shutDown } from "./shutdown.js";
import { ScenarioStop } from "./stops.js";
import type { Circumstances } from "./surroundings.js";

/** What outlasts a restart of the agent. */
class Memory {
  readonly stored = new StoredReplies();
  readonly scriptedTexts = new ScriptedTexts();
  readonly originals = new Originals();
  /** The last number of a script or a request to the model. */
  number = 0;
}

/** A live agent process that one scenario leaves to another, with the folders that it works in. */
export interface Handover {
  channel: AgentChannel;
  workspace: Workspace;
  memory: Memory;
}

export interface PooledContext extends DriveContext {
  machine: Place<Handover>;
}

/** The agent processes of one try at a scenario, and their folders: from getting them to being rid of them. */
export class ScenarioProcesses {
  private channels: AgentChannel[] = [];
  private inherited: AgentChannel | undefined;
  private wasInherited = false;
  private memory = new Memory();
  private folders: Workspace | undefined;
  private disposed = false;
  private readonly complaints: Complaints;

  /** `earlier` is how many processes the scenario had in its first try, if this is its second. */
  constructor(
    private readonly context: PooledContext,
    private readonly scenario: Pick<ScenarioInfo, "process" | "changesSettings" | "needsOwnHome" | "throughLink">,
    private readonly earlier?: number,
  ) {
    this.complaints = new Complaints(context);
  }

  get count(): number {
    return (this.earlier ?? 0) + this.channels.length;
  }

  /** What, of the harness's own doing, may have kept the agent from starting. */
  get startCondition(): "inherited" | "crowded" | undefined {
    if (this.wasInherited) return "inherited";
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
    const receive = ({ channel, workspace, memory }: Handover): void => {
      this.memory = memory;
      [this.channels, this.inherited, this.folders, this.wasInherited] = [[channel], channel, workspace, true];
      workspace.enter(this.scenario.throughLink);
      channel.moveTo(context);
    };
    const { process: sharing, changesSettings, needsOwnHome } = this.scenario;
    const mayDisturb = !context.settings.recipe.home && context.mayChangeSettings && (changesSettings || needsOwnHome);
    await context.machine.enter(Boolean(this.earlier !== undefined || mayDisturb), sharing && receive);
    if (this.disposed) await this.dispose();
    this.refuseIfDisposed();
  }

  /** The initialized process that an earlier scenario left, if any. It is given out once. */
  takeInherited(): Connection | undefined {
    const channel = this.inherited;
    this.inherited = undefined;
    return channel && new Connection(channel);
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
  async finish(mayPassOn: boolean): Promise<void> {
    const { machine } = this.context;
    const last = this.channels.at(-1);
    if (mayPassOn) last?.footprints.atEnd(this.cameFirst);
    // Its HOME goes with it, and with that whatever any of the scenario's processes has stored.
    const isPlain = !this.channels.some(({ wasAdjusted }) => wasAdjusted);
    const isFit = (): boolean =>
      this.scenario.process === "shared" && isPlain && last?.hasUsualOffer === true && last.isSound;
    const passedOn = mayPassOn && isFit() && machine.isSharing ? last : undefined;
    if (passedOn) await new Connection(passedOn).closeSessions();
    machine.rest();
    await Promise.all(this.channels.filter((channel) => channel !== passedOn).map(shutDown));
    if (
      passedOn &&
      isFit() &&
      machine.handOver({ channel: passedOn, workspace: this.workspace, memory: this.memory })
    ) {
      [this.channels, this.folders] = [[], undefined];
    } else if (passedOn) await shutDown(passedOn);
  }

  /** Records what the agent's surroundings may have lacked, once its processes have said their last. */
  hearComplaints(failedToStart: boolean): void {
    if (this.folders) this.complaints.actOn(failedToStart, this.folders.home, this.emit);
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    this.context.machine.rest();
    await Promise.all(this.channels.map((channel) => channel.destroy()));
    this.folders?.remove();
    this.context.machine.leave();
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
