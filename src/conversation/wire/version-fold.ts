import type { RpcError } from "../../protocol/jsonrpc.js";
import type { Mistake } from "../../protocol/probes.js";
import type { JsonObject } from "../../support/json.js";
import type { Update } from "../signals.js";
import type { Request, Restore, Session, Turn } from "../types.js";

/** How a request or a turn came out. */
export interface Outcome {
  result?: JsonObject;
  error?: RpcError;
  isInvalid: boolean;
  /** For a prompt. */
  stopReason?: string;
  /** The prompt repeated an earlier one, and had no turn. */
  isRepeat?: boolean;
}

/** All in which the versions differ on the wire: what ends a turn, and how updates add up. */
export interface VersionFold {
  requested(request: Request): void;
  /** Concludes the request now or, for a prompt, when its turn ends. */
  replied(request: Request, outcome: Outcome): void;
  cancelled(session: Session): void;
  /** What the client got wrong in a well-formed request, beyond what is wrong in any version. */
  mistakeIn(request: Request): Mistake | undefined;
  isReplay(restore: Restore, session: Session, turn: Turn | undefined): boolean;
  /** Applies an update to its session, and calls `signal` to show it to the rules. */
  update(update: Update & { session: Session }, isInvalid: boolean, signal: () => void): void;
  /** A permission request is about this tool call. */
  askedAbout(session: Session, toolCall: JsonObject): void;
}

export type Conclude = (request: Request, outcome: Outcome) => void;
