import type { RpcError } from "../protocol/jsonrpc.js";
import type { LineFault, MessageKind } from "../protocol/message.js";
import type { SchemaProblem } from "../protocol/validate.js";
import type { JsonObject } from "../support/json.js";
import type { Observation, WireEvent } from "../trace/events.js";
import type { RequestOutline } from "../trace/outline.js";
import type {
  AgentProcess,
  ClientRequest,
  Conversation,
  Excerpt,
  ModelCall,
  ObservedSession,
  Permission,
  Restore,
  Terminal,
  ToolCall,
  Turn,
  WorkState,
} from "./types.js";

/** A JSON-RPC message from the agent. */
export interface AgentMessage {
  kind: MessageKind;
  /** The whole message. */
  json: JsonObject;
  /** For a response, the method of its request. */
  method: string | undefined;
  /** The params or the result. */
  body: unknown;
  /** @internal The method table's key for the body, if the message has a body to judge. */
  key: string | undefined;
  /** How the body breaks its method's schema, if it does. */
  problem: SchemaProblem | undefined;
}

/** A `session/update`. */
export interface Update {
  sessionId: string;
  /** Absent when no such session exists. */
  session: ObservedSession | undefined;
  /** Its `sessionUpdate`, such as `agent_message_chunk`. */
  kind: string;
  /** The `update` in its params. */
  body: JsonObject;
  /** The turn that is running in the session. */
  turn: Turn | undefined;
  /** It is part of what a load or a resume sent back. */
  replay: boolean;
  /** @internal The load or resume of the session, or of the one that it descends from, that awaits its reply. */
  restore: Restore | undefined;
  /** @internal It is about a tool call or a terminal that runs in the background. */
  isBackground: boolean;
}

/** A session's state, as it reports it or as its parent mirrors it. */
export interface StateEvent {
  session: ObservedSession;
  work: WorkState;
  /** The session's own state until then. */
  before: WorkState | undefined;
  /** It comes from the parent of a subagent's session. */
  isMirror: boolean;
  /** It is history, and says nothing of the present. */
  replay: boolean;
}

/** An update of a terminal. */
export interface TerminalEvent {
  terminal: Terminal;
  body: JsonObject;
  /** The update's own piece of output, or snapshot of it, in base64. */
  data: string | undefined;
  turn: Turn | undefined;
}

/** News of a tool call. */
export interface ToolEvent {
  call: ToolCall;
  /** The update, or the tool call in a permission request. */
  body: JsonObject;
  /** In v2, `tool_call` is the first update that names an id. */
  via: "tool_call" | "tool_call_update" | "permission";
  /** Its status until then. */
  statusBefore: string;
  /** Whether the id had been announced before this. */
  known: boolean;
  turn: Turn | undefined;
}

/** A request from the agent to the client. */
export interface AgentRequest {
  id: unknown;
  method: string;
  params: JsonObject;
  /** An earlier request with this id has no answer yet. */
  idInUse: boolean;
  /** Present for `session/request_permission`. */
  permission?: Permission;
}

/** A response that no open request awaits. */
export interface StrayReply {
  id: unknown;
  /** `retyped`: the id is a request's, but as a string for a number or the reverse. */
  cause: "duplicate" | "retyped" | "notification" | "unknown";
  /** The request or notification that it seems to answer. */
  method?: string;
}

/** What the agent sent the scripted model, in the same shape for every provider. */
export interface ModelRequest extends RequestOutline {
  /** Its dialect, its place in the trace, and what was served in reply. */
  call: ModelCall;
  /** Absent for a subagent's request, and for a side call such as one for a title. */
  turn: Turn | undefined;
}

/** The client's answer to such a request. */
export interface ClientAnswer {
  method: string;
  /** The `path` that the request named. */
  path: string | undefined;
  /** Present if the answer was an error. */
  errorCode: unknown;
  /** @internal */
  error?: RpcError;
  /** @internal */
  result: unknown;
  /** @internal Where the agent asked. */
  askedAt: Excerpt;
  turn: Turn | undefined;
}

/** A line that is not simply one message. */
export interface OddLine {
  event: WireEvent;
  /** `fused`: a response with other bytes around it. Absent if only the encoding or the newline is wrong. */
  fault: LineFault | undefined;
}

/** What a rule's `create` returns. A listener may be async. */
export interface Listeners {
  /** The agent sent a JSON-RPC message of any kind. */
  message?: (message: AgentMessage) => void;
  /** The agent sent a `session/update`. */
  update?: (update: Update) => void;
  /** The agent announced a tool call, updated it, or asked permission for it. */
  toolCall?: (event: ToolEvent) => void;
  /** The agent updated a terminal. Only in v2. */
  terminal?: (event: TerminalEvent) => void;
  /** The agent gave the state of a v2 session, or of a subagent. */
  state?: (event: StateEvent) => void;
  /** The agent sent the client a request. */
  agentRequest?: (request: AgentRequest) => void;
  /** The agent sent a response that no open request awaits. */
  strayReply?: (reply: StrayReply) => void;
  /** The agent wrote a line that is not simply one UTF-8 JSON message and a newline. */
  oddLine?: (line: OddLine) => void;
  /** The client sent a request. */
  request?: (request: ClientRequest) => void;
  /** A request of the client came to an end, with a reply or without. A prompt ends with its turn. */
  settled?: (request: ClientRequest) => void;
  /** The client answered a request of the agent. */
  answer?: (answer: ClientAnswer) => void;
  /** The client sent `session/cancel` for a session that is open. */
  cancel?: (session: ObservedSession) => void;
  /** The client sent a line that is no message. */
  badLine?: (line: OddLine) => void;
  /** The agent sent the scripted model a request. */
  modelRequest?: (request: ModelRequest) => void;
  /** Something happened that is not on the wire. */
  observation?: (observation: Observation) => void;
  /** At the end of the trace, once for each turn, when everything about it is known. */
  turn?: (turn: Turn) => void;
  /** At the end of the trace, once for each process of the agent. */
  process?: (process: AgentProcess) => void;
  /** Last of all, once. */
  end?: (conversation: Conversation) => void;
}

/** What each listener gets. */
export type Signals = { [Name in keyof Listeners]-?: Parameters<Required<Listeners>[Name]>[0] };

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
