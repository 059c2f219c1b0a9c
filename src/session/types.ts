import type { RpcError } from "../protocol/jsonrpc.js";
import type { Mistake } from "../protocol/probes.js";
import type { ProtocolVersion } from "../protocol/versions.js";
import type { JsonObject } from "../support/json.js";
import type {
  CancelLabels,
  EffectFacts,
  EffectState,
  ModelRequestEvent,
  Proven,
  TraceHeader,
} from "../trace/events.js";
import type { PartOutline } from "../trace/outline.js";

/** A trace event, cut down to one readable line. */
export interface Excerpt {
  /** The event's number in its trace, from 1. */
  event: number;
  /** Milliseconds since the scenario's first spawn. */
  t: number;
  from: "client" | "agent" | "model" | "stderr" | "harness";
  text: string;
}

/** `garbled`: the reply was probably among unreadable output. `abandoned`: nobody waited long enough to know. */
export type Ending = "result" | "error" | "timeout" | "exit" | "garbled" | "abandoned";

export interface Timeout {
  at: Excerpt;
  waitedMs: number;
  silentMs: number;
  /** Some of the turn's answer had come. */
  hadText: boolean;
  stderr: string[];
  /** The lines of `stderr` that came after the request, and so may be about it. */
  stderrSince: string[];
  /** The wait was shorter than the user's deadline. */
  brief: boolean;
  /** The agent had a request of its own open, which the client had not answered. */
  waitingOnClient: boolean;
  /** The turns that were at work ahead of it. An agent may take one thing at a time. */
  behind: Turn[];
  /** Whether the reply came in the end, and what brought it. */
  answered?: "late" | "after-eof";
}

/** What a client request and a turn have in common. */
export interface Exchange {
  connection: AgentProcess;
  /** The mark that the client gave it, which may be a user's own. */
  probe?: string;
  at: Excerpt;
  ending?: Ending;
  endedAt?: Excerpt;
  error?: RpcError;
  timeout?: Timeout;
  /** Where the client stopped waiting before its deadline, which proves nothing. */
  gaveUpAt?: Excerpt;
  /** The reply, also if it came too late to be the ending. For a prompt in v2, what ended its turn. */
  repliedAt?: Excerpt;
  /** In v2, the prompt's own response: the message was inserted under this id, or it was refused. */
  receipt?: { at: Excerpt; messageId?: string };
  refusal?: { at: Excerpt; error: RpcError };
  /** Output that could not be read, and that looks like the reply. */
  unreadableReply?: Excerpt;
}

/** Something unusual from the client, which may be why the next request fails. */
export type Provocation =
  "not-json" | "not-a-request" | "batch" | "before-initialize" | "unknown-notification" | "cancel-request" | "errors";

/** `inactive`: the trace knows of it, but it is not open in this process. `child`: it is a subagent's. */
export type SessionState = "active" | "closed" | "deleted" | "inactive" | "unknown" | "child";

export interface ClientRequest extends Exchange {
  id: unknown;
  method: string;
  params: JsonObject;
  /** False when the client broke the schema, which excuses whatever comes back unless it is a probe. */
  wellFormed: boolean;
  /** What the client got wrong, so that an error is the right reply. */
  mistake?: Mistake;
  follows?: Provocation;
  /** The length of its line, and whether that came in several writes. */
  length: number;
  split: boolean;
  /** A turn that was running in the process when it was sent. */
  during?: Turn;
  /** The state, when it was sent, of the session that it names. */
  sessionState?: SessionState;
  result?: JsonObject;
  /** The result broke the schema, which is reported once and nowhere else. */
  resultInvalid?: boolean;
  /** The live session that the request named, if any. */
  session?: ObservedSession;
  turn?: Turn;
}

export interface ProcessExit {
  at: Excerpt;
  /** Such as "exited with code 1". */
  how: string;
  /** The client had not closed stdin or sent a signal. */
  unprompted: boolean;
  silentMs: number;
  /** The oldest request that it left unanswered. */
  awaited?: ClientRequest;
  stderrBytes?: number;
}

/** One agent process. */
export interface AgentProcess {
  /** The version that the two sides settled on, or until then the one that is expected. */
  version: ProtocolVersion;
  /** The client's capabilities, by their names in v1. Unknown if the trace starts after `initialize`. */
  offered?: JsonObject;
  /** The agent's, likewise. */
  features?: JsonObject;
  /** The agent's answer to `initialize`. */
  initializeResult?: JsonObject;
  /** @deprecated Use `initializeResult`. */
  greeting?: JsonObject;
  /** Set when the two sides settled on a version other than the scenario's, or on one that does not exist. Nothing after that is judged. */
  otherVersion?: number;
  /** Offered the version that was to be judged, the agent answered or asked for this one. */
  speaksOnly?: number;
  authenticated: boolean;
  authenticatedAt?: Excerpt;
  /** The folder that the process was started in, and its HOME. */
  folder?: string;
  home?: string;
  /** The scenarios that had this process before, if it was passed on. */
  earlierScenarios?: string[];
  /** The latest provocation, until a request sent after it is answered. */
  provocation?: Provocation;
  /** The times during which the harness stood still. */
  stalls: { from: number; to: number }[];
  /** Where the scripted model first refused the agent's key or told it to slow down. */
  lockedOutAt?: Excerpt;
  /** The scenario gave this process up for failing to start, and began again. */
  superseded?: boolean;
  sessions: Map<string, ObservedSession>;
  /** Sessions of an earlier scenario that had this process. They were judged in its trace. */
  earlierSessions: string[];
  /** The number of the last event that held output which could not be read. */
  garbledAt: number;
  lastOutputT: number;
  stderr: string[];
  stdinClosedAt?: Excerpt;
  signalled?: boolean;
  exit?: ProcessExit;
}

