import type { Call } from "../client/peer.js";
import { settlesWithin } from "../support/wait.js";
import type { AgentChannel } from "./channel.js";

export interface Deadline {
  ms: number;
  /** Once a wait of some kind has run out, later ones are shortened. One with no kind never is. */
  kind?: string;
  /** Running out is not the agent's fault. */
  lenient?: boolean;
  /** Running out may be down to other agents starting beside it. */
  isStart?: boolean;
  /** If it lasts longer, the agent is taken to be waiting rather than working, and other scenarios may run. */
  idleAfterMs?: number;
}

export const IDLE_AFTER_MS = 5000;

/** Waits for something, and records a timeout against `call` if the deadline comes first. */
export async function waitFor(
  channel: AgentChannel,
  until: Promise<unknown>,
  deadline: Deadline,
  call?: Call,
): Promise<boolean> {
  const { deadlines, machine } = channel.context;
  const { ms, lenient, isStart, idleAfterMs = Number.POSITIVE_INFINITY } = deadline;
  const kind = lenient ? undefined : deadline.kind;
  const waitedMs = kind ? deadlines.allowance(kind, ms) : ms;
  const start = performance.now();
  const waitOut = async (leftMs: number): Promise<boolean> => {
    if (await settlesWithin(until, leftMs)) {
      if (kind) deadlines.succeeded(kind, performance.now() - start);
      return true;
    }
    if (kind && !(isStart && machine.isCrowded)) deadlines.ranOut(kind);
    channel.process.flush(waitedMs / 4);
    if (call?.ended.isOpen) channel.giveUp("a reply had no newline");
    const shortened = lenient || waitedMs < ms || undefined;
    const children = call && !shortened ? channel.process.startedSince(call.madeAt) : undefined;
    channel.emit({ event: "timeout", id: call?.id, waitedMs, shortened, children });
    return false;
  };
  const isIdle = idleAfterMs < waitedMs && !(await settlesWithin(until, idleAfterMs));
  return isIdle ? machine.idle(() => waitOut(waitedMs - idleAfterMs)) : waitOut(waitedMs);
}
