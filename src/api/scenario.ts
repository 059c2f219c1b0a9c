// The verbs of a user's scenario. The classes in src/drive have more, for the built-in suites; ties.ts holds these to them.
import type { ClientCapabilities, ContentBlock, McpServer } from "@agentclientprotocol/sdk";
import type { Reply } from "../client/peer.js";
import type { PermissionAnswer } from "../client/permissions.js";
import type { InitializeOptions } from "../drive/connection.js";
import type { Prompts } from "../drive/context.js";
import type { Job, JobOptions } from "../drive/job.js";
import type { Moment } from "../drive/moments.js";
import type { RequestOptions } from "../drive/request-options.js";
import type { ScenarioInfo } from "../drive/scenario-info.js";
import type { ConfigOption } from "../drive/session-choices.js";
import type { TurnResult } from "../drive/turn-log.js";
import type { CancelOptions, PromptOptions } from "../drive/turn-options.js";
import type { McpKind } from "../machine/mcp/servers.js";
import type { ToolKind } from "../model/tools/kinds.js";
import type { ProtocolVersion } from "../protocol/versions.js";
import type { JsonObject } from "../support/json.js";

export type { ClientCapabilities, ContentBlock, McpServer };

/** A conversation to have with an agent. It holds no verdict: every rule watches it. */
export interface Scenario extends ScenarioInfo {
  /** Called a second time if the agent fails to start beside others, or in a process that another scenario used. */
  run(driver: Driver): Promise<unknown>;
}

/** Gives a scenario its types. */
export function defineScenario(scenario: Scenario): Scenario {
  return scenario;
}

/** What a scenario works with: it starts agents and owns all that they need. */
export interface Driver {
  /** Starts the agent and opens a session. */
  open(options?: InitializeOptions): Promise<Session>;
  /** Starts the agent and initializes it. */
  start(options?: InitializeOptions): Promise<Connection>;
  /** Starts the agent and sends it nothing. All processes of a scenario share a workspace and a HOME. */
  spawn(): Promise<Connection>;
  /** The version of the protocol that this run speaks. */
  readonly protocolVersion: ProtocolVersion;
  /** The workspace, which is the `cwd` of every session. */
  readonly cwd: string;
  /** Writes a file into the workspace and returns its path. */
  file(name: string, text: string): string;
  /** Makes a temporary folder beside the workspace and returns its path. */
  folder(name: string): string;
  /** A word that is used nowhere else. Put it in a prompt, an answer or a file, and the rules follow it. */
  mark(): string;
  /** A harmless command for the scripted model to run. */
  job(options?: JobOptions): Job;
  /** Whether a job has left its proof in the workspace. */
  hasRun(job: Job): boolean;
  /** Lets a long job end by itself. */
  endJob(job: Job): void;
  /** An entry for `mcpServers` that leads to a server of the harness. */
  mcpServer(kind: McpKind): Promise<McpServer>;
  /** Gives the agent some time to connect to that server, and records what the server saw. */
  lookAtMcp(kind: McpKind): Promise<void>;
  /** The name of that server's tool, which takes a `query`. Nothing until the agent has connected. */
  mcpTool(kind: McpKind): string | undefined;
  /** The names of the tools that the agent has been seen to offer the scripted model. */
  readonly toolNames: readonly string[];
  /** Whether one of those is of this kind. */
  hasTool(kind: ToolKind): boolean;
  /** Ends the scenario as not applicable if the agent uses the scripted model and offers it no such tool. */
  needTool(kind: ToolKind): void;
  /** Ends the scenario as not exercised if the user forbade allowing tools. */
  needAllow(): void;
  /** Runs a measurement while no other scenario works. */
  alone<Result>(measure: () => Promise<Result>): Promise<Result>;
  /** Ends the scenario as not exercised. */
  skip(reason: string): never;
  /** Ends the scenario as one that makes no sense for this agent. */
  notApplicable(reason: string): never;
  /** @deprecated Write the prompt in your scenario. */
  readonly prompts: Prompts;
  /** @deprecated Give the scenario `needsModel`. */
  readonly usesModel: boolean;
  /** @deprecated Give the scenario `needsModel`. */
  learnModelUse(): Promise<void>;
  /** @deprecated Look at a session's `options` and `modeChoice`. */
  readonly mayHaveSettings: boolean;
  /** @deprecated Give the scenario `features`, or ask a connection's `supports`. */
  needFeature(...features: string[]): void;
  /** @deprecated Choose the number of trials in your scenario. */
  trials(usual: number): number;
}

