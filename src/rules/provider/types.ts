import type { Severity } from "../../judge/engine/severity.js";
import type { ModelRequest } from "../../session/signals.js";
import type { PlacedMessage } from "./history.js";
import type { Served } from "./served.js";

export type PairingSubject =
  | "unanswered-call"
  | "orphan-result"
  | "misplaced-result"
  | "misplaced-call"
  | "mismatched-id"
  | "duplicate-id"
  | "duplicate-result";

export type MessageSubject =
  | "empty-message"
  | "empty-text"
  | "empty-call-list"
  | "empty-error-result"
  | "content-type"
  | "arguments-type"
  | "missing-id"
  | "invalid-id"
  | "nameless-result"
  | "unstored-reference"
  | "undeclared-tools"
  | "too-many-cache-marks"
  | "cache-mark-order"
  | "misplaced-system"
  | "ends-with-assistant";

export type SignatureSubject = "missing-signature" | "changed-signature" | "changed-reasoning" | "dropped-reasoning";

export type RequestSubject =
  | "missing-field"
  | "stray-parameter"
  | "tool-name"
  | "duplicate-tool"
  | "tool-schema"
  | "long-call-id"
  | "unknown-role"
  | "image-type"
  | "removed-parameter"
  | "thinking-budget";

export interface Flaw<Subject extends string> {
  subject: Subject;
  /** The same for one fault in every request that carries it, even under another subject. */
  key: string;
  /** A clause that names what is at fault, to follow "a request in which". */
  what: string;
  /** Where that is in the request's event. */
  pointer?: string;
  /** The provider's own words, if they are not its usual ones for the subject. */
  words?: string;
  /** A sentence to stand in place of the refusal, where that is not certain. */
  outcome?: string;
  severity?: Severity;
}

/** A request, and what it takes to judge it. */
export interface Sent extends ModelRequest {
  /** Its messages, without a system prompt that has a field of its own. */
  history: PlacedMessage[];
  /** The replies to the trace's earlier requests. */
  served: Served;
}

export type Check<Subject extends string> = (sent: Sent) => Flaw<Subject>[];

/** What one dialect's provider refuses. A check is left out if it is not known to refuse anything of the kind. */
export interface Provider {
  name: string;
  /** The field that holds the history. */
  list: string;
  /** What it calls the assistant's role, if not that. */
  assistant?: string;
  /** The words of its errors. */
  words: Partial<Record<PairingSubject | MessageSubject | SignatureSubject | RequestSubject, string>>;
  /** Calls and results need no ids. */
  pairsByNumber?: boolean;
  pairing?: Check<PairingSubject>;
  messageForm?: Check<MessageSubject>;
  signatures?: Check<SignatureSubject>;
  requestForm?: Check<RequestSubject>;
}
