import { join } from "node:path";
import { prepareLaunch } from "../agent/launch.js";
import { AgentProcess } from "../agent/process.js";
import { DESKTOP_CAPABILITIES } from "../desktop/initialize.js";
import { pointedAtModel, withoutProxyForLoopback } from "../stubs/model/environment.js";
import { ScriptedModel } from "../stubs/model/server.js";
import type { Emit } from "../trace/events.js";
import { Connection } from "./connection.js";
import { type DriveContext, Stop } from "./context.js";
import type { Handover } from "./lanes.js";
import { Link } from "./link.js";
import { Outlet } from "./outlet.js";
import type { Scenario } from "./scenario.js";
import { Workspace } from "./workspace.js";

/** The agent processes of one scenario, and their folders: from getting them to being rid of them. */
export class Agents {
  private links: Link[] = [];
  private inherited: Link | undefined;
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
    return this.context.emitFor(this.links.length);
  }

  /** Waits for the scenario's turn to have an agent. */
  async admit(): Promise<void> {
    const { context } = this;
    const receive = ({ link, workspace }: Handover): void => {
      [this.links, this.inherited, this.folders] = [[link], link, workspace];
      link.moveTo(context);
      if (this.disposed) void this.dispose();
    };
    await context.lanes.take(this.sharing === undefined ? undefined : receive);
    this.hasLane = true;
    if (this.disposed) await this.dispose();
    this.refuseIfDisposed();
    await context.seat.enter();
  }

  /** The initialized process that an earlier scenario left, if any. It is given out once. */
  takeInherited(): Connection | undefined {
    const link = this.inherited;
    this.inherited = undefined;
    return link && new Connection(link);
  }

  async spawn(): Promise<Connection> {
    const { context, workspace } = this;
    const { recipe, scriptedModel, modelTools } = context.settings;
    const outlet = new Outlet(context.emitFor(this.links.length + 1));
    const setup = {
      emit: outlet.emit,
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
        outlet.emit,
      );
      const link = new Link(context, agent, outlet, model, workspace.cwd);
      this.links.push(link);
      return new Connection(link);
    } catch (error) {
      model?.close();
      throw error;
    }
  }

  /** Leaves the last process to a waiting scenario if it is fit for that, and closes all others. */
  async finish(): Promise<void> {
    const last = this.links.at(-1);
    const isFit = (): boolean => this.sharing === "shared" && last?.offered === DESKTOP_CAPABILITIES && last.isSound;
    const heir = isFit() && this.context.lanes.isSharing ? last : undefined;
    if (heir) await new Connection(heir).closeSessions();
    this.context.seat.leave();
    await Promise.all(this.links.filter((link) => link !== heir).map((link) => link.close()));
    if (heir && isFit() && this.context.lanes.handOver({ link: heir, workspace: this.workspace })) {
      [this.links, this.folders, this.hasLane] = [[], undefined, false];
    } else await heir?.close();
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    this.context.seat.leave();
    await Promise.all(this.links.map((link) => link.destroy()));
    this.folders?.remove();
    if (this.hasLane) this.context.lanes.release();
    this.hasLane = false;
  }

  /** An interrupted scenario's code runs on for a moment, and must start nothing new. */
  private refuseIfDisposed(): void {
    if (this.disposed) throw new Stop("the scenario is over");
  }
}