/** One process of the agent, as a scenario talks to it. */
export interface Connection {
  /** Sends `initialize`, and logs in if the run has an `authMethod`. Only needed after `driver.spawn()`. */
  initialize(options?: InitializeOptions): Promise<void>;
  /** Whether the agent advertises a capability, named by its path in v1, such as `sessionCapabilities.list`. */
  supports(path: string): boolean;
  /** The ids of the auth methods that the agent offers. */
  readonly authMethods: readonly string[];
  /** Opens a session in the workspace. `params` add to, or replace, the usual ones. */
  newSession(params?: JsonObject, options?: RequestOptions): Promise<Session>;
  /** Takes up an earlier session. `params` add to, or replace, the usual ones. */
  restore(method: "session/load" | "session/resume", sessionId: string, params?: JsonObject): Promise<Session>;
  /** Sends a request and waits for its reply. If an ordinary request gets none, the scenario ends. */
  request(method: string, params: unknown, options?: RequestOptions): Promise<Reply>;
  /** Sends a notification. */
  notify(method: string, params: unknown, probe?: string): void;
  /** Sends a line as it is, valid or not. */
  sendLine(line: string, probe: string): void;
  /** Listens for a while, so that rules can tell silence from not having looked. */
  quiet(ms: number): Promise<void>;
  /** Closes the agent's stdin and waits for it to exit. The end of a scenario does this too. */
  close(): Promise<void>;
}

/** One session of the agent, as a scenario talks to it. */
export interface Session {
  readonly id: string;
  /** The connection that opened it. */
  readonly agent: Connection;
  /** Runs a whole turn. */
  prompt(prompt: string | ContentBlock[], options?: PromptOptions): Promise<TurnResult>;
  /** Starts a turn, to be cancelled, answered or finished later. */
  start(prompt: string | ContentBlock[], options?: PromptOptions): RunningTurn;
  /** Sends a request that names this session. */
  request(method: string, params?: JsonObject, options?: RequestOptions): Promise<Reply>;
  /** Its config options as they were when it opened, with the user's choices made. */
  readonly options: ConfigOption[];
  /** Changes one of `options`. */
  setOption(configId: string, value: unknown, options?: RequestOptions): Promise<Reply>;
  /** The modes that `setMode` takes, and the one that the session began in. */
  readonly modeChoice: ModeChoice;
  /** Uses the agent's mode option if it has one, and else its session modes. */
  setMode(modeId: string): Promise<Reply>;
  /** The names of the slash commands that the agent last advertised. */
  readonly commands: readonly string[];
  /** @deprecated Use `modeChoice`, which also knows a mode that is a config option. */
  readonly modes: ModeChoice;
}

/** The modes of a session. */
export interface ModeChoice {
  current?: string;
  available: string[];
}

/** A prompt that has been sent. */
export interface RunningTurn {
  /** It has ended, or its deadline has passed. */
  readonly isOver: boolean;
  /** Waits for a moment of the turn, or the first of several. False if the turn ends first, or `withinMs` passes. */
  reaches(moment: Moment | Moment[], withinMs?: number): Promise<boolean>;
  /** Waits for the agent's message to hold this text. False if the turn ends first, or `withinMs` passes. */
  shows(text: string, withinMs: number): Promise<boolean>;
  /** Lets the turn run for a time. False if it ends first. */
  lasts(milliseconds: number): Promise<boolean>;
  /** Answers held permission requests, and any that follow. A list counts from the turn's first request. */
  answer(answer: PermissionAnswer | PermissionAnswer[]): void;
  /** Lets the scripted model go on from where it holds. After a cancel, the agent first gets its time to hang up. */
  release(): void;
  /** Sends `session/cancel`, unless the turn is over, and waits for the turn's end. */
  cancel(options?: CancelOptions): Promise<TurnResult>;
  /** Sends `$/cancel_request` for the prompt. An agent may ignore it. */
  cancelRequest(): void;
  /** Waits for the turn's end. */
  finish(): Promise<TurnResult>;
}
