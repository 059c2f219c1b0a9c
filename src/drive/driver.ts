import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { McpServer } from "@agentclientprotocol/sdk";
import { initializeParams } from "../client/initialize.js";
import type { ClientName } from "../client/profiles/names.js";
import type { ClientProfile } from "../client/profiles/profile.js";
import type { McpKind, McpStub } from "../machine/mcp/servers.js";
import { OwnCommand } from "../machine/own-command.js";
import { SYSTEM } from "../machine/system/index.js";
import type { NamedCall } from "../model/step.js";
import { backgroundArguments, limitArguments } from "../model/tools/arguments.js";
import { callableAmong, findTool, type ToolKind } from "../model/tools/kinds.js";
import { questionCall } from "../model/tools/question.js";
import { type Variation, variedCall } from "../model/tools/variations.js";
import { isOn, modeIdsOf } from "../protocol/accessors.js";
import { agentFeaturesOf, nameOfFeature } from "../protocol/handshake.js";
import type { ProtocolVersion } from "../protocol/versions.js";
import { PATIENCE } from "../session/patience.js";
import { foldersUpFrom } from "../support/disk.js";
import { UsageError } from "../support/errors.js";
import { type JsonObject, objectsAt } from "../support/json.js";
import { clip, showTime } from "../support/text.js";
import { howToName } from "../support/tool-advice.js";
import { comesTrue, Latch, settlesWithin } from "../support/wait.js";
import { FILE_TEXT_KEPT, type Observation } from "../trace/events.js";
import { newMark } from "../trace/marks.js";
import type { Connection, InitializeOptions, Session } from "./connection.js";
import { type DriveContext, type Prompts, servesModel } from "./context.js";
import { createJob, type Job, type JobOptions } from "./job.js";
import { MachineLooks } from "./machine-looks.js";
import type { ScenarioInfo } from "./scenario-info.js";
import type { ScenarioProcesses } from "./scenario-processes.js";
import { ScenarioStop } from "./stops.js";
import type { Circumstances } from "./surroundings.js";

const NEVER_CALLED = "the agent never called the scripted model";
const MCP_WAIT_MS = 5000;

/** What a scenario works with: it starts agents and owns all that they need. */
export class Driver {
  /** @internal */
  readonly prompts: Prompts;
  /** @internal The slash commands that the user's config calls harmless, without their slash. */
  readonly slashCommands: string[];
  /** @internal */
  readonly machine: MachineLooks;

  private readonly disposed = new Latch();
  private readonly mcpStubs = new Map<McpKind, McpStub>();

  /** @internal */
  constructor(
    private readonly context: DriveContext,
    private readonly scenario: ScenarioInfo,
    private readonly processes: ScenarioProcesses,
  ) {
    this.prompts = context.settings.prompts;
    this.slashCommands = context.settings.slashCommands;
    this.machine = new MachineLooks(context, () => processes.workspace);
  }

  /** The version of the protocol that this run speaks. */
  get protocolVersion(): ProtocolVersion {
    return this.context.settings.protocolVersion;
  }

  /** The client that this scenario plays. */
  get client(): ClientName {
    return this.profile.name;
  }

  /** @internal */
  get profile(): ClientProfile {
    return this.context.settings.client;
  }

  /** @internal The user has named an auth method, which each process is logged in with. */
  get logsIn(): boolean {
    return this.context.settings.authMethod !== undefined;
  }

  /** @internal The params with which `initialize` offers a version. */
  offerOf(version: number): JsonObject {
    return initializeParams(version, this.context.settings.client);
  }

  /** @internal The user's deadline for one reply or turn. */
  get timeoutMs(): number {
    return this.context.settings.timeoutMs;
  }

  /** The workspace, which is the `cwd` of every session. */
  get cwd(): string {
    return this.processes.workspace.cwd;
  }

  /** @internal Whether the run serves the scripted model. */
  get servesModel(): boolean {
    return servesModel(this.context);
  }

  /** @internal Whether the user lets tools be allowed. */
  get mayAllow(): boolean {
    return this.context.settings.mayAllow;
  }

