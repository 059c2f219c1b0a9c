import type { ClientName } from "../client/profiles/names.js";
import type { Reading } from "../protocol/message.js";
import type { ProtocolVersion } from "../protocol/versions.js";
import type { Copy, ServedReply, StoredOutline } from "./outline.js";

/** How far an agent must get for a scenario to make sense. Each stage includes those before it. */
export const STAGES = ["initialize", "session", "turn"] as const;
export type Stage = (typeof STAGES)[number];

/** What the agent takes where it runs alone, or the most that the user lets it take. */
export interface Appetite {
  /** From its start until its first session is open. */
  startupMs?: number;
  /** From a prompt to the first words shown, without the model's own time. */
  firstTokenMs?: number;
  /** Resident in all its processes. */
  memoryBytes?: number;
}

export interface Budgets extends Appetite {
  timeoutMs?: number;
  startupTimeoutMs?: number;
  /** Present only when the user set it, which makes going over it an error. */
  cancelBudgetMs?: number;
}

export type Named = "scenario" | "cancel" | "ending";

/** @internal */
export type SnapshotRole = "portrait" | "extra" | "hardship" | "none";

/** @internal The scenario is played for a snapshot alone. */
export const isForSnapshot = (role: SnapshotRole | undefined): boolean => role === "extra" || role === "hardship";

/** What the run has seen the agent do by now: end a turn, or also ask the scripted model for one. */
export type Proven = "turn" | "model";

/** What the user says of their agent, where the protocol leaves it free. */
export interface Expectations {
  /** By kind, such as `shell` or `write`, whether it offers its model such a tool. */
  tools?: Record<string, boolean>;
  /** It asks permission before it runs a command or changes a file. */
  permission?: boolean;
  /** Texts that each request of a turn holds, such as a line of its instructions. */
  modelSees?: string[];
}

/** @internal One of the parts that a run was cut into. */
export interface Shard {
  /** From 1. */
  index: number;
  count: number;
  /** The same in all shards of runs that have the same scenarios. */
  plan: string;
  /** How many of those are this shard's own. */
  scenarios: number;
  /** This trace's scenario is another shard's, and opens this one too. */
  repeats?: boolean;
}

/** The first line of a trace. */
export interface TraceHeader {
  acpCheckTrace: 1;
  /** The same in all traces of one run. */
  run?: string;
  /** @internal When the run or the recording began, in ISO 8601. */
  date?: string;
  /** @internal The words that started the agent, without secrets. */
  command?: string[];
  /** The scenario's id. A recording has none. */
  scenario?: string;
  /** @internal The scenario's place in its run, so that saved traces are reported in the same order. */
  order?: number;
  /** @internal */
  needs?: Stage;
  /** The version that the scenario speaks, if not 1. */
  protocolVersion?: ProtocolVersion;
  /** The client that the scenario plays, if not Desktop. */
  client?: ClientName;
  /** @internal The run's other clients that do not play the scenario, since their differences have no bearing on it. */
  standsFor?: ClientName[];
  /** @internal The run tries both versions, and is content with an agent that has one. */
  triesBoth?: boolean;
  budgets?: Budgets;
  scriptedModel?: boolean;
  /** @internal The run had found that the agent needs no model, so the scenario was played without it. */
  noModel?: boolean;
  /** @internal The words of a command that runs this scenario again. */
  rerun?: string[];
  /** @internal `linux`, `darwin` or `windows`, which says how those words are quoted. */
  system?: string;
  /** @internal What the user asked for by name, so that not seeing it makes the run inconclusive. */
  named?: Named[];
  /** The scenario is the user's own. */
  own?: boolean;
  /** @internal */
  inSnapshot?: SnapshotRole;
  /** The scenario file that it comes from. */
  file?: string;
  /** @internal */
  expect?: Expectations;
  /** @internal In the first trace of a run that named no scenarios: the ids of all that there are, played or not. */
  existing?: string[];
  /** @internal */
  shard?: Shard;
}

export type Side = "client" | "agent";

