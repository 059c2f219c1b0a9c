import type { RpcError } from "../../protocol/jsonrpc.js";
import type { Mistake } from "../../protocol/probes.js";
import type { JsonObject } from "../../support/json.js";
import type { Update } from "../signals.js";
import type { ClientRequest, ObservedSession, Restore, Turn } from "../types.js";

/** How a request or a turn came out. */
export interface ReplyBody {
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
  requested(request: ClientRequest): void;
  /** Concludes the request now or, for a prompt, when its turn ends. */
  replied(request: ClientRequest, outcome: ReplyBody): void;
  cancelled(session: ObservedSession): void;
  /** What the client got wrong in a well-formed request, beyond what is wrong in any version. */
  mistakeIn(request: ClientRequest): Mistake | undefined;
  isReplay(restore: Restore, session: ObservedSession, turn: Turn | undefined): boolean;
  /** Applies an update to its session, and calls `signal` to show it to the rules. */
  update(update: Update & { session: ObservedSession }, isInvalid: boolean, signal: () => void): void;
  /** A permission request is about this tool call. */
  askedAbout(session: ObservedSession, toolCall: JsonObject): void;
}

export type Conclude = (request: ClientRequest, outcome: ReplyBody) => void;
