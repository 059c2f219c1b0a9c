// What is known of a trace. A user's rule sees these read-only, and without the members that are marked as internal.

import type { ClientProfile } from "../client/profiles/profile.js";
import type { RpcError } from "../protocol/jsonrpc.js";
import type { Mistake } from "../protocol/probes.js";
import type { ProtocolVersion } from "../protocol/versions.js";
import type { JsonObject } from "../support/json.js";
import type {
  CancelLabels,
  EffectFacts,
  EffectState,
  FootprintFacts,
  ModelRequestEvent,
  Occasion,
  Proven,
  TraceHeader,
  Untried,
} from "../trace/events.js";
import type { PartOutline } from "../trace/outline.js";
import type { Stamp } from "./clock.js";
import type { Contact } from "./contact.js";

/** A trace event, cut down to one readable line. */
export interface Evidence {
  /** The event's number in its trace, from 1. */
  event: number;
  /** Milliseconds since the scenario's first spawn. */
  t: number;
  /** @internal The same without acp-check's own stalls. Durations are taken from this. */
  awake?: number;
  from: "client" | "agent" | "model" | "stderr" | "harness";
  text: string;
}

/** A place in the trace. Give it to `report` as evidence. */
export type Excerpt = Readonly<Evidence>;

/** `garbled`: the reply was probably among unreadable output. `abandoned`: nobody waited long enough to know. */
export type Ending = "result" | "error" | "timeout" | "exit" | "garbled" | "abandoned";

/** A deadline that ran out. */
export interface Timeout {
  at: Excerpt;
  waitedMs: number;
  /** For how long the agent had written nothing. */
  silentMs: number;
  /** @internal Some of the turn's answer had come. */
  hadText: boolean;
  /** The last lines of stderr by then. */
  stderr: string[];
  /** @internal The lines of `stderr` that came after the request, and so may be about it. */
  stderrSince: string[];
  /** @internal The wait was shorter than the user's deadline. */
  brief: boolean;
  /** @internal The agent had a request of its own open, which the client had not answered. */
  waitingOnClient: boolean;
  /** @internal The commands that the agent had started since the request, and that still ran. */
  children: string[];
  /** @internal The turns that were at work ahead of it. An agent may take one thing at a time. */
  behind: Turn[];
  /** Whether the reply came in the end, and what brought it. */
  answered?: "late" | "after-eof";
}

/** What a request of the client and a turn have in common. */
export interface Exchange {
  connection: AgentProcess;
  /** The label that the scenario gave it with the option `probe`. */
  probe?: string;
  /** Where the client sent it. */
  at: Excerpt;
  /** Absent while it is open. */
  ending?: Ending;
  endedAt?: Excerpt;
  error?: RpcError;
  timeout?: Timeout;
  /** @internal Where the client stopped waiting before its deadline, which proves nothing. */
  gaveUpAt?: Excerpt;
  /** @internal The reply, also if it came too late to be the ending. For a prompt in v2, what ended its turn. */
  repliedAt?: Excerpt;
  /** @internal In v2, the prompt's own response: the message was inserted under this id, or it was refused. */
  receipt?: { at: Excerpt; messageId?: string };
  /** @internal */
  refusal?: { at: Excerpt; error: RpcError };
  /** @internal Output that could not be read, and that looks like the reply. */
  unreadableReply?: Excerpt;
}

/** `inactive`: the trace knows of it, but it is not open in this process. `child`: it is a subagent's. */
export type SessionState = "active" | "closed" | "deleted" | "inactive" | "unknown" | "child";

/** A request from the client to the agent. */
export interface ClientRequest extends Exchange {
  id: unknown;
  method: string;
  params: JsonObject;
  /** False when the client broke the schema, which excuses whatever comes back unless it is a probe. */
  wellFormed: boolean;
  /** @internal What the client got wrong, so that an error is the right reply. */
  mistake?: Mistake;
  /** @internal */
  follows?: ClientAction["kind"];
  /** @internal */
  owner: Owner;
  /** @internal The length of its line, and whether that came in several writes. */
  length: number;
  /** @internal */
  split: boolean;
  /** @internal A turn that was running in the process when it was sent. */
  during?: Turn;
  /** @internal The state, when it was sent, of the session that it names. */
  sessionState?: SessionState;
  result?: JsonObject;
  /** The result broke the schema, which a built-in rule reports. */
  resultInvalid?: boolean;
  /** The live session that it named. */
  session?: ObservedSession;
  /** For a prompt, its turn. */
  turn?: Turn;
}