export interface ObservedSession {
  id: string;
  cwd?: string;
  openedAt?: Excerpt;
  closed: boolean;
  deleted?: boolean;
  /** Oldest first. Updates belong to the first. */
  openTurns: Turn[];
  lastTurn?: Turn;
  toolCalls: Map<string, ToolCall>;
  /** The load or resume that the session last went through, until its next prompt. */
  restore?: Restore;
  /** A cancel since the last prompt, and whether a turn was running then. */
  lastCancel?: "idle" | "turn";
  /** The latest `configOptions` and `modes` that the agent gave. */
  settings: JsonObject;
  /** Its current mode, be that a session mode or a config option. */
  mode?: string;
  /** The latest request to change its mode or an option. */
  lastChange?: ClientRequest;
  /** The slash commands that it last advertised. */
  commands?: string[];
  /** Set for a subagent's session. */
  child?: Child;
  /** The state that it last reported: in v2 by itself, and for a child in v1 through its parent. */
  work?: WorkState;
  terminals: Map<string, Terminal>;
  /** The latest cancel or close that the client sent for it. */
  stoppedAt?: Excerpt;
}

export interface WorkState {
  state: string;
  stopReason?: string;
  /** Its items, such as `terminal t1`. Absent if the state does not report background work. */
  background?: string[];
  at: Excerpt;
}

export interface Child {
  parent: ObservedSession;
  /** The client's session that it descends from. */
  root: ObservedSession;
  /** Its first announcement, and its latest update on the parent. */
  at: Excerpt;
  updatedAt: Excerpt;
  canCancel: boolean;
  /** The turn of `root` in which it was announced. */
  turn?: Turn;
}

/** What tool calls and terminals have in common in v2. */
export interface Item {
  id: string;
  at: Excerpt;
  /** It advertises that the client may cancel it. */
  canCancel?: boolean;
  /** Where a state first listed it, or its terminal, as background work. */
  listedAt?: Excerpt;
}

export interface Terminal extends Item {
  exitedAt?: Excerpt;
  /** The start of its output, decoded, and the size of all its updates. */
  text: string;
  bytes: number;
  /** The tool calls that show it. */
  calls: Set<ToolCall>;
}

export interface Replayed {
  user: string;
  agent: string;
  firstAt?: Excerpt;
}

export interface Restore {
  request: ClientRequest;
  /** The finished turns that the session had by then. */
  history: Turn[];
  before: Replayed;
  after: Replayed;
  /** The first few pieces of output that could not be read meanwhile. */
  garbledBy: Excerpt[];
}

export interface ToolCall extends Item {
  announced: boolean;
  kind?: string;
  status: string;
  /** The update that made it `completed` or `failed`. Kept only in a turn of the scripted model. */
  endedAt?: Excerpt;
  /** Kept only in a turn of the scripted model. */
  shown?: ShownWork;
}

/** What the client was shown of a tool call. */
export interface ShownWork {
  /** The start of its titles, inputs and paths. */
  about: string;
  /** The marks in its output. */
  marks: Set<string>;
  /** The diffs of the last update that had any. */
  diffs: { path: string; oldText?: string; newText: string; at: Excerpt }[];
  /** It had a diff that only names its files, as it may in v2. */
  hasBareDiff?: boolean;
  /** The size of all its updates. */
  bytes: number;
}

/** What the client answered to a permission request. */
export type Answer = "allowed" | "rejected" | "error" | "unoffered" | "cancelled";

export interface Permission {
  at: Excerpt;
  toolCallId?: string;
  /** The files that the tool call said it would touch. */
  paths: string[];
  /** The start of the tool call, as JSON. */
  about: string;
  answer?: Answer;
  /** The option that was chosen holds for good. */
  isForGood?: boolean;
  answeredAt?: Excerpt;
  withdrawn?: boolean;
  /** It was refused for being about something that the scenario had not asked for. */
  isForeign?: boolean;
  /** The session that asked, which may be a child of the turn's. */
  session?: ObservedSession;
}

