// What a user's rule may read of a conversation. These are views of src/session/types.ts; ties.ts holds them to it.

import type { RpcError } from "../protocol/jsonrpc.js";
import type { ProtocolVersion } from "../protocol/versions.js";
import type { Answer, Ending, Excerpt as Evidence } from "../session/types.js";
import type { JsonObject } from "../support/json.js";
import type { EffectState } from "../trace/events.js";
import type { ModelCallFacts, TraceHeader } from "./trace.js";

/** A place in the trace. Give it to `report` as evidence. */
export type Excerpt = Readonly<Evidence>;

/** All that is remembered of one trace, up to the event being handled. */
export interface Conversation {
  /** Absent if the trace has none, as one from another program may not. */
  readonly header?: TraceHeader;
  /** The process that the current event belongs to. */
  readonly connection: AgentProcess;
  readonly connections: readonly AgentProcess[];
  readonly turns: readonly Turn[];
  /** Every request, prompts too, that did not end with a result. */
  readonly failures: readonly ClientRequest[];
  /** The first limit of the harness that was reached. Nothing after it is judged. */
  readonly limit?: string;
  /** @deprecated Use `failures`. */
  readonly setbacks: readonly ClientRequest[];
  /** @deprecated Listen for `settled`, and for `update` with `replay`. */
  readonly restores: readonly Restore[];
  /** @deprecated Count them in a `message` listener. */
  readonly agentMessages: number;
  /** @deprecated Use the `sessions` of each of `connections`. */
  readonly sessionsOpened: number;
}

/** One process of the agent, and the connection to it. */
export interface AgentProcess {
  /** The version that the two sides settled on, or until then the one that is expected. */
  readonly version: ProtocolVersion;
  /** The client's capabilities, by their names in v1. Absent if the trace starts after `initialize`. */
  readonly offered?: Readonly<JsonObject>;
  /** The agent's capabilities, by their names in v1. */
  readonly features?: Readonly<JsonObject>;
  /** The agent's answer to `initialize`. */
  readonly initializeResult?: Readonly<JsonObject>;
  readonly authenticated: boolean;
  /** By id. */
  readonly sessions: ReadonlyMap<string, ObservedSession>;
  /** The last lines of its stderr. */
  readonly stderr: readonly string[];
  readonly stdinClosedAt?: Excerpt;
  readonly exit?: ProcessExit;
  /** @deprecated Use `initializeResult`. */
  readonly greeting?: Readonly<JsonObject>;
  /** @deprecated Compare `version` with the `protocolVersion` in `initializeResult`. */
  readonly otherVersion?: number;
  /** @deprecated Listen for the observation `takeover`. */
  readonly earlierSessions: readonly string[];
  /** @deprecated Listen for `oddLine`, or use a turn's `garbled`. */
  readonly garbledAt: number;
  /** @deprecated Note `here().t` in a `message` listener. */
  readonly lastOutputT: number;
  /** @deprecated Listen for the observation `kill`. */
  readonly signalled?: boolean;
}

/** How a process ended. */
export interface ProcessExit {
  readonly at: Excerpt;
  /** Such as "exited with code 1". */
  readonly how: string;
  /** The client had not closed stdin or sent a signal. */
  readonly unprompted: boolean;
  /** For how long it had written nothing. */
  readonly silentMs: number;
  /** The oldest request that it left unanswered. */
  readonly awaited?: ClientRequest;
  readonly stderrBytes?: number;
}

/** A session as the trace shows it. A scenario's handle on one is `Session`. */
export interface ObservedSession {
  readonly id: string;
  readonly cwd?: string;
  readonly closed: boolean;
  /** Oldest first. Updates belong to the first. */
  readonly openTurns: readonly Turn[];
  readonly lastTurn?: Turn;
  /** By id. */
  readonly toolCalls: ReadonlyMap<string, ToolCall>;
  /** The latest `configOptions` and `modes` that the agent gave. */
  readonly settings: Readonly<JsonObject>;
  /** Its current mode, be that a session mode or a config option. */
  readonly mode?: string;
  /** The slash commands that it last advertised. */
  readonly commands?: readonly string[];
  /** @deprecated Listen for `settled`, and for `update` with `replay`. */
  readonly restore?: Restore;
  /** @deprecated Listen for `cancel`. */
  readonly lastCancel?: "idle" | "turn";
}

/** What a request of the client and a turn have in common. */
export interface Exchange {
  readonly connection: AgentProcess;
  /** The label that the scenario gave it with the option `probe`. */
  readonly probe?: string;
  /** Where the client sent it. */
  readonly at: Excerpt;
  /** Absent while it is open. */
  readonly ending?: Ending;
  readonly endedAt?: Excerpt;
  readonly error?: Readonly<RpcError>;
  readonly timeout?: Timeout;
}

/** A deadline that ran out. */
export interface Timeout {
  readonly at: Excerpt;
  readonly waitedMs: number;
  /** For how long the agent had written nothing. */
  readonly silentMs: number;
  /** The last lines of stderr by then. */
  readonly stderr: readonly string[];
  /** Whether the reply came in the end, and what brought it. */
  readonly answered?: "late" | "after-eof";
}