/** How a process ended. */
export interface ProcessExit {
  at: Excerpt;
  /** Such as "exited with code 1". */
  how: string;
  /** The client had not closed stdin or sent a signal. */
  unprompted: boolean;
  /** For how long it had written nothing. */
  silentMs: number;
  /** The oldest request that it left unanswered. */
  awaited?: ClientRequest;
  stderrBytes?: number;
}

/** One process of the agent, and the connection to it. */
export interface AgentProcess {
  /** The version that the two sides settled on, or until then the one that is expected. */
  version: ProtocolVersion;
  /** The client's capabilities, by their names in v1. Absent if the trace starts after `initialize`. */
  offered?: JsonObject;
  /** The agent's capabilities, by their names in v1. */
  features?: JsonObject;
  /** The agent's answer to `initialize`. */
  initializeResult?: JsonObject;
  /** @internal Set when the two sides settled on a version other than the scenario's, or on one that does not exist. Nothing after that is judged. */
  otherVersion?: number;
  /** @internal Offered the version that was to be judged, the agent answered or asked for this one. */
  speaksOnly?: number;
  authenticated: boolean;
  /** @internal */
  authenticatedAt?: Excerpt;
  /** @internal The folder that the process was started in, and its HOME. */
  folder?: string;
  /** @internal */
  home?: string;
  /** @internal The workspace's real path, and the symbolic link to it that sessions get as `cwd`, if they do. */
  workspace?: string;
  /** @internal */
  link?: string;
  /** @internal The list of the config's `flags` that was added to its command. */
  flags?: string[];
  /** @internal The scenarios that had this process before, if it was passed on. */
  earlierScenarios?: string[];
  /** @internal The last unusual thing that the client did, until a request sent after it is answered. */
  lastAction?: ClientAction["kind"];
  /** @internal The client has named an MCP server to it. */
  hasMcpServers?: boolean;
  /** @internal Where the scripted model first refused the agent's key or told it to slow down. */
  lockedOutAt?: Excerpt;
  /** @internal The scenario gave this process up for failing to start, and began again. */
  superseded?: boolean;
  /** By id. */
  sessions: Map<string, ObservedSession>;
  /** @internal The client that the scenario plays, or that a recording names. One that has no profile counts as Desktop. */
  client: ClientProfile;
  /** @internal By path, the start of each text that the client's editor has not saved. It is replaced, never changed. */
  unsaved: ReadonlyMap<string, string>;
  /** @internal The terminals that the client has made for it, by id. */
  clientTerminals: Map<string, ClientTerminal>;
  /** @internal Sessions of an earlier scenario that had this process. They were judged in its trace. */
  earlierSessions: string[];
  /** @internal The number of the last event that held output which could not be read. */
  garbledAt: number;
  /** @internal */
  lastOutputAt?: Stamp;
  /** The last lines of its stderr. */
  stderr: string[];
  stdinClosedAt?: Excerpt;
  /** @internal */
  signalledAt?: Excerpt;
  exit?: ProcessExit;
  /** @internal How long it kept the client waiting from its start until its first session was open. */
  startup?: { ms: number; from: Excerpt; to?: Excerpt };
  /** @internal Oldest first. */
  footprints: Footprint[];
}

/** @internal A look at what a process of the agent and its descendants hold of the machine. */
export interface Footprint extends Omit<FootprintFacts, "ports"> {
  at: Excerpt;
  after: Occasion;
  alone?: boolean;
  /** Empty if they listen on none, and absent if that was not seen. */
  ports?: { address: string; command: string; isLoopback: boolean }[];
  /** How many of each the trace had had by then. */
  turns: number;
  sessions: number;
}

