import type { ClientCapabilities, ContentBlock } from "@agentclientprotocol/sdk";
import { checkOffer, initializeParams } from "../client/initialize.js";
import type { Reply } from "../client/peer.js";
import type { Reopening } from "../client/profiles/profile.js";
import { isOn, modeIdsOf, soundsLikeBrowser } from "../protocol/accessors.js";
import { agentFeaturesOf, asksForV2, authMethodIdsIn, versionOf } from "../protocol/handshake.js";
import { isLogin } from "../protocol/methods.js";
import { requestInV2 } from "../protocol/v2/requests.js";
import type { Repeated } from "../session/growth.js";
import type { ObservedSession } from "../session/types.js";
import { UsageError } from "../support/errors.js";
import { dig, type JsonObject, objectsAt, stringAt } from "../support/json.js";
import { clip, show } from "../support/text.js";
import { comesTrue, settlesWithin } from "../support/wait.js";
import { inWords } from "./asking.js";
import type { AgentChannel } from "./channel.js";
import type { Settings } from "./context.js";
import type { RequestOptions } from "./request-options.js";
import { deadlineFor, isQuick } from "./request-options.js";
import {
  adopt,
  applyChoices,
  type ConfigOption,
  departsFromChoices,
  type ModeChoice,
  optionsIn,
} from "./session-choices.js";
import { leaveAs, shutDown } from "./shutdown.js";
import { AgentFailure, ScenarioStop, StartFailure } from "./stops.js";
import { RunningTurn } from "./turn.js";
import type { TurnResult } from "./turn-log.js";
import type { PromptOptions } from "./turn-options.js";
import { waitFor } from "./waiting.js";

/** What the client offers in `initialize`. */
export interface InitializeOptions {
  /** By default, those of the run's client. One that acp-check cannot serve is a usage error. */
  capabilities?: ClientCapabilities;
  /** By default, the run's. Nothing follows an offer of another. */
  protocolVersion?: number;
  /**
   * With false, the user's auth method waits for `logIn`.
   * @internal
   */
  logsIn?: boolean;
  /**
   * Leaves out `clientInfo`.
   * @internal
   */
  isNameless?: boolean;
}

/** @internal A signal for the agent alone, or the closing of our end of one of its pipes. */
export type Desertion = "SIGTERM" | "SIGINT" | "SIGKILL" | "stdin" | "stdout";

/** Whoever takes a place may keep it for a whole start of the agent. */
const WORTH_LEAVING_MS = 100;

/** Marks any failure of the agent in these steps as one of starting. */
async function starting<Result>(steps: () => Promise<Result>): Promise<Result> {
  try {
    return await steps();
  } catch (error) {
    throw error instanceof AgentFailure ? new StartFailure(error.message) : error;
  }
}

function mayBeStored(method: string, params: unknown, { probe }: RequestOptions, settings: Settings): boolean {
  // An agent may drop its stored login before it tries another.
  if (isLogin(method)) return probe !== undefined;
  // The probe of a session that does not exist asks for what is set already.
  return probe !== "unknown-session" && departsFromChoices(method, params, settings);
}

/** One process of the agent, as a scenario talks to it. */
export class Connection {
  /** @internal */
  constructor(private readonly channel: AgentChannel) {}

  /** Whether the agent advertises a capability, named by its path in v1, such as `sessionCapabilities.list`. */
  supports(path: string): boolean {
    return isOn(agentFeaturesOf(this.channel.initializeResult ?? {}), path);
  }

  /** @internal Whether its first auth method sounds as if it would open a browser. */
  get logsInByBrowser(): boolean {
    return soundsLikeBrowser(objectsAt(this.channel.initializeResult, "authMethods")[0]);
  }

  /** The ids of the auth methods that the agent offers. */
  get authMethods(): string[] {
    return authMethodIdsIn(this.channel.initializeResult);
  }