interface Stamped {
  /** Milliseconds since the scenario's first spawn. */
  t: number;
  /** Which of the scenario's agent processes, from 1. Left out for the first. */
  process?: number;
}

export interface CancelLabels {
  /** The exact point that it was aimed at, such as `tool-end:2 +40ms`. */
  point?: string;
  /** Other scenarios were at work, so its latency is not held against the agent. */
  crowded?: boolean;
}

/** One line between the client and the agent. */
export interface WireEvent extends Stamped, CancelLabels {
  event?: undefined;
  from: Side;
  /** For bytes that are not UTF-8, a lossy reading of `base64`. */
  line: string;
  base64?: string;
  /** No newline followed. */
  unterminated?: boolean;
  /** It was sent in several writes. */
  split?: boolean;
  /** The label of a line that the client got wrong on purpose. */
  probe?: string;
  /** On a cancel, the moment that it was aimed at. */
  moment?: string;
}

export type EffectState = "expected" | "absent" | "present" | "running" | "stopped" | "survived";

/** `fetched`: it passed, since a package runner was starting the agent. `untrusted`: the client left on seeing our certificate. */
export type GatewayOutcome = "model" | "passed" | "fetched" | "unreachable" | "refused" | "untrusted";

export interface WorkspacePaths {
  /** The workspace, by a path with no links in it. */
  workspace?: string;
  /** The symbolic link to it that the scenario gives as `cwd`, if it does. An agent may report either path. */
  link?: string;
}

/** An event that is not on the wire. docs/formats.md says what each means. */
export type Observation =
  | ({ event: "spawn"; folder?: string; home?: string; flags?: string[]; proven?: Proven } & WorkspacePaths)
  /** The process comes from the scenarios in `after`, which opened `sessions`. A copy of its handshake follows. */
  | ({
      event: "takeover";
      sessions: string[];
      after?: string[];
      folder?: string;
      home?: string;
      proven?: Proven;
    } & WorkspacePaths)
  /** The agent failed to start beside others, or in a used process, so the scenario begins again by itself. */
  | { event: "retry" }
  /** The scenario is over. What follows makes its process ready for the next. */
  | { event: "handover" }
  | { event: "stderr"; text: string }
  | { event: "stdin-closed" }
  | { event: "stdout-closed" }
  | { event: "kill"; signal: string }
  | { event: "exit"; code?: number; signal?: string; stderrBytes?: number }
  /** No `id` means that the exit was awaited. `shortened` waits prove nothing; see pool/deadlines.ts. `children` began during the wait, and still ran. */
  | { event: "timeout"; id?: string | number; waitedMs: number; shortened?: boolean; children?: string[] }
  | { event: "quiet"; ms: number }
  /** The harness stood still for the `ms` before this event. */
  | { event: "stall"; ms: number }
  /** `partial`: one that had left its group, its parent and its environment could not have been found. */
  | { event: "orphans"; commands: string[]; partial?: boolean }
  /** A look at what the agent's processes hold. `alone`: the scenario came first in its run, and had the machine to itself. */
  | ({ event: "footprint"; after: Occasion; alone?: boolean } & FootprintFacts)
  /** The client is about to refuse a permission request, or a terminal, for `what`, which is none of the scenario's own work. */
  | { event: "declined"; sessionId: string; toolCallId?: string; what: string; inTerminal?: boolean }
  /** The client's editor has this text for the file, and has not saved it. */
  | { event: "unsaved"; path: string; text: string }
  /** What the user should know of how the scenario was played. It goes into the report. */
  | { event: "remark"; text: string }
  /** The config's `modelTools` gives this `name` for a `kind` of tool, and the agent offers none of that name. */
  | { event: "misnamed-tool"; kind: string; name: string; offered: string[] }
  /** This mark stands for something on the disk, such as a file of instructions or one line of a file. */
  | { event: "planted"; what: string; mark: string }
  /** What a scenario found when it looked at something, in the words in which a snapshot holds it. */
  | { event: "seen"; what: string; says: string }
  | { event: "limit"; message: string }
  /** The model's script for the session's next prompt. `holds` says that it has a step that never ends by itself. */
  | { event: "script"; script: number; sessionId: string; holds: boolean; proven?: Proven }
  /** The script for a subagent, to which the script `parent` delegates. */
  | { event: "child-script"; script: number; parent: number }
  | ModelRequestEvent
  /** A request for which the scripted model has no answer but this HTTP status. */
  | { event: "model-unserved"; route: string; status: number }
  /** The first request to a host that had this outcome. */
  | { event: "gateway"; host: string; outcome: GatewayOutcome }
  /** The turn showed no sign of any model. */
  | { event: "no-model" }
  /** The turn seems to have reached a model past the gateway: by its connection to `address`, or else by its answer. */
  | { event: "model-elsewhere"; address?: string }
  /** The agent did not get to the scripted model in a new HOME. The user's has `paths`, which it named if `isSure`. */
  | { event: "new-home"; paths: string[]; isSure: boolean }
  /** `tokens` pieces of text had been sent by then. */
  | { event: "model-hold"; request: number; tokens?: number }
  | { event: "model-end"; request: number; hungUp: boolean }
  /** What the disk or the process table showed of a tool's work for the prompt `id`, or else the session's latest. */
  | ({ event: "effect"; sessionId: string; id?: string | number; name: string; state: EffectState } & EffectFacts)
  | ({ event: "mcp"; server: string } & McpFacts)
  /** The scenario's step of this number, from 1, begins. `adjusts`: it changes a mode or an option. */
  | { event: "step"; step: number; adjusts?: boolean }
  /** The points of one turn at which cancels follow, and what the sweep cannot show. */
  | { event: "sweep"; points: string[]; remark?: string }
  /** No cancel was sent at this point of the sweep. */
  | { event: "untried"; point: string; reason: Untried }
  /** An assertion in a user's scenario failed, or the expectation `about` of a step on the session's latest turn. */
  | { event: "unmet"; message: string; about?: string; sessionId?: string }
  /** `cutShort`: the scenario wanted to go on, but the agent could not. */
  | { event: "skip"; outcome: Skipped; reason: string; cutShort?: boolean }
  /**
   * `bailed`: another scenario had failed a run with `--bail`, so this one is not judged.
   * `serviceFailure`: why the run has no verdict.
   */
  | { event: "end"; interrupted?: boolean; bailed?: boolean; serviceFailure?: string };

