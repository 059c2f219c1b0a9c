import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { McpServer } from "@agentclientprotocol/sdk";
import { prepareLaunch } from "../agent/launch.js";
import { AgentProcess } from "../agent/process.js";
import { type McpKind, type McpStub, mcpStub } from "../stubs/mcp/servers.js";
import { pointedAtModel, withoutProxyForLoopback } from "../stubs/model/environment.js";
import { ScriptedModel } from "../stubs/model/server.js";
import { findTool, type ToolKind } from "../stubs/model/tools.js";
import { isOn, modeIdsOf } from "../support/acp.js";
import { objectsAt } from "../support/json.js";
import { comesTrue } from "../support/wait.js";
import { Connection, type InitializeOptions } from "./connection.js";
import { type DriveContext, type Prompts, Stop } from "./context.js";
import { createJob, type Job } from "./effects.js";
import { Link } from "./link.js";
import type { Scenario } from "./scenario.js";
import type { Session } from "./session.js";
import { Workspace } from "./workspace.js";

const MCP_WAIT_MS = 5000;

/** What a scenario works with: it starts agents and owns all that they need. */
export class Driver {
  readonly prompts: Prompts;
  private readonly links: Link[] = [];
  private readonly mcpStubs = new Map<McpKind, McpStub>();
  private folders: Workspace | undefined;
  private scenario: Scenario | undefined;
  private numbers = 0;
  private disposed = false;

  /** @internal */
  constructor(private readonly context: DriveContext) {
    this.prompts = context.settings.prompts;
  }

  /** The sessions' `cwd`. */
  get cwd(): string {
    return this.workspace.cwd;
  }

  /** Whether the agent has been seen to ask the scripted model. */
  get usesModel(): boolean {
    return this.context.profile.tools !== undefined;
  }

  /** False only when the agent is known to have neither config options nor modes. */
  get mayHaveSettings(): boolean {
    const { session } = this.context.profile;
    return !session || objectsAt(session, "configOptions").length + modeIdsOf(session.modes).length > 0;
  }

  /** Starts the agent and opens a session. */
  async open(options?: InitializeOptions): Promise<Session> {
    return (await this.start(options)).newSession();
  }

  /** Starts the agent and initializes it. */
  async start(options?: InitializeOptions): Promise<Connection> {
    const agent = await this.spawn();
    await agent.initialize(options);
    this.checkApplies();
    return agent;
  }

  /** Starts the agent and sends it nothing. All processes of a scenario share a workspace and a HOME. */
  async spawn(): Promise<Connection> {
    const { context, workspace } = this;
    const { recipe, scriptedModel, modelTools } = context.settings;
    const emit = context.emitFor(this.links.length + 1);
    const setup = {
      emit,
      nextNumber: () => ++this.numbers,
      use: context.profile,
      overrides: modelTools,
      workspace: workspace.cwd,
    };
    const model = scriptedModel ? new ScriptedModel(setup) : undefined;
    try {
      const url = await model?.listen();
      this.refuseIfDisposed();
      const env = url ? pointedAtModel(process.env, url) : withoutProxyForLoopback(process.env);
      const agent = await AgentProcess.start(prepareLaunch(recipe, env, join(workspace.scratch, "home"), url), emit);
      const link = new Link(context, agent, emit, model, workspace.cwd);
      this.links.push(link);
      return new Connection(link);
    } catch (error) {
      model?.close();
      throw error;
    }
  }

  /** Finds out, with one turn in a process of its own if need be, whether the agent asks the scripted model. */
  async learnModelUse(): Promise<void> {
    const { settings, profile } = this.context;
    if (!settings.scriptedModel || profile.sawTurn || this.usesModel) return;
    const session = await this.open();
    await session.prompt(this.prompts.text);
    await session.agent.close();
  }

  /** Whether the agent offers the scripted model a tool of this kind. */
  hasTool(kind: ToolKind): boolean {
    return findTool(kind, this.context.profile.tools ?? [], this.context.settings.modelTools) !== undefined;
  }