  /** @internal The config's lists of arguments, each of which must make a difference. */
  get flags(): string[][] {
    return this.context.settings.flags;
  }

  /** @internal Whether the agent has been seen to ask the scripted model. */
  get usesModel(): boolean {
    return this.context.agentFacts.tools !== undefined;
  }

  /** @internal False only when the agent is known to have neither config options nor modes. */
  get mayHaveSettings(): boolean {
    const { session } = this.context.agentFacts;
    return !session || objectsAt(session, "configOptions").length + modeIdsOf(session.modes).length > 0;
  }

  /** Starts the agent and opens a session. */
  async open(options?: InitializeOptions): Promise<Session> {
    return (await this.start(options)).newSession();
  }

  /** Starts the agent and initializes it. */
  async start(options?: InitializeOptions): Promise<Connection> {
    const inherited = options ? undefined : this.processes.takeInherited();
    if (inherited) return inherited;
    const agent = await this.spawn();
    await agent.initialize(options);
    this.checkApplies();
    return agent;
  }

  /** @internal The same, in other circumstances. */
  async startWith(circumstances: Circumstances): Promise<Connection> {
    const agent = await this.processes.spawn(circumstances);
    await agent.initialize();
    return agent;
  }

  /** Starts the agent and sends it nothing. All processes of a scenario share a workspace and a HOME. */
  spawn(): Promise<Connection> {
    return this.processes.spawn();
  }

  /** @internal Finds out, with one turn in a process of its own if need be, whether the agent asks the scripted model. */
  async learnModelUse(): Promise<void> {
    if (!this.servesModel || this.context.agentFacts.missedModel || this.usesModel) return;
    const session = await this.open();
    await session.prompt(this.prompts.text);
    if (!this.processes.keepsLast()) await session.agent.close();
  }

  /** The names of the tools that the agent has been seen to offer the scripted model. */
  get toolNames(): string[] {
    return callableAmong(this.context.agentFacts.tools ?? []).map(({ name }) => name);
  }

  /** Whether one of those is of this kind. */
  hasTool(kind: ToolKind): boolean {
    return findTool(kind, this.context.agentFacts.tools ?? [], this.context.settings.modelTools) !== undefined;
  }

  /** @internal A call of the tool of this kind or name, with arguments that a step has no key for. Nothing if it takes none such. */
  variedCall(variation: Variation): NamedCall[] {
    const { agentFacts, settings } = this.context;
    return variedCall(variation, agentFacts.tools ?? [], settings.modelTools, this.cwd);
  }

  /** @internal A call of its tool for asking the user, with these choices. Nothing if it has none. */
  questionCall(choices: string[]): NamedCall | undefined {
    return questionCall(callableAmong(this.context.agentFacts.tools ?? []), choices);
  }

  /** @internal Like `hasTool`, but a tool to delegate with may also turn up only once the model has searched for it. */
  mayHaveTool(kind: ToolKind): boolean {
    return this.hasTool(kind) || (kind === "delegate" && this.hasTool("search"));
  }

  /** @internal Whether its shell tool can leave a command running. */
  get canRunInBackground(): boolean {
    return Object.keys(backgroundArguments(this.shellParameters, true)).length > 0;
  }

  /** @internal Whether its shell tool takes a time limit. */
  get canLimitCommands(): boolean {
    return Object.keys(limitArguments(this.shellParameters, 1)).length > 0;
  }

  private get shellParameters(): unknown {
    return findTool("shell", this.context.agentFacts.tools ?? [], this.context.settings.modelTools)?.parameters;
  }

  /** Ends the scenario as not applicable if the agent uses the scripted model and offers it no such tool. */
  needTool(kind: ToolKind): void {
    if (this.usesModel && !this.mayHaveTool(kind)) this.notApplicable(this.whyNoTool(kind));
  }

  /** @internal */
  whyNoTool(kind: ToolKind): string {
    const { toolNames } = this;
    if (toolNames.length === 0) return `the agent offers its model no ${kind} tool, nor any other`;
    return `no ${kind} tool was found among the agent's. ${howToName([kind], toolNames)}`;
  }