  /** Sends `initialize`, and logs in if the run has an `authMethod`. Only needed after `driver.spawn()`. */
  initialize(options: InitializeOptions = {}): Promise<void> {
    const { channel } = this;
    const { client } = channel.context.settings;
    const { capabilities = client.capabilities, protocolVersion = channel.version, logsIn = true } = options;
    channel.offered = capabilities;
    return starting(async () => {
      const params = initializeParams(protocolVersion, { ...client, capabilities });
      if (options.isNameless) delete params.clientInfo;
      const { result, error } = await this.request("initialize", params);
      // Any answer to another offer is for the rules to judge.
      if (protocolVersion !== channel.version && (result || error)) return;
      if (result ? versionOf(result) !== channel.version : channel.version === 1 && asksForV2(error))
        throw new ScenarioStop(`the agent does not speak v${channel.version}`);
      if (!result) throw new AgentFailure("initialize did not succeed");
      channel.initializeResult = result;
      if (channel.hasUsualOffer) channel.context.agentFacts.initializeResult ??= result;
      if (logsIn) await this.logIn();
      channel.sink.handshakeDone();
    });
  }

  /** Sends a request and waits for its reply. If an ordinary request gets none, the scenario ends. */
  async request(written: string, given: unknown, options: RequestOptions = {}): Promise<Reply> {
    const { channel } = this;
    const [method, params] =
      channel.version === 2 && !options.verbatim ? requestInV2(written, given) : [written, given];
    if (method === "initialize" && !options.probe) checkOffer(dig(params, "clientCapabilities"));
    const isChange = mayBeStored(method, params, options, channel.context.settings);
    if (isChange) this.admitChange();
    const call = channel.prepare(method, params, options.probe, options.id);
    if (options.split) await channel.process.sendSplit(call.outgoing);
    else channel.process.send(call.outgoing);
    const inTime = await waitFor(
      channel,
      call.ended.opened,
      deadlineFor(method, options, channel.context.settings),
      call,
    );
    if (!inTime && !isQuick(options)) channel.giveUp(`${method} got no reply`);
    const { result } = call.reply;
    // A server that does not work is no bad input, though the request is marked as a probe.
    channel.isSpent ||=
      options.probe === undefined ? isChange && !result : result !== undefined && options.probe !== "mcp-broken";
    return { ...call.reply };
  }

  /** Sends a notification. */
  notify(method: string, params: unknown, probe?: string): void {
    this.channel.notify(method, params, { probe });
  }

  /** Sends a line as it is, valid or not. */
  sendLine(line: string, probe: string): void {
    this.channel.process.send({ line, probe });
  }

  /** @internal The agent gets all that is sent during these steps at once, so they must not wait for it. */
  inOneWrite<Result>(steps: () => Promise<Result>): Promise<Result> {
    return this.channel.process.inOneWrite(steps);
  }

  /** Opens a session in the workspace. `params` add to, or replace, the usual ones. */
  newSession(params: JsonObject = {}, options: RequestOptions = {}): Promise<Session> {
    const { channel } = this;
    const { agentFacts, machine } = channel.context;
    const earlier = channel.sessionIds;
    if (channel.version === 2 && channel.initializeResult && !this.supports("sessionCapabilities"))
      throw new ScenarioStop("the agent does not advertise capabilities.session");
    return starting(async () => {
      const { result } = await this.request("session/new", { cwd: channel.cwd, mcpServers: [], ...params }, options);
      const id = stringAt(result, "sessionId");
      // An agent that cannot hold two sessions would fail every scenario that inherited its process.
      if (earlier.length > 0 && (id === undefined || earlier.includes(id))) machine.avoid("inherited");
      if (!result || id === undefined) throw new AgentFailure("session/new did not succeed");
      machine.noteStart(performance.now() - channel.startedAt, () => channel.process.cpuMs());
      agentFacts.session ??= result;
      const session = new Session(channel, this, id, result);
      await session.applyUsersChoices();
      return session;
    });
  }

  /** Takes up an earlier session. `params` add to, or replace, the usual ones. */
  async restore(
    method: "session/load" | "session/resume",
    sessionId: string,
    params: JsonObject = {},
  ): Promise<Session> {
    const { result } = await this.request(method, { sessionId, cwd: this.channel.cwd, mcpServers: [], ...params });
    if (!result) throw new AgentFailure(`${method} did not succeed`);
    return this.sessionAt(sessionId, result);
  }

