import type { MessageKind, Reading } from "../protocol/message.js";
import type { SchemaProblem } from "../protocol/validate.js";
import type { JsonObject } from "../support/json.js";
import type { Observation, WireEvent } from "../trace/events.js";
import type { RequestOutline } from "../trace/outline.js";
import type {
  AgentProcess,
  ClientRequest,
  Conversation,
  ModelCall,
  ObservedSession,
  Permission,
  Restore,
  Terminal,
  ToolCall,
  Turn,
  WorkState,
} from "./types.js";

export interface AgentMessage {
  kind: MessageKind;
  json: JsonObject;
  /** For a response, the method of its request. */
  method: string | undefined;
  /** The params or the result. */
  body: unknown;
  /** The method table's key for the body, if the message has a body to judge. */
  key: string | undefined;
  problem: SchemaProblem | undefined;
}

export interface Update {
  sessionId: string;
  /** Absent when no such session exists. */
  session: ObservedSession | undefined;
  kind: string;
  body: JsonObject;
  /** The turn that is running in the session. */
  turn: Turn | undefined;
  /** Part of what a load or resume sent back. */
  replay: boolean;
  /** The load or resume of the session, or of the one that it descends from, that awaits its reply. */
  restore: Restore | undefined;
  /** It is about a tool call or a terminal that runs in the background. */
  isBackground: boolean;
}

/** A session's state, as it reports it or as its parent mirrors it. */
export interface StateEvent {
  session: ObservedSession;
  work: WorkState;
  /** The session's own state until then. */
  before: WorkState | undefined;
  isMirror: boolean;
  /** It is history, and says nothing of the present. */
  replay: boolean;
}

export interface TerminalEvent {
  terminal: Terminal;
  body: JsonObject;
  /** The update's own piece of output, or snapshot of it, in base64. */
  data: string | undefined;
  turn: Turn | undefined;
}

export interface ToolEvent {
  call: ToolCall;
  body: JsonObject;
  /** In v2, `tool_call` is the first update that names an id. */
  via: "tool_call" | "tool_call_update" | "permission";
  /** Its status until then. */
  statusBefore: string;
  /** Whether the id had been announced before this. */
  known: boolean;
  turn: Turn | undefined;
}

export interface AgentRequest {
  id: unknown;
  method: string;
  params: JsonObject;
  /** An earlier request with this id has no answer yet. */
  idInUse: boolean;
  permission?: Permission;
}

export interface StrayReply {
  id: unknown;
  cause: "duplicate" | "retyped" | "notification" | "unknown";
  /** The request or notification that it seems to answer. */
  method?: string;
}

/** What the agent sent the scripted model. */
export interface ModelRequest extends RequestOutline {
  /** Its dialect, its place in the trace, and what was served in reply. */
  call: ModelCall;
  /** Absent for a side call. */
  turn: Turn | undefined;
}

/** What a rule can listen for. */
export interface Signals {
  /** A line of stdout that is not simply one UTF-8 JSON message and a newline. */
  oddLine: { event: WireEvent; fault: Reading["fault"] };
  message: AgentMessage;
  update: Update;
  toolCall: ToolEvent;
  terminal: TerminalEvent;
  state: StateEvent;
  agentRequest: AgentRequest;
  /** The client's answer to a request of the agent. */
  answer: { method: string; path: string | undefined; errorCode: unknown; turn: Turn | undefined };
  strayReply: StrayReply;
  /** The client sent a request. */
  request: ClientRequest;
  /** The client sent session/cancel for a session that is open. */
  cancel: ObservedSession;
  /** The client sent a line that is no message. */
  badLine: { event: WireEvent; fault: Reading["fault"] };
  /** A request of the client came to an end, with a reply or without. A prompt ends with its turn. */
  settled: ClientRequest;
  modelRequest: ModelRequest;
  observation: Observation;
  /** At the end of the trace, once for each turn, when everything about it is known. */
  turn: Turn;
  /** At the end of the trace, once for each agent process. */
  process: AgentProcess;
  end: Conversation;
}

export type Listeners = { [Name in keyof Signals]?: (payload: Signals[Name]) => void };

export const SIGNALS: readonly (keyof Signals)[] = [
  "oddLine",
  "message",
  "update",
  "toolCall",
  "terminal",
  "state",
  "agentRequest",
  "answer",
  "strayReply",
  "request",
  "cancel",
  "badLine",
  "settled",
  "modelRequest",
  "observation",
  "turn",
  "process",
  "end",
];