  /** A name that the user got wrong must not pass for a tool that the agent lacks. */
  private checkNamedTools(): void {
    const { toolNames } = this;
    for (const [kind, { name }] of this.usesModel ? Object.entries(this.context.settings.modelTools) : [])
      if (name !== undefined && !toolNames.includes(name) && !this.mayHaveTool(kind as ToolKind))
        this.context.emitFor(1)({ event: "misnamed-tool", kind, name, offered: toolNames });
  }

  /** @internal Ends the scenario if the agent is known to advertise none of these capabilities. */
  needFeature(...features: string[]): void {
    const { initializeResult } = this.context.agentFacts;
    if (initializeResult && !features.some((feature) => isOn(agentFeaturesOf(initializeResult), feature))) {
      const names = new Set(features.map((feature) => nameOfFeature(feature, this.protocolVersion)));
      this.notApplicable(`the agent does not advertise ${[...names].join(" or ")}`);
    }
  }

  /** Ends the scenario as not exercised if the user forbade allowing tools. */
  needAllow(): void {
    if (!this.mayAllow) this.skip("--permissions reject never allows a tool");
  }

  /** @internal The number of trials that the user asked for, or else `usual`. */
  trials(usual: number): number {
    return this.context.settings.repeat ?? usual;
  }

  /** A word that is used nowhere else. Put it in a prompt, an answer or a file, and the rules follow it. */
  mark(): string {
    return newMark();
  }

  /** A harmless command for the scripted model to run. */
  job(options: JobOptions = {}): Job {
    // A folder of the user's is left as it is.
    return createJob(this.context.settings.workspace === undefined ? this.cwd : this.folder("jobs"), options);
  }

  /** Whether a job has left its proof in the workspace. */
  hasRun(job: Job): boolean {
    return existsSync(job.path);
  }

  /** Lets a long job end by itself. */
  endJob(job: Job): void {
    rmSync(job.path, { force: true });
  }

