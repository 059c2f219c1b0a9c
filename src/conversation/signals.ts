import type { MessageKind, Reading } from "../protocol/message.js";
import type { SchemaProblem } from "../protocol/validate.js";
import type { JsonObject } from "../support/json.js";
import type { Observation, WireEvent } from "../trace/events.js";
import type { RequestOutline } from "../trace/outline.js";
import type { Connection, Conversation, ModelCall, Request, Session, ToolCall, Turn } from "./types.js";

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
  session: Session | undefined;
  kind: string;
  body: JsonObject;
  /** The turn that is running in the session. */
  turn: Turn | undefined;
  /** Part of what a load or resume sent back. */
  replay: boolean;
}

export interface ToolEvent {
  call: ToolCall;
  body: JsonObject;
  via: "tool_call" | "tool_call_update" | "permission";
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
  agentRequest: AgentRequest;
  /** The client's answer to a request of the agent. */
  answer: { method: string; path: string | undefined; errorCode: unknown; turn: Turn | undefined };
  strayReply: StrayReply;
  /** The client sent a request. */
  request: Request;
  /** A request of the client came to an end, with a reply or without. */
  settled: Request;
  modelRequest: ModelRequest;
  observation: Observation;
  /** At the end of the trace, once for each turn, when everything about it is known. */
  turn: Turn;
  /** At the end of the trace, once for each agent process. */
  process: Connection;
  end: Conversation;
}

export type Listeners = { [Name in keyof Signals]?: (payload: Signals[Name]) => void };

export const SIGNALS: readonly (keyof Signals)[] = [
  "oddLine",
  "message",
  "update",
  "toolCall",
  "agentRequest",
  "answer",
  "strayReply",
  "request",
  "settled",
  "modelRequest",
  "observation",
  "turn",
  "process",
  "end",
];