  /** Ends the scenario if the agent uses the scripted model and offers it no such tool. */
  needTool(kind: ToolKind): void {
    if (this.usesModel && !this.hasTool(kind))
      this.notApplicable(`the agent offers its model no ${kind} tool; "modelTools" can name one`);
  }

  /** Ends the scenario if the agent is known to advertise none of these capabilities. */
  needFeature(...features: string[]): void {
    const { greeting } = this.context.profile;
    if (greeting && !features.some((feature) => isOn(greeting.agentCapabilities, feature))) {
      this.notApplicable(`the agent does not advertise ${features.join(" or ")}`);
    }
  }

  /** Ends the scenario if the user forbade allowing tools. */
  needAllow(): void {
    if (!this.context.settings.mayAllow) this.skip("--permissions reject never allows a tool");
  }

  /** The number of trials that the user asked for, or else `usual`. */
  trials(usual: number): number {
    return this.context.settings.repeat ?? usual;
  }

  job({ long = false } = {}): Job {
    // A folder of the user's is left as it is.
    return createJob(this.context.settings.workspace === undefined ? this.cwd : this.folder("jobs"), long);
  }

  hasRun(job: Job): boolean {
    return existsSync(job.path);
  }

  /** Writes a file into the workspace and returns its path. */
  file(name: string, text: string): string {
    writeFileSync(join(this.cwd, name), text);
    return join(this.cwd, name);
  }

  /** Makes a temporary folder beside the workspace. */
  folder(name: string): string {
    return this.workspace.folder(name);
  }

  /** An entry for `mcpServers` that leads to a server of the harness. */
  async mcpServer(kind: McpKind): Promise<McpServer> {
    this.mcpStubs.set(kind, await mcpStub(kind, this.workspace.scratch));
    return (this.mcpStubs.get(kind) as McpStub).entry;
  }

  /** Records whether the agent has connected to a server, after giving it some time to. */
  async lookAtMcp(kind: McpKind): Promise<void> {
    const stub = this.mcpStubs.get(kind);
    if (!stub) return;
    await this.context.seat.idle(() => comesTrue(() => stub.look().state === "initialized", MCP_WAIT_MS));
    this.links.at(-1)?.emit({ event: "mcp", server: kind, ...stub.look() });
  }

  /** Runs a measurement while no other scenario works. */
  alone<Result>(measure: () => Promise<Result>): Promise<Result> {
    return this.context.seat.alone(measure);
  }

  /** Ends the scenario as not exercised. */
  skip(reason: string): never {
    throw new Stop(reason);
  }

  notApplicable(reason: string): never {
    throw new Stop(reason, "not-applicable");
  }

  /** @internal */
  async drive(scenario: Scenario): Promise<void> {
    this.scenario = scenario;
    this.checkApplies();
    if (scenario.needsModel) {
      if (!this.context.settings.scriptedModel) this.skip("needs --scripted-model");
      await this.learnModelUse();
      if (!this.usesModel) this.skip("the agent never called the scripted model");
    }
    await scenario.run(this);
  }

  /** @internal */
  async closeAgents(): Promise<void> {
    if (this.links.length > 0) await this.context.seat.idle(() => Promise.all(this.links.map((link) => link.close())));
  }

  /** @internal */
  async dispose(): Promise<void> {
    this.disposed = true;
    await Promise.all(this.links.map((link) => link.destroy()));
    for (const stub of this.mcpStubs.values()) stub.close();
    this.folders?.remove();
  }

  private get workspace(): Workspace {
    this.refuseIfDisposed();
    this.folders ??= new Workspace(this.context.settings.workspace);
    return this.folders;
  }

  /** An interrupted scenario's code runs on for a moment, and must start nothing new. */
  private refuseIfDisposed(): void {
    if (this.disposed) this.skip("the scenario is over");
  }

  private checkApplies(): void {
    if (this.scenario?.features) this.needFeature(...this.scenario.features);
  }
}