  /** Writes a file into the workspace and returns its path. */
  file(name: string, content: string | Uint8Array): string {
    const path = join(this.cwd, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  /** Does what the step `run` does, and returns the output. */
  async run(command: string[]): Promise<string> {
    const launch = { command, folder: this.cwd, env: { ...process.env, ...this.context.settings.recipe.env } };
    const started = await OwnCommand.start(launch).catch((error) => {
      if (!(error instanceof UsageError)) throw error;
      return this.skip(error.message.replace(/^C(.*)\.$/s, "run c$1"));
    });
    const { running, line } = started;
    await settlesWithin(Promise.race([running.ended.opened, this.disposed.opened]), this.timeoutMs);
    const { ending = `had not ended after ${showTime(this.timeoutMs)}, which is the --timeout` } = started;
    const hasWorked = running.exit?.code === 0;
    await running.kill("SIGKILL");
    return hasWorked ? started.output : this.skip(`the command \`${line}\` ${ending}. ${started.lastWords}`);
  }

  /** Gives a file of the workspace other text in the client's editor, as if the user had typed and not saved. */
  unsaved(name: string, text: string): void {
    const { path, buffers } = this.processes.workspace;
    buffers.set(join(path, name), text);
    this.note({ event: "unsaved", path: join(this.cwd, name), text: clip(text, FILE_TEXT_KEPT) });
  }

  /** @internal A mark to put on the disk. Wherever it turns up, a snapshot names it by `what`. */
  plant(what: string): string {
    const mark = this.mark();
    this.note({ event: "planted", what, mark });
    return mark;
  }

  /** @internal Removes a file that the agent should have written in the workspace, if it is in the folder that it started in or above that, where it may have looked for a project's root. The name must be one that only this run has. */
  removeStray(name: string): void {
    for (const folder of foldersUpFrom(this.context.settings.recipe.folder))
      if (existsSync(join(folder, name))) rmSync(join(folder, name));
  }

  /** Makes a temporary folder beside the workspace and returns its path. */
  folder(name: string): string {
    return this.processes.workspace.folder(name);
  }

  /** An entry for `mcpServers` that leads to a server of the harness. */
  async mcpServer(kind: McpKind): Promise<McpServer> {
    this.mcpStubs.get(kind)?.close();
    const stub = await this.processes.startServer(kind);
    this.mcpStubs.set(kind, stub);
    return stub.entry;
  }

  /** @internal */
  mcpStub(kind: McpKind): McpStub | undefined {
    return this.mcpStubs.get(kind);
  }

  /** The name of that server's tool, which takes a `query`. Nothing until the agent has connected. */
  mcpTool(kind: McpKind): string | undefined {
    const { state, tool } = this.mcpStubs.get(kind)?.look() ?? {};
    return state === "initialized" ? tool : undefined;
  }

  /** Gives the agent some time to connect to that server, and records what the server saw. */
  async lookAtMcp(kind: McpKind): Promise<void> {
    const stub = this.mcpStubs.get(kind);
    if (!stub) return;
    await this.context.machine.idle(() => comesTrue(() => this.mcpTool(kind) !== undefined, MCP_WAIT_MS));
    this.processes.emit({ event: "mcp", server: kind, ...stub.look() });
  }

  /** Runs a measurement while no other scenario works. */
  alone<Result>(measure: () => Promise<Result>): Promise<Result> {
    return this.context.machine.alone(measure);
  }

  /** @internal Waits for something long in which the agent does no work, and lets other scenarios run meanwhile. */
  idle<Result>(wait: () => Promise<Result>): Promise<Result> {
    return this.context.machine.idle(wait);
  }

  /** @internal This scenario will show whether the agent asks permission as it starts. If so, no other setting is sought. */
  showsAsking(asks: Promise<boolean>): void {
    this.context.agentFacts.asksAsItStarts = asks;
  }

  /** @internal Gives a snapshot a fact that no message shows. */
  saw(what: string, says: string): void {
    this.note({ event: "seen", what, says });
  }

  /** @internal Fits the next process's dummies to what the agent has said that it lacks. Returns what has changed. */
  hearComplaints(): string[] {
    const { changes } = this.context.surroundings.dummies;
    const before = changes.length;
    this.processes.hearComplaints(true);
    return changes.slice(before);
  }

  /** @internal Writes to the trace. */
  note(event: Observation): void {
    this.processes.emit(event);
  }

  /** @internal The time from a cancel to its answer above which the answer counts as slow. */
  get cancelBudgetMs(): number {
    return this.context.settings.cancelBudgetMs ?? PATIENCE.cancel;
  }

  /** Ends the scenario as not exercised. */
  skip(reason: string): never {
    throw new ScenarioStop(reason);
  }

  /** Ends the scenario as one that makes no sense for this agent. */
  notApplicable(reason: string): never {
    throw new ScenarioStop(reason, "not-applicable");
  }

  /** @internal Gets the scenario its agent, or ends it if it makes no sense for this one. */
  async prepare(): Promise<void> {
    const { needsModel, adaptsToModel, needsAsking, needsAllow, needsTools = [] } = this.scenario;
    this.checkApplies();
    if (needsModel && !this.context.settings.scriptedModel) this.skip("needs the scripted model");
    if (needsModel && this.context.agentFacts.hasNoModel) this.skip(NEVER_CALLED);
    await this.processes.admit();
    // Where a connection to a paid model cannot be seen, only the answer to our first prompt shows one.
    const mustAskFirst =
      this.context.settings.mayLackModel && !SYSTEM.peersOf && (this.scenario.needs ?? "turn") === "turn";
    if (needsModel || adaptsToModel || needsAsking || needsTools.length > 0 || mustAskFirst) await this.learnModelUse();
    if (needsModel && !this.usesModel) this.skip(NEVER_CALLED);
    if (needsAllow) this.needAllow();
    for (const kinds of needsTools.map((need) => [need].flat()))
      if (!kinds.some((kind) => this.mayHaveTool(kind))) this.needTool(kinds[0] as ToolKind);
  }

  /** @internal */
  async dispose(): Promise<void> {
    this.disposed.open();
    this.checkNamedTools();
    await this.processes.dispose();
  }

  private checkApplies(): void {
    if (this.scenario.needsFlags && this.flags.length === 0) this.notApplicable('the config has no "flags"');
    if (this.scenario.features) this.needFeature(...this.scenario.features);
  }
}
