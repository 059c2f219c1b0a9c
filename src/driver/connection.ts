import type { ClientCapabilities } from "@agentclientprotocol/sdk";
import { DESKTOP_CAPABILITIES, initializeParams } from "../desktop/initialize.js";
import type { Reply } from "../desktop/peer.js";
import { isOn } from "../support/acp.js";
import { UsageError } from "../support/errors.js";
import { type JsonObject, objectsAt, stringAt } from "../support/json.js";
import { clip, show } from "../support/text.js";
import { settlesWithin } from "../support/wait.js";
import { Stop } from "./context.js";
import type { Deadline, Link } from "./link.js";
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
  constructor(private readonly link: Link) {}

  /** Whether the agent advertises a capability, such as `sessionCapabilities.list`. */
  supports(path: string): boolean {
    return isOn(this.link.greeting?.agentCapabilities, path);
  }

  async initialize({
    capabilities = DESKTOP_CAPABILITIES,
    protocolVersion = 1,
  }: InitializeOptions = {}): Promise<void> {
    const { link } = this;
    link.offered = capabilities;
    const probe = protocolVersion > 1 ? "higher-version" : undefined;
    const { result } = await this.request("initialize", initializeParams(protocolVersion, capabilities), { probe });
    if (probe) return;
    if (!result) throw new Stop("initialize did not succeed");
    if (Number.isInteger(result.protocolVersion) && result.protocolVersion !== 1)
      throw new Stop("the agent does not speak v1");
    link.greeting = result;
    if (capabilities === DESKTOP_CAPABILITIES) link.context.profile.greeting ??= result;
    await this.authenticate();
    link.outlet.handshakeDone();
  }

  /** Sends a request and waits for its reply. If an ordinary request gets none, the scenario ends. */
  async request(method: string, params: unknown, options: RequestOptions = {}): Promise<Reply> {
    const { link } = this;
    const call = link.prepare(method, params, options.probe, options.id);
    if (options.split) await link.process.sendSplit(call.outgoing);
    else link.process.send(call.outgoing);
    const inTime = await link.wait(call.ended.opened, this.deadlineFor(method, options), call);
    if (!inTime && !options.probe) link.giveUp(`${method} got no reply`);
    const opened = stringAt(call.reply.result, "sessionId");
    if (opened !== undefined && options.probe) link.sessions.set(opened, true);
    return { ...call.reply };
  }

  notify(method: string, params: unknown, probe?: string): void {
    this.link.notify(method, params, { probe });
  }

  /** Sends a line as it is, valid or not. */
  sendLine(line: string, probe: string): void {
    this.link.process.send({ line, probe });
  }

  /** Opens a session in the workspace. `params` add to, or replace, the usual ones. */
  async newSession(params: JsonObject = {}, options: RequestOptions = {}): Promise<Session> {
    const earlier = [...this.link.sessions.keys()];
    const { result } = await this.request("session/new", { cwd: this.link.cwd, mcpServers: [], ...params }, options);
    const id = stringAt(result, "sessionId");
    const { profile, lanes } = this.link.context;
    // An agent that cannot hold two sessions would fail every scenario that inherited its process.
    if (earlier.length > 0 && (id === undefined || earlier.includes(id))) lanes.stopSharing();
    if (!result || id === undefined) throw new Stop("session/new did not succeed");
    lanes.noteStart(performance.now() - this.link.startedAt);
    profile.session ??= result;
    const session = new Session(this.link, this, id, result);
    await session.selectUsersMode();
    return session;
  }

  /** Takes up an earlier session with `session/load` or `session/resume`. */
  async restore(method: "session/load" | "session/resume", sessionId: string): Promise<Session> {
    const { result } = await this.request(method, { sessionId, cwd: this.link.cwd, mcpServers: [] });
    if (!result) throw new Stop(`${method} did not succeed`);
    return new Session(this.link, this, sessionId, result);
  }

  /** Listens for a while, so that rules can tell silence from not having looked. */
  async quiet(ms: number): Promise<void> {
    const { link } = this;
    await link.context.seat.idle(() => settlesWithin(link.process.gone.opened, ms));
    link.emit({ event: "quiet", ms });
  }

  /** Closes the agent's stdin and waits for it to exit. The end of a scenario does this too. */
  close(): Promise<void> {
    return this.link.context.seat.idle(() => this.link.close());
  }

  /**
   * Frees what the scenario's sessions hold, where the agent lets us, before its process is passed on.
   * @internal
   */
  async closeSessions(): Promise<void> {
    for (const [sessionId, isOurs] of this.supports("sessionCapabilities.close") ? this.link.sessions : []) {
      if (isOurs && this.link.isSound) await this.request("session/close", { sessionId }, { probe: "tidy" });
    }
  }

  private deadlineFor(method: string, { probe, withinMs, lenient }: RequestOptions): Deadline {
    const { startupTimeoutMs, timeoutMs } = this.link.context.settings;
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
    const methodId = this.link.context.settings.authMethod;
    if (methodId === undefined) return;
    const offered = objectsAt(this.link.greeting, "authMethods").map((method) => stringAt(method, "id"));
    if (!offered.includes(methodId)) {
      throw new UsageError(
        `The agent has no auth method ${show(methodId)}. It offers ${clip(offered.join(", ")) || "none"}.`,
      );
    }
    if (!(await this.request("authenticate", { methodId })).result) throw new Stop("authenticate did not succeed");
  }
}
