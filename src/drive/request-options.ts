import { isRestore, SETUP_METHODS } from "../protocol/methods.js";
import type { Settings } from "./context.js";
import { type Deadline, IDLE_AFTER_MS } from "./waiting.js";

/** How a request is sent, and how long it is waited for. */
export interface RequestOptions {
  /** Marks the request as wrong on purpose, so that its reply is judged. A rule can listen for a mark of your own. */
  probe?: string;
  /** It needs no model, so it gets a short deadline, and the scenario goes on if no reply comes. A probe is quick too. */
  quick?: boolean;
  /** In place of the next number. */
  id?: string | number;
  /** In v2, a request that is written as in v1 is sent as the one that means the same, unless this is set. */
  verbatim?: boolean;
  /** Sends the line in several writes. */
  split?: boolean;
  /** A deadline for this request, if shorter than the user's. */
  withinMs?: number;
  /** Missing the deadline is not the agent's fault. */
  lenient?: boolean;
}

const QUICK_MS = 10_000;

export const isQuick = ({ probe, quick }: RequestOptions): boolean => quick === true || probe !== undefined;

export function deadlineFor(
  method: string,
  options: RequestOptions,
  { startupTimeoutMs, timeoutMs }: Settings,
): Deadline {
  const { withinMs, lenient } = options;
  const isStart = SETUP_METHODS.includes(method);
  if (method === "initialize") return { kind: method, ms: startupTimeoutMs, isStart };
  // Opening a session can be slow work, whatever it is done for.
  const isShort = isQuick(options) && method !== "session/new" && !isRestore(method);
  return {
    kind: withinMs === undefined ? (isShort ? "quick" : method) : undefined,
    ms: Math.min(timeoutMs, withinMs ?? (isShort ? QUICK_MS : timeoutMs)),
    lenient,
    isStart,
    idleAfterMs: method === "session/new" && isQuick(options) ? IDLE_AFTER_MS : undefined,
  };
}