/** What a look at the agent's processes follows. `wait`: they seemed to grow, and were given time to shrink. */
export type Occasion = "scenario" | "turn" | "close" | "wait";

/** Each is absent if it was not looked for, or the system cannot tell. */
export interface FootprintFacts {
  processes?: number;
  descriptors?: number;
  /** Resident in all of them. */
  memoryBytes?: number;
  /** How many of the descriptors are TCP connections. */
  connections?: number;
  /** Where they listen for TCP, such as `127.0.0.1:4096`, and which of them does. */
  ports?: { address: string; command: string }[];
}

export interface EffectFacts {
  /** Where a job ran, and the mark that it printed. */
  cwd?: string;
  output?: string;
  /** A file's text, or a job's argument. With the state `expected`, as it was before the turn. */
  text?: string;
  /** @internal How many times a job was started. */
  runs?: number;
  /** @internal Of a job that fails. */
  exitCode?: number;
  /** @internal The bytes of a job that prints at length. */
  printed?: number;
  /** @internal With the state `expected`, all that a job will print, if that is short. */
  prints?: string;
  /** @internal Of a job that prints nothing, or bytes that are not UTF-8. */
  oddOutput?: string;
}

export type McpState = "absent" | "started" | "initialized";

export interface McpFacts {
  state: McpState;
  canaryInArgs?: boolean;
  /** Whether it got the `env` or the `headers` of its entry. */
  gotSecret?: boolean;
  /** The mark in its tool's name, and the one in that tool's result. */
  tool?: string;
  result?: string;
  /** @internal The fields of the messages that it got, each behind its method, as in `tools/call.params.name`. */
  sent?: string[];
  /** The marks in the arguments of the calls that it got. */
  called?: string[];
  /** Those of them whose result had `isError`. */
  failed?: string[];
  /** Why it turned requests down. */
  refused?: string[];
  /**
   * Whether it was asked for the second page of its tools, was asked for them again once they had changed, and was told
   * of a cancel during a call. Each is absent if there was no occasion for it.
   */
  gotNextPage?: boolean;
  gotNewList?: boolean;
  gotCancel?: boolean;
}