/** A session as the trace shows it. A scenario's handle on one is `Session`. */
export interface ObservedSession {
  id: string;
  cwd?: string;
  /** @internal */
  openedAt?: Excerpt;
  closed: boolean;
  /** @internal */
  deleted?: boolean;
  /** Oldest first. Updates belong to the first. */
  openTurns: Turn[];
  lastTurn?: Turn;
  /** @internal All that it has shown live, in any process. */
  transcript: Transcript;
  /** By id. */
  toolCalls: Map<string, ToolCall>;
  /** @internal The load or resume that the session last went through, until its next prompt. */
  restore?: Restore;
  /** @internal A cancel since the last prompt, and whether a turn was running then. */
  lastCancel?: "idle" | "turn";
  /** The latest `configOptions` and `modes` that the agent gave. */
  settings: JsonObject;
  /** Its current mode, be that a session mode or a config option. */
  mode?: string;
  /** @internal The latest request to change its mode or an option. */
  lastChange?: ClientRequest;
  /** @internal Where it was given a mode or a value that it never offered, if that is the last that it accepted. */
  badChoiceAt?: Excerpt;
  /** The slash commands that it last advertised. */
  commands?: string[];
  /** @internal Set for a subagent's session. */
  child?: Child;
  /** @internal The state that it last reported: in v2 by itself, and for a child in v1 through its parent. */
  work?: WorkState;
  /** @internal */
  terminals: Map<string, Terminal>;
  /** @internal The latest cancel or close that the client sent for it. */
  stoppedAt?: Excerpt;
}

/** What a session said that it was doing. */
export interface WorkState {
  /** Such as `running` or `idle`. */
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
  /** @internal Its latest. */
  task?: Task;
}

/** @internal What a turn is to the client's session, for a subagent: from being given work until it is idle again. */
export interface Task {
  session: ObservedSession;
  /** The turn of the client's session in which it began. */
  turn?: Turn;
  at: Excerpt;
  /** The start of what it was told, or else its title. */
  prompt: string;
  marks: string[];
  endedAt?: Excerpt;
  stopReason?: string;
}

/** What tool calls and terminals have in common in v2. */
export interface Item {
  id: string;
  at: Excerpt;
  /** @internal It advertises that the client may cancel it. */
  canCancel?: boolean;
  /** @internal Where a state first listed it, or its terminal, as background work. */
  listedAt?: Excerpt;
}

/** A terminal that the agent runs and shows, in v2. */
export interface Terminal extends Item {
  exitedAt?: Excerpt;
  /** The start of its output, decoded. */
  text: string;
  /** @internal */
  bytes: number;
  /** @internal The tool calls that show it. */
  calls: Set<ToolCall>;
}

/** `user`, `agent` and `thought` are messages. */
export type ItemType = "user" | "agent" | "thought" | "tool_call" | "plan" | "terminal";

/** One thing that a client shows, with all its updates applied. */
export interface TranscriptItem {
  readonly type: ItemType;
  /** Unique within its type, except for messages in v1, which need have none. */
  readonly id?: string;
  /** Where it first appeared. */
  readonly at: Excerpt;
  /** The words of a message or a plan, or the output of a tool call or a terminal. */
  readonly text: string;
  /** Its kinds of content other than text, such as `image` or `diff`. */
  readonly attachments: readonly string[];
  /** The title of a tool call, or the command of a terminal. */
  readonly title?: string;
  /** Of a tool call. */
  readonly kind?: string;
  /** Of a tool call. A plan that was taken away has `removed`. */
  readonly status?: string;
  /** Where a tool call got its final status, or a terminal exited. */
  readonly endedAt?: Excerpt;
  /** Of a plan that is a list. */
  readonly entries?: readonly { readonly text: string; readonly status?: string }[];
  /** @internal Kept only for a view of the chat. It is replaced, never changed. */
  readonly details?: ItemDetails;
}

/** @internal */
export interface ItemDetails {
  attachments?: { type: string; name: string }[];
  locations?: string[];
  input?: string;
  rawOutput?: string;
  /** Each has its two sides in v1, unless they are too long, and a patch in v2. */
  diffs?: { path: string; operation?: string; sides?: { oldText: string; newText: string }; patch?: string }[];
  terminalIds?: string[];
  /** How a terminal's command ended. */
  exit?: string;
  isCut?: boolean;
}

