import type { RpcError } from "../protocol/jsonrpc.js";
import type { JsonObject } from "../support/json.js";
import type { EffectState, ModelRequestEvent, TraceHeader } from "../trace/events.js";

/** A trace event, cut down to one readable line. */
export interface Excerpt {
  /** The event's number in its trace, from 1. */
  event: number;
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
  stderr: string[];
  /** Whether the reply came in the end, and what brought it. */
  answered?: "late" | "after-eof";
}

/** What a client request and a turn have in common. */
export interface Exchange {
  connection: Connection;
  probe?: string;
  at: Excerpt;
  ending?: Ending;
  endedAt?: Excerpt;
  error?: RpcError;
  timeout?: Timeout;
}

export interface Request extends Exchange {
  id: unknown;
  method: string;
  params: JsonObject;
  /** False when the client broke the schema, which excuses whatever comes back unless it is a probe. */
  wellFormed: boolean;
  result?: JsonObject;
  /** The result broke the schema, which is reported once and nowhere else. */
  resultInvalid?: boolean;
  /** The live session that the request named, if any. */
  session?: Session;
  turn?: Turn;
}

export interface Exit {
  at: Excerpt;
  /** Such as "exited with code 1". */
  how: string;
  /** The client had not closed stdin or sent a signal. */
  unprompted: boolean;
  silentMs: number;
  /** The oldest request that it left unanswered. */
  awaited?: Request;
  stderrBytes?: number;
}

/** One agent process. */
export interface Connection {
  /** The client's capabilities. Unknown if the trace starts after `initialize`. */
  offered?: JsonObject;
  /** The agent's answer to `initialize`. */
  initializeResult?: JsonObject;
  /** @deprecated Use `initializeResult`. */
  greeting?: JsonObject;
  /** Set when the two sides did not settle on v1. Nothing after that is judged. */
  otherVersion?: number;
  authenticated: boolean;
  sessions: Map<string, Session>;
  /** Sessions of an earlier scenario that had this process. They were judged in its trace. */
  earlierSessions: string[];
  /** The number of the last event that held output which could not be read. */
  garbledAt: number;
  lastOutputT: number;
  stderr: string[];
  stdinClosedAt?: Excerpt;
  signalled?: boolean;
  exit?: Exit;
}

export interface Session {
  id: string;
  cwd?: string;
  closed: boolean;
  openTurns: Turn[];
  lastTurn?: Turn;
  toolCalls: Map<string, ToolCall>;
  /** The load or resume that the session last went through, until its next prompt. */
  restore?: Restore;
  /** A cancel since the last prompt, and whether a turn was running then. */
  lastCancel?: "idle" | "turn";
  /** The latest `configOptions` and `modes` that the agent gave. */
  settings: JsonObject;
}

export interface Replayed {
  user: string;
  agent: string;
  firstAt?: Excerpt;
}

export interface Restore {
  request: Request;
  /** The finished turns that the session had by then. */
  history: Turn[];
  before: Replayed;
  after: Replayed;
}

export interface ToolCall {
  id: string;
  at: Excerpt;
  announced: boolean;
  kind?: string;
  status: string;
}

export type Answer = "allowed" | "rejected" | "error" | "unoffered" | "cancelled";

export interface Permission {
  at: Excerpt;
  toolCallId?: string;
  /** The files that the tool call said it would touch. */
  paths: string[];
  /** The start of the tool call, as JSON. */
  about: string;
  answer?: Answer;
  answeredAt?: Excerpt;
  withdrawn?: boolean;
}

export interface ModelCall extends ModelRequestEvent {
  at: Excerpt;
  heldAt?: Excerpt;
  endedAt?: Excerpt;
  hungUp?: boolean;
  /** How much of the turn's text had reached the client when the model's reply ended. */
  textLengthAtEnd?: number;
}

export interface Effect {
  name: string;
  state: EffectState;
  at: Excerpt;
  cwd?: string;
  output?: string;
}

export interface Cancel {
  at: Excerpt;
  moment: string;
  /** What kept the turn from ending by itself just then. */
  heldBy?: "permission" | "model" | "command";
  /** For how long the harness itself stood still while it waited for the response. */
  stalledMs: number;
}

export interface Turn extends Exchange {
  session: Session;
  /** The start of the prompt's text. */
  prompt: string;
  /** The prompt's kinds of content block, other than text. */
  attachments: string[];
  previous?: Turn;
  afterCancel?: "idle" | "turn";
  /** Present when the scripted model had a script for the turn. */
  script?: { holds: boolean };
  cancel?: Cancel;
  /** The client did something, other than a plain cancel, after which any ending is understandable. */
  disturbedBy?: "close" | "cancel-request" | "overlap" | "eof" | "timeout";
  /** What else the client did on the connection meanwhile. */
  alongside: Set<string>;
  /** Some output during the turn could not be read, so its text and tool calls may be incomplete. */
  garbled: boolean;
  stopReason?: string;
  /** The result broke the schema. */
  invalid?: boolean;
  outputs: number;
  firstOutputAt?: Excerpt;
  /** The agent's message so far, and where each chunk of it ended. `textCut` once there was too much to keep. */
  text: string;
  chunkEnds: number[];
  textCut: boolean;
  plans: number;
  toolCalls: ToolCall[];
  permissions: Permission[];
  modelCalls: ModelCall[];
  effects: Effect[];
}

/** All that is remembered of one trace. */
export interface Conversation {
  header?: TraceHeader;
  /** The process that the current event belongs to. */
  connection: Connection;
  connections: Connection[];
  turns: Turn[];
  restores: Restore[];
  agentMessages: number;
  sessionsOpened: number;
  /** The first few set-up requests that failed. */
  setbacks: Request[];
  /** The first limit of the harness that was reached. */
  limit?: string;
}
