import { join } from "node:path";
import { prepareLaunch } from "../agent/launch.js";
import { AgentProcess } from "../agent/process.js";
import { DESKTOP_CAPABILITIES } from "../desktop/initialize.js";
import type { Handover } from "../pool/process-pool.js";
import { Workspace } from "../pool/workspace.js";
import { pointedAtModel, withoutProxyForLoopback } from "../stubs/model/environment.js";
import { ScriptedModel } from "../stubs/model/server.js";
import type { Emit } from "../trace/events.js";
import { AgentChannel } from "./channel.js";
import { Connection } from "./connection.js";
import { type DriveContext, ScenarioStop } from "./context.js";
import type { Scenario } from "./scenario.js";
import { TraceSink } from "./trace-sink.js";

/** The agent processes of one scenario, and their folders: from getting them to being rid of them. */
export class ScenarioProcesses {
  private channels: AgentChannel[] = [];
  private inherited: AgentChannel | undefined;
  private folders: Workspace | undefined;
  private hasLane = false;
  private disposed = false;

  constructor(
    private readonly context: DriveContext,
    private readonly sharing: Scenario["process"],
  ) {}

  get workspace(): Workspace {
    this.refuseIfDisposed();
    this.folders ??= new Workspace(this.context.settings.workspace);
    return this.folders;
  }

  /** Writes to the trace in the name of the latest process. */
  get emit(): Emit {
    return this.context.emitFor(this.channels.length);
  }

  /** Waits for the scenario's turn to have an agent. */
  async admit(): Promise<void> {
    const { context } = this;
    const receive = ({ channel, workspace }: Handover): void => {
      [this.channels, this.inherited, this.folders] = [[channel], channel, workspace];
      channel.moveTo(context);
      if (this.disposed) void this.dispose();
    };
    await context.pool.take(this.sharing === undefined ? undefined : receive);
    this.hasLane = true;
    if (this.disposed) await this.dispose();
    this.refuseIfDisposed();
    await context.machine.enter();
  }

  /** The initialized process that an earlier scenario left, if any. It is given out once. */
  takeInherited(): Connection | undefined {
    const channel = this.inherited;
    this.inherited = undefined;
    return channel && new Connection(channel);
  }

  async spawn(): Promise<Connection> {
    const { context, workspace } = this;
    const { recipe, scriptedModel, modelTools } = context.settings;
    const sink = new TraceSink(context.emitFor(this.channels.length + 1));
    const setup = {
      emit: sink.emit,
      nextNumber: () => workspace.nextNumber(),
      use: context.profile,
      overrides: modelTools,
      workspace: workspace.cwd,
    };
    const model = scriptedModel ? new ScriptedModel(setup) : undefined;
    try {
      const url = await model?.listen();
      this.refuseIfDisposed();
      const env = url ? pointedAtModel(process.env, url) : withoutProxyForLoopback(process.env);
      const agent = await AgentProcess.start(
        prepareLaunch(recipe, env, join(workspace.scratch, "home"), url),
        sink.emit,
      );
      const channel = new AgentChannel(context, agent, sink, model, workspace.cwd);
      this.channels.push(channel);
      return new Connection(channel);
    } catch (error) {
      model?.close();
      throw error;
    }
  }

  /** Leaves the last process to a waiting scenario if it is fit for that, and closes all others. */
  async finish(): Promise<void> {
    const last = this.channels.at(-1);
    const isFit = (): boolean => this.sharing === "shared" && last?.offered === DESKTOP_CAPABILITIES && last.isSound;
    const heir = isFit() && this.context.pool.isSharing ? last : undefined;
    if (heir) await new Connection(heir).closeSessions();
    this.context.machine.leave();
    await Promise.all(this.channels.filter((channel) => channel !== heir).map((channel) => channel.close()));
    if (heir && isFit() && this.context.pool.handOver({ channel: heir, workspace: this.workspace })) {
      [this.channels, this.folders, this.hasLane] = [[], undefined, false];
    } else await heir?.close();
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    this.context.machine.leave();
    await Promise.all(this.channels.map((channel) => channel.destroy()));
    this.folders?.remove();
    if (this.hasLane) this.context.pool.release();
    this.hasLane = false;
  }

  /** An interrupted scenario's code runs on for a moment, and must start nothing new. */
  private refuseIfDisposed(): void {
    if (this.disposed) throw new ScenarioStop("the scenario is over");
  }
}