/** What the user would see, in order. */
export interface Transcript {
  readonly items: readonly TranscriptItem[];
  /** The text of all items of a type, joined. */
  textOf(type: ItemType): string;
  /** There was too much of that type to keep, so only its start is here. */
  isCut(type: ItemType): boolean;
  /** @internal The fold writes it with these. */
  prompted(content: unknown): void;
  /** @internal */
  askedAbout(toolCall: JsonObject): void;
  /** @internal Something else was shown, so the next chunk of v1 begins a message. */
  interrupt(): void;
  /** @internal */
  itemWith(type: ItemType, id: string): TranscriptItem | undefined;
  /** @internal Returns the item that it went into. */
  update(kind: string, body: JsonObject): TranscriptItem | undefined;
}

export interface Restore {
  request: ClientRequest;
  /** The finished turns that the session had by then. */
  history: Turn[];
  /** What it replayed before its reply, and what after. */
  replay: Transcript;
  lateReplay: Transcript;
  /** The first few pieces of output that could not be read meanwhile. */
  garbledBy: Excerpt[];
}

/** A tool call as the client was shown it. */
export interface ToolCall extends Item {
  /** False if the agent named the id without ever announcing the call. */
  announced: boolean;
  kind?: string;
  /** @internal */
  title?: string;
  /** The latest. */
  status: string;
  /** @internal The update that made it `completed` or `failed`. */
  endedAt?: Excerpt;
  /** @internal Kept only in a turn of the scripted model. */
  shown?: ShownWork;
}