export interface ModelCall extends Omit<ModelRequestEvent, "outline"> {
  at: Excerpt;
  heldAt?: Excerpt;
  tokensBeforeHold?: number;
  endedAt?: Excerpt;
  hungUp?: boolean;
  /** How much of the turn's text had reached the client when the model's reply ended. */
  textLengthAtEnd?: number;
  /** The request that followed its tool calls, and what that held after them. */
  followUp?: { at: Excerpt; parts: PartOutline[] };
  /** The agent made a side call before it brought the results, as one does that has a model review each call. */
  mayBeReviewed?: boolean;
}

export interface Effect extends EffectFacts {
  name: string;
  state: EffectState;
  at: Excerpt;
}

export interface Cancel extends CancelLabels {
  at: Excerpt;
  moment: string;
  /** How much of the turn's text had reached the client by then. */
  textLength: number;
  /** What kept the turn from ending by itself just then. */
  heldBy?: "permission" | "model" | "command";
  /** For how long the harness itself stood still while it waited for the response. */
  stalledMs: number;
}

/** Something else that the client sent while a turn ran. */
export interface Intrusion {
  method: string;
  /** It was not for the turn's own session. */
  elsewhere: boolean;
  at: Excerpt;
  /** Absent for a cancel or a prompt. */
  request?: ClientRequest;
}

export interface PromptMark {
  mark: string;
  /** The type of its block. */
  block: string;
  /** It is in the block's address or name, not in its content. */
  isAddress: boolean;
}

/** `at` is its prompt. It starts once the session's earlier turns are over, and its end is its own. */
export interface Turn extends Exchange {
  session: ObservedSession;
  startedAt?: Excerpt;
  /** The start of the prompt's text. */
  prompt: string;
  /** The prompt's kinds of content block, other than text. */
  attachments: string[];
  /** The URIs of its first few resource links. */
  links: string[];
  hasMeta: boolean;
  marks: PromptMark[];
  /** The types of the prompt's first blocks, in order. */
  blocks: string[];
  /** The advertised slash command that the prompt starts with. */
  command?: string;
  /** The value of the session's model option when it was prompted. */
  modelOption?: string;
  /** The session's mode when it was prompted. */
  mode?: string;
  previous?: Turn;
  /** The same, but it may have been in an earlier process. */
  earlier?: Turn;
  /** Another session's turn that was running when this one was prompted. */
  beganBeside?: Turn;
  afterCancel?: "idle" | "turn";
  /** The load or resume that the session went through just before. */
  afterRestore?: ClientRequest;
  /** Present when the scripted model had a script for the turn. */
  script?: { holds: boolean };
  cancel?: Cancel;
  /** The cancel with which the client gave the turn up. */
  givingUpAt?: Excerpt;
  /** The client did something, other than a plain cancel, after which any ending is understandable. */
  disturbedBy?: "close" | "cancel-request" | "overlap" | "eof" | "timeout";
  /** What else the client did on the connection meanwhile. A resume with a replay counts as session/load. */
  alongside: Set<string>;
  /** The latest few of those. */
  intrusions: Intrusion[];
  /** Some output during the turn could not be read, so its text and tool calls may be incomplete. */
  garbled: boolean;
  /** The first few pieces of that output. */
  garbledBy: Excerpt[];
  /** Present only if it was valid, and came in time. */
  stopReason?: string;
  /** Whatever the agent gave as its stop reason, whenever it did. */
  givenStopReason?: string;
  /** The result broke the schema. */
  invalid?: boolean;
  outputs: number;
  firstOutputAt?: Excerpt;
  /** The agent's message so far, and where each chunk of it ended. `textCut` once there was too much to keep. */
  text: string;
  chunkEnds: number[];
  textCut: boolean;
  /** The start of the agent's thoughts. */
  thoughts: string;
  plans: number;
  toolCalls: ToolCall[];
  permissions: Permission[];
  modelCalls: ModelCall[];
  /** The requests of the subagents that the scripted model delegated to. */
  childCalls: ModelCall[];
  effects: Effect[];
}

/** All that is remembered of one trace. */
export interface Conversation {
  header?: TraceHeader;
  /** The process that the current event belongs to. */
  connection: AgentProcess;
  connections: AgentProcess[];
  turns: Turn[];
  restores: Restore[];
  agentMessages: number;
  sessionsOpened: number;
  turnsWithOutput: number;
  /** Every request, prompts too, that did not end with a result. */
  failures: ClientRequest[];
  /** @deprecated Use `failures`. The first few set-up requests that failed. */
  setbacks: ClientRequest[];
  /** What this trace, or the run before it, shows that the agent can do. */
  proven?: Proven;
  /** Its turns are scripted: the run offers the scripted model, and has not found that the agent needs none. */
  servesModel: boolean;
  provenBy?: "run" | "trace";
  /** Where the scenario began again by itself. */
  retriedAt?: Excerpt;
  /** Where a step first changed a mode or an option. */
  adjustedAt?: Excerpt;
  /** The points of a turn at which the scenario meant to cancel. */
  sweep?: { points: string[]; remark?: string };
  /** The first limit of the harness that was reached. */
  limit?: string;
}