/** `missed`: the turn never came to it. An earlier trial showed that its gap was `shorter`, or left the agent `stuck`. */
export type Untried = "missed" | "shorter" | "stuck";

export type Skipped = "not-applicable" | "not-exercised";

/** What the scripted model noted of one request. */
export interface ModelRequestEvent {
  event: "model-request";
  /** Its number in the trace. */
  request: number;
  /** The provider's API that it was written for. */
  dialect: string;
  /** The number of the turn's script. Absent for a side call, such as one for a title. */
  script?: number;
  /** @internal The test that told whether it is a turn's request or a side call. */
  decidedBy?: string;
  /** @internal Of a side call: the ids of the calls that it holds, and whose results the turn had not yet sent. */
  reviews?: string[];
  /** @internal It holds an excerpt of an earlier prompt or answer, in a text of the agent's own. */
  abridges?: boolean;
  /** `text`, `tools`, `max-tokens`, `refusal`, `cut`, `stream-error`, `no-finish`, `context-overflow` or `http-<status>`. */
  serves: string;
  /** @internal It was refused as too long because the script says so, whatever its size. */
  isScripted?: boolean;
  /** @internal It was too long, and left it to the provider to shorten the history. */
  truncated?: boolean;
  /** @internal The HTTP status, where this provider has another for the failure that `serves` names. */
  status?: number;
  /** @internal How long its failure tells the agent to wait. */
  retryAfterMs?: number;
  /** @internal Words in the message of its failure. */
  failsWith?: string;
  /** @internal The finish reason that the reply ends with, in the provider's own word. Absent if it has none. */
  finish?: string;
  streaming?: boolean;
  toolsOffered?: number;
  /** @internal The kinds of tool that were found among those. */
  toolKinds?: string[];
  /** @internal Of a turn's request that offers no tools: whether its texts seem to describe some. */
  describesTools?: boolean;
  /** @internal The indexes of the texts in the header's `expect.modelSees` that the request does not hold. */
  lacks?: number[];
  /** The text of the reply. */
  text?: string;
  /** The kinds of tool that the reply calls. */
  calls?: string[];
  /** The end of the tool results that the request brought back. */
  toolResult?: string;
  /** Whether the request held the prompt's `modelShouldSee`. */
  sawExpected?: boolean;
  /** @internal */
  copies?: Copy[];
  /** @internal Whether it says which lines the prompt's selections are, if that has any. */
  namesLines?: boolean;
  /** @internal Of a turn's request: its headers, and the fields of its messages and tools, that no earlier one had. */
  newFields?: string[];
  /** @internal Absent for a request that is past the limit on outlines. */
  outline?: StoredOutline;
  /** Absent for an HTTP error. */
  reply?: ServedReply;
}

export type TraceEvent = WireEvent | (Observation & Stamped);

/** What the driving side writes to: an event without its time, which is stamped now unless given. A line may come parsed. */
export type Emit = (event: Omit<WireEvent, "t"> | Observation, at?: number, reading?: Reading) => void;

/** Stands where a secret was. */
export const REDACTED = "[redacted]";

/** The `moment` of a cancel that tests nothing, and only ends a turn that the harness has stopped waiting for. */
export const GIVING_UP = "giving-up";

/** The `probe` of a prompt whose model fails for good, and whose tries are counted. */
export const OUTAGE = "in an outage";

/** What a request `serves` when it is too long for the model. */
export const CONTEXT_OVERFLOW = "context-overflow";

/** How much of a file's text a trace keeps. */
export const FILE_TEXT_KEPT = 2000;
