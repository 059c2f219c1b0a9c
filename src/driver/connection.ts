import type { ClientCapabilities } from "@agentclientprotocol/sdk";
import { DESKTOP_CAPABILITIES, initializeParams } from "../desktop/initialize.js";
import type { Reply } from "../desktop/peer.js";
import { isOn } from "../protocol/v1/accessors.js";
import { UsageError } from "../support/errors.js";
import { type JsonObject, objectsAt, stringAt } from "../support/json.js";
import { clip, show } from "../support/text.js";
import { settlesWithin } from "../support/wait.js";
import type { AgentChannel, Deadline } from "./channel.js";
import { ScenarioStop } from "./context.js";
import { Session } from "./session.js";

export interface RequestOptions {
  /** Marks the request as a deliberate test, by the name that its rule listens for. */
  probe?: string;
  id?: string | number;
  /** Sends the line in several writes. */
  split?: boolean;
  /** A deadline for this request, if shorter than the user's. */
  withinMs?: number;
  /** Missing the deadline is not the agent's fault. */
  lenient?: boolean;
}

export interface InitializeOptions {
  /** By default, Desktop's. */
  capabilities?: ClientCapabilities;
  protocolVersion?: number;
}

/** For requests that need no model, and so no reason to be slow. */
const PROBE_MS = 10_000;

/** One agent process, as a scenario talks to it. */
export class Connection {
  /** @internal */
  constructor(private readonly channel: AgentChannel) {}

  /** Whether the agent advertises a capability, such as `sessionCapabilities.list`. */
  supports(path: string): boolean {
    return isOn(this.channel.initializeResult?.agentCapabilities, path);
  }

  async initialize({
    capabilities = DESKTOP_CAPABILITIES,
    protocolVersion = 1,
  }: InitializeOptions = {}): Promise<void> {
    const { channel } = this;
    channel.offered = capabilities;
    const probe = protocolVersion > 1 ? "higher-version" : undefined;
    const { result } = await this.request("initialize", initializeParams(protocolVersion, capabilities), { probe });
    if (probe) return;
    if (!result) throw new ScenarioStop("initialize did not succeed");
    if (Number.isInteger(result.protocolVersion) && result.protocolVersion !== 1)
      throw new ScenarioStop("the agent does not speak v1");
    channel.initializeResult = result;
    if (capabilities === DESKTOP_CAPABILITIES) channel.context.profile.initializeResult ??= result;
    await this.authenticate();
    channel.sink.handshakeDone();
  }

  /** Sends a request and waits for its reply. If an ordinary request gets none, the scenario ends. */
  async request(method: string, params: unknown, options: RequestOptions = {}): Promise<Reply> {
    const { channel } = this;
    const call = channel.prepare(method, params, options.probe, options.id);
    if (options.split) await channel.process.sendSplit(call.outgoing);
    else channel.process.send(call.outgoing);
    const inTime = await channel.wait(call.ended.opened, this.deadlineFor(method, options), call);
    if (!inTime && !options.probe) channel.giveUp(`${method} got no reply`);
    const opened = stringAt(call.reply.result, "sessionId");
    if (opened !== undefined && options.probe) channel.sessions.set(opened, true);
    return { ...call.reply };
  }

  notify(method: string, params: unknown, probe?: string): void {
    this.channel.notify(method, params, { probe });
  }

  /** Sends a line as it is, valid or not. */
  sendLine(line: string, probe: string): void {
    this.channel.process.send({ line, probe });
  }

  /** Opens a session in the workspace. `params` add to, or replace, the usual ones. */
  async newSession(params: JsonObject = {}, options: RequestOptions = {}): Promise<Session> {
    const earlier = [...this.channel.sessions.keys()];
    const { result } = await this.request("session/new", { cwd: this.channel.cwd, mcpServers: [], ...params }, options);
    const id = stringAt(result, "sessionId");
    const { profile, pool } = this.channel.context;
    // An agent that cannot hold two sessions would fail every scenario that inherited its process.
    if (earlier.length > 0 && (id === undefined || earlier.includes(id))) pool.stopSharing();
    if (!result || id === undefined) throw new ScenarioStop("session/new did not succeed");
    pool.noteStart(performance.now() - this.channel.startedAt);
    profile.session ??= result;
    const session = new Session(this.channel, this, id, result);
    await session.selectUsersMode();
    return session;
  }

  /** Takes up an earlier session with `session/load` or `session/resume`. */
  async restore(method: "session/load" | "session/resume", sessionId: string): Promise<Session> {
    const { result } = await this.request(method, { sessionId, cwd: this.channel.cwd, mcpServers: [] });
    if (!result) throw new ScenarioStop(`${method} did not succeed`);
    return new Session(this.channel, this, sessionId, result);
  }

  /** Listens for a while, so that rules can tell silence from not having looked. */
  async quiet(ms: number): Promise<void> {
    const { channel } = this;
    await channel.context.machine.idle(() => settlesWithin(channel.process.gone.opened, ms));
    channel.emit({ event: "quiet", ms });
  }

  /** Closes the agent's stdin and waits for it to exit. The end of a scenario does this too. */
  close(): Promise<void> {
    return this.channel.context.machine.idle(() => this.channel.close());
  }

  /**
   * Frees what the scenario's sessions hold, where the agent lets us, before its process is passed on.
   * @internal
   */
  async closeSessions(): Promise<void> {
    for (const [sessionId, isOurs] of this.supports("sessionCapabilities.close") ? this.channel.sessions : []) {
      if (isOurs && this.channel.isSound) await this.request("session/close", { sessionId }, { probe: "tidy" });
    }
  }

  private deadlineFor(method: string, { probe, withinMs, lenient }: RequestOptions): Deadline {
    const { startupTimeoutMs, timeoutMs } = this.channel.context.settings;
    if (method === "initialize") return { kind: method, ms: startupTimeoutMs };
    const isQuick = probe !== undefined && !/^session\/(new|load|resume)$/.test(method);
    const ms = Math.min(timeoutMs, withinMs ?? (isQuick ? PROBE_MS : timeoutMs));
    return {
      kind: isQuick ? "probe" : `${method} ${withinMs ?? ""}`,
      ms,
      lenient,
      mayIdle: method === "session/new" && Boolean(probe),
    };
  }

  private async authenticate(): Promise<void> {
    const methodId = this.channel.context.settings.authMethod;
    if (methodId === undefined) return;
    const offered = objectsAt(this.channel.initializeResult, "authMethods").map((method) => stringAt(method, "id"));
    if (!offered.includes(methodId)) {
      throw new UsageError(
        `The agent has no auth method ${show(methodId)}. It offers ${clip(offered.join(", ")) || "none"}.`,
      );
    }
    if (!(await this.request("authenticate", { methodId })).result)
      throw new ScenarioStop("authenticate did not succeed");
  }
}