  /** @internal A session that a request has taken up, with this result. */
  sessionAt(sessionId: string, result: JsonObject): Session {
    return new Session(this.channel, this, sessionId, result);
  }

  /** Listens for a while, so that rules can tell silence from not having looked. */
  async quiet(ms: number): Promise<void> {
    const { channel } = this;
    const { machine } = channel.context;
    await (ms < WORTH_LEAVING_MS ? machine.pause : machine.idle)(() => settlesWithin(channel.process.gone.opened, ms));
    channel.emit({ event: "quiet", ms });
  }

  /** @internal Waits for something that the agent may or may not do. */
  until(condition: () => boolean, ms: number): Promise<boolean> {
    const { context, process: agent } = this.channel;
    return context.machine.pause(
      async () => (await comesTrue(() => agent.gone.isOpen || condition(), ms)) && condition(),
    );
  }

  /** @internal Records what the agent's processes hold after one of many like turns, or of many like sessions that were closed. */
  weighAfter(repeated: Repeated): Promise<void> {
    return this.channel.footprints.after(repeated);
  }

  /** @internal */
  get isGone(): boolean {
    return this.channel.process.gone.isOpen;
  }

  /** @internal */
  get isOpen(): boolean {
    return this.channel.isOpen;
  }

  /** @internal */
  get stderrBytes(): number {
    return this.channel.process.stderrBytes;
  }

  /** @internal Such as "exited with code 1", once it has. */
  get exit(): string | undefined {
    return this.channel.observed.exit?.how;
  }

  /** @internal Leaves it without waiting for its work, and says whether it exits in time. */
  desert(how: Desertion, withinMs: number): Promise<boolean> {
    const { context, process: agent } = this.channel;
    if (how === "stdout") agent.closeOutput();
    else if (how === "stdin") agent.closeInput();
    else agent.signal(how);
    return context.machine.idle(() => settlesWithin(agent.exited.opened, withinMs));
  }

  /** @internal Ends it in the way of the run's client. */
  leave(ends: Reopening["ends"]): Promise<void> {
    return this.channel.context.machine.idle(() => leaveAs(this.channel, ends));
  }

  /** @internal */
  get hasUsedTerminal(): boolean {
    return this.channel.observed.clientTerminals.size > 0;
  }

  /** @internal */
  get hasReleasedTerminals(): boolean {
    return [...this.channel.observed.clientTerminals.values()].every(({ releasedAt }) => releasedAt);
  }

  /** @internal Also the requests that were waited for in vain. */
  get hasAnsweredAll(): boolean {
    return this.channel.peer.isIdle;
  }

  /** @internal For a scenario that can do without its change of a setting. If it has to, the report says so. */
  mayChangeSettings(): boolean {
    const { context, emit } = this.channel;
    const text =
      "No mode or option was changed, since the agent may store that in your own HOME. A scenario that is named in full with --only does change them.";
    if (!context.mayChangeSettings) emit({ event: "remark", text });
    return context.mayChangeSettings;
  }

  /** Closes the agent's stdin and waits for it to exit. The end of a scenario does this too. */
  close(): Promise<void> {
    return this.channel.context.machine.idle(() => shutDown(this.channel));
  }

  /** @internal Frees what the scenario's sessions hold, where the agent lets us, before its process is passed on. */
  async closeSessions(): Promise<void> {
    const { sessions } = this.channel.observed;
    if (!this.supports("sessionCapabilities.close")) return;
    this.channel.emit({ event: "handover" });
    for (const [sessionId, { closed, child }] of sessions) {
      if (!closed && !child && this.channel.isSound)
        await this.request("session/close", { sessionId }, { quick: true });
    }
  }

  private admitChange(): void {
    const { mayChangeSettings, scenarioId } = this.channel.context;
    if (!mayChangeSettings)
      throw new ScenarioStop(`the agent may store its changes in your own HOME; --only ${scenarioId} runs it there`);
    this.channel.wasAdjusted = true;
  }

