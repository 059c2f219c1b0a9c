// Rules that report a symptom, for which another rule may know the reason.
import type { Excerpt, Turn } from "../session/types.js";

export const NO_REPLY = ["process/hang", "process/crash", "jsonrpc/one-reply"];

/** These read a turn's stop reason, which may have been given in a form that is not valid. */
export const READS_STOP_REASON = [
  "cancel/stop-reason",
  "session/close",
  "turn/max-tokens",
  "turn/refusal",
  "turn/model-error",
  "turn/max-requests",
];

export const BROKEN_TURN = [
  "process/hang",
  "turn/completes",
  "turn/empty",
  "turn/stop-reason",
  "turn/back-to-back",
  "turn/text-intact",
];

/** These miss something in a turn's output, which may have been sent in a form that could not be read. */
export const LOST_OUTPUT = [
  "turn/empty",
  "turn/text-intact",
  "turn/plan",
  "tool/announced",
  "tool/finished",
  "tool/as-called",
  "turn/slash-command",
  "turn/queued",
  "desktop/command-output",
  "tool/command-output",
  "session/load-replay",
  "turn/receipt",
];

/** These find a call that the client does not serve, after which a tool cannot do its work. */
export const UNSERVED_CALLS = ["capability/fs", "capability/terminal", "desktop/no-terminal"];

/** The cause of something missing from a turn: the turn, or else output of it that could not be read. */
export const outputOf = ({ at, garbledBy }: Turn): Excerpt[] => [at, ...garbledBy];

/** Work that outlives a cancel is a fault of its own, unless the agent took no notice of the cancel at all. */
export function causeOfWorkLeft({ at, givenStopReason, endedAt }: Turn, workAt: Excerpt): Excerpt {
  const tookNotice = givenStopReason === "cancelled" || (endedAt?.event ?? workAt.event) < workAt.event;
  return tookNotice ? workAt : at;
}
