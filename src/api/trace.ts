// What a user's rule may read of the trace itself. These are views of src/trace; ties.ts holds them to it.
import type { ProtocolVersion } from "../protocol/versions.js";
import type { Budgets, EffectState, McpState, Side, Skipped, Stage } from "../trace/events.js";
import type { Form, PartKind, Role, TokenCounts } from "../trace/outline.js";

/** The first line of a trace. */
export interface TraceHeader {
  readonly acpCheckTrace: 1;
  /** The same in all traces of one run. */
  readonly run?: string;
  /** The scenario's id. A recording has none. */
  readonly scenario?: string;
  /** The version that the scenario speaks, if not 1. */
  readonly protocolVersion?: ProtocolVersion;
  readonly budgets?: Readonly<Budgets>;
  readonly scriptedModel?: boolean;
  /** The scenario is the user's own. */
  readonly own?: boolean;
  /** The scenario file that it comes from. */
  readonly file?: string;
  /** @deprecated Use the order of a report's `scenarios`. */
  readonly order?: number;
  /** @deprecated Use the scenario's own `needs`. */
  readonly needs?: Stage;
  /** @deprecated Use a finding's `rerun`. */
  readonly rerun?: readonly string[];
}

/** One line between the client and the agent. */
export interface WireEvent {
  readonly event?: undefined;
  /** Milliseconds since the scenario's first spawn. */
  readonly t: number;
  /** Which of the scenario's agent processes, from 1. Absent for the first. */
  readonly process?: number;
  readonly from: Side;
  /** For bytes that are not UTF-8, a lossy reading of `base64`. */
  readonly line: string;
  readonly base64?: string;
  /** No newline followed. */
  readonly unterminated?: boolean;
  /** It was sent in several writes. */
  readonly split?: boolean;
  /** The label of a line that the client got wrong on purpose. */
  readonly probe?: string;
  /** On a cancel, the moment that it was aimed at. */
  readonly moment?: string;
  /** On a cancel, the exact point that it was aimed at, such as `tool-end:2 +40ms`. */
  readonly point?: string;
  /** On a cancel: other scenarios were at work, so its latency is not held against the agent. */
  readonly crowded?: boolean;
}

/** An event that is not on the wire. docs/formats.md says what each means. */
export type Observation =
  | { readonly event: "spawn" }
  | { readonly event: "takeover"; readonly sessions: readonly string[] }
  | { readonly event: "retry" }
  | { readonly event: "stderr"; readonly text: string }
  | { readonly event: "stdin-closed" }
  | { readonly event: "stdout-closed" }
  | { readonly event: "kill"; readonly signal: string }
  | { readonly event: "exit"; readonly code?: number; readonly signal?: string; readonly stderrBytes?: number }
  | {
      readonly event: "timeout";
      readonly id?: string | number;
      readonly waitedMs: number;
      readonly shortened?: boolean;
    }
  | { readonly event: "quiet"; readonly ms: number }
  | { readonly event: "stall"; readonly ms: number }
  | { readonly event: "orphans"; readonly commands: readonly string[] }
  | { readonly event: "declined"; readonly sessionId: string; readonly toolCallId?: string; readonly what: string }
  | { readonly event: "remark"; readonly text: string }
  | { readonly event: "limit"; readonly message: string }
  | { readonly event: "script"; readonly script: number; readonly sessionId: string; readonly holds: boolean }
  | { readonly event: "child-script"; readonly script: number; readonly parent: number }
  | ModelCallFacts
  | { readonly event: "model-unserved"; readonly route: string; readonly status: number }
  | { readonly event: "gateway"; readonly host: string; readonly outcome: string }
  | { readonly event: "no-model" }
  | { readonly event: "model-elsewhere"; readonly address?: string }
  | { readonly event: "new-home"; readonly paths: readonly string[] }
  | { readonly event: "model-hold"; readonly request: number }
  | { readonly event: "model-end"; readonly request: number; readonly hungUp: boolean }
  | {
      readonly event: "effect";
      readonly sessionId: string;
      readonly name: string;
      readonly state: EffectState;
      readonly cwd?: string;
      readonly output?: string;
      readonly text?: string;
    }
  | { readonly event: "mcp"; readonly server: string; readonly state: McpState; readonly canaryInArgs?: boolean }
  | { readonly event: "step"; readonly step: number; readonly adjusts?: boolean }
  | { readonly event: "sweep"; readonly points: readonly string[] }
  | { readonly event: "unmet"; readonly message: string; readonly about?: string }
  | { readonly event: "skip"; readonly outcome: Skipped; readonly reason: string }
  | { readonly event: "end"; readonly interrupted?: boolean };

/** What the scripted model noted of one request. */
export interface ModelCallFacts {
  readonly event: "model-request";
  /** Its number in the trace. */
  readonly request: number;
  /** The provider's API that it was written for. */
  readonly dialect: string;
  /** The number of the turn's script. Absent for a side call, such as one for a title. */
  readonly script?: number;
  /** `text`, `tools`, `max-tokens`, `refusal`, `cut`, `stream-error`, `no-finish` or `http-<status>`. */
  readonly serves: string;
  readonly streaming?: boolean;
  readonly toolsOffered?: number;
  /** The text of the reply. */
  readonly text?: string;
  /** The kinds of tool that the reply calls. */
  readonly calls?: readonly string[];
  /** The end of the tool results that the request brought back. */
  readonly toolResult?: string;
  /** Whether the request held the prompt's `modelShouldSee`. */
  readonly sawExpected?: boolean;
  /** Absent for an HTTP error. */
  readonly reply?: ServedReply;
}

/** What the scripted model's reply held, besides its text. */
export interface ServedReply {
  readonly reasoning?: string;
  readonly signature?: string;
  readonly calls: readonly ServedCall[];
  readonly tokens: Readonly<TokenCounts>;
}

/** A tool call that the scripted model made. */
export interface ServedCall {
  readonly id: string;
  /** A kind of tool, such as `shell`, or `named` for one that the script called by name. */
  readonly kind: string;
  readonly name: string;
  /** The start of its arguments, as JSON. */
  readonly input: string;
}

/** A message in a request to the model. Its structure and marks are kept, and next to none of its text. */
export interface MessageOutline {
  readonly role: Role;
  readonly parts: readonly PartOutline[];
  readonly form?: Readonly<Form>;
}

/** A part of such a message. */
export interface PartOutline {
  readonly kind: PartKind;
  /** The characters of its text, or the bytes of an attachment. */
  readonly length: number;
  /** The words from `driver.mark()`, and the harness's own, that it holds. */
  readonly marks?: readonly string[];
  /** Of a call, or of the call that a result answers. Some dialects have none. */
  readonly id?: string;
  /** The tool's, on a call and, in some dialects, on a result. */
  readonly name?: string;
  /** The result is flagged as an error. */
  readonly failed?: boolean;
  /** The end of a result. */
  readonly tail?: string;
  /** What the provider signed the part with, as it came back. */
  readonly signature?: string;
  readonly mimeType?: string;
  /** The type that an attachment's first bytes show. */
  readonly sniffedType?: string;
  /** Where an attachment is, if its bytes are not in the request. */
  readonly url?: string;
  /** The kinds of attachment that a text speaks of. */
  readonly mentions?: readonly string[];
  readonly form?: Readonly<Form>;
}

/** A tool that the agent offers its model. */
export interface ToolOutline {
  readonly name: string;
  /** Those in its name and description. */
  readonly marks?: readonly string[];
  readonly form?: Readonly<Form>;
}