/** A request from the client to the agent. */
export interface ClientRequest extends Exchange {
  readonly id: unknown;
  readonly method: string;
  readonly params: Readonly<JsonObject>;
  /** False when the client broke the schema, which excuses whatever comes back unless it is a probe. */
  readonly wellFormed: boolean;
  readonly result?: Readonly<JsonObject>;
  /** The result broke the schema, which a built-in rule reports. */
  readonly resultInvalid?: boolean;
  /** The live session that it named. */
  readonly session?: ObservedSession;
  /** For a prompt, its turn. */
  readonly turn?: Turn;
}

/** A prompt and all that came of it, the same in either version of the protocol. `at` is the prompt. */
export interface Turn extends Exchange {
  readonly session: ObservedSession;
  /** The start of the prompt's text. */
  readonly prompt: string;
  /** The prompt's kinds of content block, other than text. */
  readonly attachments: readonly string[];
  /** The session's turn before this one. */
  readonly previous?: Turn;
  /** Present only if it was valid, and came in time. */
  readonly stopReason?: string;
  /** The result broke the schema. */
  readonly invalid?: boolean;
  /** The agent's message. */
  readonly text: string;
  /** There was too much to keep, so `text` is only its start. */
  readonly textCut: boolean;
  /** The start of the agent's thoughts. */
  readonly thoughts: string;
  /** How many of its updates showed the user something. */
  readonly outputs: number;
  readonly firstOutputAt?: Excerpt;
  readonly toolCalls: readonly ToolCall[];
  readonly permissions: readonly Permission[];
  /** Its requests to the scripted model. */
  readonly modelCalls: readonly ModelCall[];
  /** What was seen of the jobs and files that the scenario watched. */
  readonly effects: readonly Effect[];
  /** Present when the scripted model had a script for it. `holds`: a step of that never ends by itself. */
  readonly script?: { readonly holds: boolean };
  readonly cancel?: Cancel;
  /** The client did something, other than a plain cancel, after which any ending is understandable. */
  readonly disturbedBy?: "close" | "cancel-request" | "overlap" | "eof" | "timeout";
  /** Some output could not be read, so its text and tool calls may be incomplete. */
  readonly garbled: boolean;
  /** @deprecated Use `previous?.cancel`, or listen for `cancel`. */
  readonly afterCancel?: "idle" | "turn";
  /** @deprecated Listen for `request`. */
  readonly alongside: ReadonlySet<string>;
  /** @deprecated Listen for `update`. */
  readonly chunkEnds: readonly number[];
  /** @deprecated Count them in an `update` listener. */
  readonly plans: number;
}

/** The client's `session/cancel` for a turn. */
export interface Cancel {
  readonly at: Excerpt;
  /** The part of the turn that it fell in, such as `mid-stream`. */
  readonly moment: string;
  /** What kept the turn from ending by itself just then. Without it, any stop reason may be the result of a race. */
  readonly heldBy?: "permission" | "model" | "command";
  /** @deprecated Listen for the observation `stall`. */
  readonly stalledMs: number;
}

/** A tool call as the client was shown it. */
export interface ToolCall {
  readonly id: string;
  /** Where it was first named. */
  readonly at: Excerpt;
  /** False if the agent named the id without ever announcing the call. */
  readonly announced: boolean;
  readonly kind?: string;
  /** The latest. */
  readonly status: string;
}

/** A `session/request_permission`, and its answer. */
export interface Permission {
  readonly at: Excerpt;
  readonly toolCallId?: string;
  /** The files that the tool call said it would touch. */
  readonly paths: readonly string[];
  /** The start of the tool call, as JSON. */
  readonly about: string;
  readonly answer?: Answer;
  readonly answeredAt?: Excerpt;
  /** The agent took the request back. */
  readonly withdrawn?: boolean;
}

/** A request to the scripted model, and how its reply went. */
export interface ModelCall extends ModelCallFacts {
  readonly at: Excerpt;
  /** Where the model began to hold its reply. */
  readonly heldAt?: Excerpt;
  readonly endedAt?: Excerpt;
  /** The agent closed the connection before the reply's end. */
  readonly hungUp?: boolean;
  /** @deprecated Note the turn's `text.length` at the observation `model-end`. */
  readonly textLengthAtEnd?: number;
}

/** What the disk or the process table showed of a job or a file. */
export interface Effect {
  readonly name: string;
  readonly state: EffectState;
  readonly at: Excerpt;
  /** Where a job ran. */
  readonly cwd?: string;
  /** The mark that a job printed. */
  readonly output?: string;
  /** A file's text, or a job's argument. With the state `expected`, as it was before the turn. */
  readonly text?: string;
}

/** @deprecated Listen for `settled`, and for `update` with `replay`. */
export interface Restore {
  readonly request: ClientRequest;
  readonly history: readonly Turn[];
  readonly before: Replayed;
  readonly after: Replayed;
}

/** @deprecated Listen for `update` with `replay`. */
export interface Replayed {
  readonly user: string;
  readonly agent: string;
  readonly firstAt?: Excerpt;
}