  /** @internal Uses the auth method that the user named, if any. */
  async logIn(): Promise<void> {
    const methodId = this.channel.context.settings.authMethod;
    if (methodId === undefined) return;
    const offered = this.authMethods;
    if (!offered.includes(methodId)) {
      throw new UsageError(
        `The agent has no auth method ${show(methodId)}. It offers ${clip(offered.join(", ")) || "none"}.`,
      );
    }
    if (!(await this.request("authenticate", { methodId })).result)
      throw new AgentFailure("authenticate did not succeed");
  }
}

/** One session of the agent, as a scenario talks to it. */
export class Session {
  /** Its config options as they were when it opened, with the user's choices made. */
  readonly options: ConfigOption[];
  /** @internal */
  readonly modes: ModeChoice;
  /** @internal The model that its `models` names, which only agents from before config options have. */
  readonly legacyModel: string | undefined;
  /** @internal */
  modeWasChanged = false;
  /** @internal */
  wasPrompted = false;

  /** @internal */
  constructor(
    private readonly channel: AgentChannel,
    readonly agent: Connection,
    readonly id: string,
    opened: JsonObject,
  ) {
    this.options = optionsIn(opened);
    this.legacyModel = stringAt(opened, "models", "currentModelId");
    this.modes = { current: stringAt(opened, "modes", "currentModeId"), available: modeIdsOf(opened.modes) };
  }

  /** The names of the slash commands that the agent last advertised. */
  get commands(): string[] {
    return this.observed?.commands ?? [];
  }

  /** @internal What the fold knows of it. */
  get observed(): ObservedSession | undefined {
    return this.channel.observed.sessions.get(this.id);
  }

  /** @internal The sessions of its subagents, oldest first. */
  get children(): ObservedSession[] {
    return [...this.channel.observed.sessions.values()].filter(({ child }) => child?.parent.id === this.id);
  }

  private get modeOption(): ConfigOption | undefined {
    return this.options.find(({ category }) => category === "mode");
  }

  /** The modes that `setMode` takes, and the one that the session began in. */
  get modeChoice(): ModeChoice {
    const option = this.modeOption;
    return option ? { current: String(option.current), available: option.choices } : this.modes;
  }

  /** Runs a whole turn. */
  prompt(prompt: string | ContentBlock[], options?: PromptOptions): Promise<TurnResult> {
    return this.start(prompt, options).finish();
  }

  /** Starts a turn, to be cancelled, answered or finished later. */
  start(prompt: string | ContentBlock[], options: PromptOptions = {}): RunningTurn {
    const restore = this.observed?.restore?.request;
    if (restore && !restore.repliedAt && (restore.timeout || restore.gaveUpAt))
      throw new AgentFailure(`${restore.method} got no reply, so the session cannot be prompted`);
    this.wasPrompted = true;
    return new RunningTurn(
      this.channel,
      this.id,
      typeof prompt === "string" ? [{ type: "text", text: prompt }] : prompt,
      options,
      this.modeWasChanged,
    );
  }

  /** Sends a request that names this session. */
  request(method: string, params: JsonObject = {}, options?: RequestOptions): Promise<Reply> {
    this.modeWasChanged ||=
      method === "session/set_mode" ||
      this.options.some(({ id, category }) => category === "mode" && id === params.configId);
    return this.agent.request(method, { sessionId: this.id, ...params }, options);
  }

  /** Changes one of `options`. */
  setOption(configId: string, value: unknown, options?: RequestOptions): Promise<Reply> {
    return this.request(
      "session/set_config_option",
      { configId, value, type: typeof value === "boolean" ? "boolean" : undefined },
      options,
    );
  }

  /** Uses the agent's mode option if it has one, and else its session modes. */
  setMode(modeId: string): Promise<Reply> {
    const option = this.modeOption;
    return option ? this.setOption(option.id, modeId) : this.request("session/set_mode", { modeId });
  }

  /** @internal */
  async applyUsersChoices(): Promise<void> {
    await applyChoices(this, this.channel.context.settings);
    // Every session starts so, and its tools are the usual ones.
    this.modeWasChanged = false;
    const { context, emit } = this.channel;
    if (!context.asking || !(await adopt(this, context.asking))) return;
    const text = `As it starts, the agent did not ask permission, so it was checked ${inWords(context.asking)}. To choose for yourself, use --mode or --set.`;
    emit({ event: "remark", text });
  }
}
