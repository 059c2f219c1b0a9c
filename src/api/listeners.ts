// What a user's rule can listen for. These are views of src/session/signals.ts; ties.ts holds them to it.
import type { MessageKind } from "../protocol/message.js";
import type { SchemaProblem } from "../protocol/validate.js";
import type { JsonObject } from "../support/json.js";
import type { Form } from "../trace/outline.js";
import type {
  AgentProcess,
  ClientRequest,
  Conversation,
  Excerpt,
  ModelCall,
  ObservedSession,
  Permission,
  ToolCall,
  Turn,
} from "./conversation.js";
import type { MessageOutline, Observation, ToolOutline, WireEvent } from "./trace.js";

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

/** A JSON-RPC message from the agent. */
export interface AgentMessage {
  readonly kind: MessageKind;
  /** The whole message. */
  readonly json: Readonly<JsonObject>;
  /** For a response, the method of its request. */
  readonly method: string | undefined;
  /** The params or the result. */
  readonly body: unknown;
  /** How the body breaks its method's schema, if it does. */
  readonly problem: Readonly<SchemaProblem> | undefined;
  /** @deprecated Use `kind` and `method`. */
  readonly key: string | undefined;
}

/** A `session/update`. */
export interface Update {
  readonly sessionId: string;
  /** Absent when no such session exists. */
  readonly session: ObservedSession | undefined;
  /** Its `sessionUpdate`, such as `agent_message_chunk`. */
  readonly kind: string;
  /** The `update` in its params. */
  readonly body: Readonly<JsonObject>;
  /** The turn that is running in the session. */
  readonly turn: Turn | undefined;
  /** It is part of what a load or a resume sent back. */
  readonly replay: boolean;
}

/** News of a tool call. */
export interface ToolEvent {
  readonly call: ToolCall;
  /** The update, or the tool call in a permission request. */
  readonly body: Readonly<JsonObject>;
  /** In v2, `tool_call` is the first update that names an id. */
  readonly via: "tool_call" | "tool_call_update" | "permission";
  /** Its status until then. */
  readonly statusBefore: string;
  /** Whether the id had been announced before this. */
  readonly known: boolean;
  readonly turn: Turn | undefined;
}

/** An update of a terminal. */
export interface TerminalEvent {
  readonly terminal: Terminal;
  readonly body: Readonly<JsonObject>;
  /** The update's own piece of output, or snapshot of it, in base64. */
  readonly data: string | undefined;
  readonly turn: Turn | undefined;
}

/** A terminal that the agent runs and shows, in v2. */
export interface Terminal {
  readonly id: string;
  readonly at: Excerpt;
  readonly exitedAt?: Excerpt;
  /** The start of its output, decoded. */
  readonly text: string;
}

/** A session's state, as it reports it or as its parent mirrors it. */
export interface StateEvent {
  readonly session: ObservedSession;
  readonly work: WorkState;
  /** The session's own state until then. */
  readonly before: WorkState | undefined;
  /** It comes from the parent of a subagent's session. */
  readonly isMirror: boolean;
  /** It is history, and says nothing of the present. */
  readonly replay: boolean;
}

/** What a session said that it was doing. */
export interface WorkState {
  /** Such as `running` or `idle`. */
  readonly state: string;
  readonly stopReason?: string;
  /** Its items, such as `terminal t1`. Absent if the state does not report background work. */
  readonly background?: readonly string[];
  readonly at: Excerpt;
}

/** A request from the agent to the client. */
export interface AgentRequest {
  readonly id: unknown;
  readonly method: string;
  readonly params: Readonly<JsonObject>;
  /** An earlier request with this id has no answer yet. */
  readonly idInUse: boolean;
  /** Present for `session/request_permission`. */
  readonly permission?: Permission;
}

/** The client's answer to such a request. */
export interface ClientAnswer {
  readonly method: string;
  /** The `path` that the request named. */
  readonly path: string | undefined;
  /** Present if the answer was an error. */
  readonly errorCode: unknown;
  readonly turn: Turn | undefined;
}

/** A response that no open request awaits. */
export interface StrayReply {
  readonly id: unknown;
  /** `retyped`: the id is a request's, but as a string for a number or the reverse. */
  readonly cause: "duplicate" | "retyped" | "notification" | "unknown";
  /** The request or notification that it seems to answer. */
  readonly method?: string;
}

/** A line that is not simply one message. */
export interface OddLine {
  readonly event: WireEvent;
  /** `fused`: a response with other bytes around it. Absent if only the encoding or the newline is wrong. */
  readonly fault: "blank" | "not-json" | "not-message" | "batch" | "fused" | "limit" | undefined;
}

/** What the agent sent the scripted model, in the same shape for every provider. */
export interface ModelRequest {
  readonly model: string;
  readonly tools: readonly ToolOutline[];
  readonly messages: readonly MessageOutline[];
  /** The index of the message that holds the turn's prompt. */
  readonly promptAt?: number;
  readonly form?: Readonly<Form>;
  /** Its dialect, its place in the trace, and what was served in reply. */
  readonly call: ModelCall;
  /** Absent for a subagent's request, and for a side call such as one for a title. */
  readonly turn: Turn | undefined;
}