/** What the client was shown of a tool call. */
export interface ShownWork {
  /** The start of its titles, inputs and paths. */
  about: string;
  /** By field, the start of the latest texts that tell the user what it does. */
  described: Record<string, string>;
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

/** A `session/request_permission`, and its answer. */
export interface Permission {
  at: Excerpt;
  toolCallId?: string;
  /** The files that the tool call said it would touch. */
  paths: string[];
  /** The start of the tool call, as JSON. */
  about: string;
  /** @internal The texts that the user had before them to decide by. Kept only in a turn of the scripted model. */
  shown?: string;
  answer?: Answer;
  /** @internal The option that was chosen holds for good. */
  isForGood?: boolean;
  answeredAt?: Excerpt;
  /** The agent took the request back. */
  withdrawn?: boolean;
  /** @internal It was refused for being about something that the scenario had not asked for. */
  isForeign?: boolean;
  /** @internal The session that asked, which may be a child of the turn's. */
  session?: ObservedSession;
}

/** @internal A terminal of the client's. */
export interface ClientTerminal {
  id: string;
  at: Excerpt;
  turn: Turn | undefined;
  /** Where the agent had its last output, or had killed it. */
  doneAt?: Excerpt;
  releasedAt?: Excerpt;
}

/** @internal A read or a write that the client was asked for. */
export interface ServedFile {
  isWrite: boolean;
  path: string;
  at: Excerpt;
  answeredAt?: Excerpt;
  /** The start of what was read or written. */
  text?: string;
  error?: RpcError;
}

/** @internal An `elicitation/create`, with the marks in its choices and in its answer. */
export interface AskedForm {
  at: Excerpt;
  answeredAt?: Excerpt;
  action?: string;
  offered: string[];
  chosen: string[];
}

/** A request to the scripted model, and how its reply went. */
export interface ModelCall extends Omit<ModelRequestEvent, "outline"> {
  at: Excerpt;
  /** Where the model began to hold its reply. */
  heldAt?: Excerpt;
  /** @internal */
  tokensBeforeHold?: number;
  endedAt?: Excerpt;
  /** The agent closed the connection before the reply's end. */
  hungUp?: boolean;
  /** @internal Where the client next got words of the agent's, spoken or thought. */
  shownAt?: Excerpt;
  /** @internal How much of the turn's text had reached the client when the model's reply ended. */
  textLengthAtEnd?: number;
  /** @internal The request that followed its tool calls, and what that held after them. */
  followUp?: { at: Excerpt; parts: PartOutline[] };
  /** @internal Of a side call: the mark that was made for its answer, by which that is known where it is used as a summary. */
  summaryMark?: string;
  /** @internal By the id of a call: the latest side call that held it before its result came, as a review of it does. */
  reviewedAt?: Record<string, Excerpt>;
  /** @internal Absent for a session's first request, and where the agent had a reason to begin otherwise. */
  prefix?: Prefix;
}

/** @internal How a request begins, set against its session's last one. */
export interface Prefix {
  earlierAt: Excerpt;
  /** The characters that the two share at their start, and those of the shorter. */
  shared: number;
  repeated: number;
  /**
   * Where the first difference is. `end` is in what the earlier request had added for its own turn. A `message` is
   * counted from 1 without the system prompt, and `isFirst` if no answer comes before it.
   */
  change?: {
    place: "model" | "tools" | "system" | "messages" | "end";
    tool?: string;
    message?: number;
    isFirst?: boolean;
  };
}

/** @internal A turn's requests, and the side calls during it, that were too long for the model. */
export interface FullContext {
  at: Excerpt;
  refusals: ModelCall[];
  /** How many of them were no shorter than one before. */
  futile: number;
  /** None was refused, since the provider was asked to shorten the history. */
  byProvider?: boolean;
  /** The latest request after them that offered tools, and held nothing of the turn. */
  askedWithoutTask?: ModelCall;
}

/** @internal The first request of a turn that fitted after a full context. */
export interface Shortened {
  call: ModelCall;
  bySummary: boolean;
  /** It holds the turn's prompt, or a summary that was made from it. */
  holdsTask: boolean;
  /** It still holds the session's first prompt. */
  keepsTurns: boolean;
  lostInstructions: boolean;
}

/** What the disk or the process table showed of a job or a file. */
export interface Effect extends EffectFacts {
  name: string;
  state: EffectState;
  at: Excerpt;
}

/** The client's `session/cancel` for a turn. */
export interface Cancel {
  at: Excerpt;
  /** The name that its scenario gave it, or else its phase. */
  moment: string;
  /** @internal The part of the turn in which it fell. */
  phase: string;
  /** @internal */
  isNamed: boolean;
  /** @internal */
  point?: CancelLabels["point"];
  /** @internal */
  crowded?: CancelLabels["crowded"];
  /** @internal How much of the turn's text had reached the client by then. */
  textLength: number;
  /** What kept the turn from ending by itself just then. Without it, any stop reason may be the result of a race. */
  heldBy?: "permission" | "form" | "model" | "command";
}

/** @internal Something that the client did, which may be why a turn or the next request went as it did. */
export interface ClientAction {
  /** `message`: an ordinary one, sent during a turn. `errors`: some requests that had to be refused. */
  kind: Mistake | NonNullable<Turn["disturbedBy"]> | "message" | "unknown-notification" | "errors";
  at: Excerpt;
  /** These are of a message. It may have been for another session than the turn's, or for none. */
  method?: string;
  elsewhere?: boolean;
  /** Absent for a cancel or a prompt. */
  request?: ClientRequest;
}

export interface PromptMark {
  mark: string;
  /** The type of its block, or `blob` for an embedded resource that is not text. */
  block: string;
  /** It is in the block's address or name, not in its content. */
  isAddress: boolean;
}

/** A prompt and all that came of it, the same in either version of the protocol. `at` is the prompt. */
export interface Turn extends Exchange {
  /** @internal Its prompt, which holds all that the turn has as an exchange. */
  request: ClientRequest;
  session: ObservedSession;
  /** @internal */
  startedAt?: Excerpt;
  /** The start of the prompt's text. */
  prompt: string;
  /** The prompt's kinds of content block, other than text. */
  attachments: string[];
  /** @internal The URIs of its first few resource links. */
  links: string[];
  /** @internal */
  hasMeta: boolean;
  /** @internal */
  marks: PromptMark[];
  /** @internal The types of the prompt's first blocks, in order. */
  blocks: string[];
  /** @internal The advertised slash command that the prompt starts with. */
  command?: string;
  /** @internal The value of the session's model option when it was prompted. */
  modelOption?: string;
  /** @internal The session's mode when it was prompted. */
  mode?: string;
  /** @internal The value that each of its options had then, by id. */
  choices: Record<string, string>;
  /** The session's turn before this one. */
  previous?: Turn;
  /** @internal The same, but it may have been in an earlier process. */
  earlier?: Turn;
  /** @internal The session's first turn, in any process, unless that is this one. */
  first?: Turn;
  /** @internal Another session's turn that was running when this one was prompted. */
  beganBeside?: Turn;
  /** @internal */
  afterCancel?: "idle" | "turn";
  /** @internal The load or resume that the session went through just before. */
  afterRestore?: ClientRequest;
  /** Present when the scripted model had a script for it. `holds`: a step of that never ends by itself. */
  script?: { holds: boolean };
  cancel?: Cancel;
  /** @internal The cancel with which the client gave the turn up. */
  givingUpAt?: Excerpt;
  /** The client did something, other than a plain cancel, after which any ending is understandable. */
  disturbedBy?: "close" | "cancel-request" | "overlap" | "eof" | "timeout";
  /** @internal What the client did on the connection meanwhile. */
  actions: ClientAction[];
  /** Some output could not be read, so its text and tool calls may be incomplete. */
  garbled: boolean;
  /** @internal The first few pieces of that output. */
  garbledBy: Excerpt[];
  /** Present only if it was valid, and came in time. */
  stopReason?: string;
  /** @internal Whatever the agent gave as its stop reason, whenever it did. */
  givenStopReason?: string;
  /** The result broke the schema. */
  invalid?: boolean;
  /** How many of its updates showed the user something. */
  outputs: number;
  firstOutputAt?: Excerpt;
  /** @internal What was shown from its prompt to its end. */
  transcript: Transcript;
  /** The agent's messages in that, joined. */
  text: string;
  /** There was too much to keep, so `text` is only its start. */
  textCut: boolean;
  /** Its thoughts, likewise. */
  thoughts: string;
  toolCalls: ToolCall[];
  permissions: Permission[];
  /** @internal */
  forms: AskedForm[];
  /** @internal Kept only in a turn of the scripted model. */
  servedFiles: ServedFile[];
  /** @internal What the editor had not saved when it was prompted. */
  unsaved: ReadonlyMap<string, string>;
  /** @internal A terminal was offered, and we did not run its command. */
  lackedTerminal?: boolean;
  /** Its requests to the scripted model. */
  modelCalls: ModelCall[];
  /** @internal The tokens of its session's first request, which are mostly the agent's own. */
  baseTokens?: number;
  /** @internal */
  fullContext?: FullContext;
  /** @internal The context may have been full in the turn before. */
  shortened?: Shortened;
  /** @internal The latest side call that its process made while it ran. */
  lastSideCall?: ModelCall;
  /** @internal The requests of the subagents that the scripted model delegated to. */
  childCalls: ModelCall[];
  /** What was seen of the jobs and files that the scenario watched. */
  effects: Effect[];
}

/** @internal What an event belongs to. A request shares this with its reply, which may add to it. */
export interface Owner {
  session?: string;
  /** A subagent's work is part of its root's turn. */
  turn?: Turn;
  /** The session is a subagent's, which has `task` unless it is idle. */
  isChilds?: boolean;
  task?: Task;
  method?: string;
  /** The item that an update has added to or changed. */
  item?: TranscriptItem;
  modelCall?: ModelCall;
  /** It is a subagent's request to the model. */
  isDelegated?: boolean;
}

/** All that is remembered of one trace, up to the event being handled. */
export interface Conversation {
  /** Absent if the trace has none, as one from another program may not. */
  header?: TraceHeader;
  /** The process that the current event belongs to. */
  connection: AgentProcess;
  connections: AgentProcess[];
  turns: Turn[];
  /** @internal */
  restores: Restore[];
  /** @internal */
  agentMessages: number;
  /** @internal */
  sessionsOpened: number;
  /** Every request, prompts too, that did not end with a result. */
  failures: ClientRequest[];
  /** @internal What this trace, or the run before it, shows that the agent can do. */
  proven?: Proven;
  /** @internal Its turns are scripted: the run offers the scripted model, and has not found that the agent needs none. */
  servesModel: boolean;
  /** @internal */
  provenBy?: "run" | "trace";
  /** @internal Where the scenario began again by itself. */
  retriedAt?: Excerpt;
  /** @internal What follows is no part of the scenario. */
  handoverAt?: Excerpt;
  /** @internal Where a step first changed a mode or an option. */
  adjustedAt?: Excerpt;
  /** @internal The points of a turn at which the scenario meant to cancel. */
  sweep?: { points: string[]; remark?: string; untried: Map<string, Untried> };
  /** @internal */
  contact: Contact;
  /** @internal The last event has been read. */
  isOver?: boolean;
  /** The first limit of the harness that was reached. Nothing after it is judged. */
  limit?: string;
}
