import { LIMITS } from "../../support/limits.js";
import type { AgentProcess, SessionState, Turn } from "../types.js";

const HISTORY_KEPT = 20;

/** Sessions outlive processes, so this is shared by all those of a trace. */
export class KnownSessions {
  private readonly histories = new Map<string, Turn[]>();
  /** Each session's latest turn, however it ended. */
  readonly lastTurns = new Map<string, Turn | undefined>();
  readonly children = new Set<string>();
  /** The slash commands that came before the reply which opens their session. */
  readonly earlyCommands = new Map<string, string[]>();
  private readonly receipts = new Map<string, Set<unknown>>();
  private hasForgotten = false;

  add(id: string): void {
    if (this.histories.size >= LIMITS.trackedItems) this.hasForgotten = true;
    else if (!this.histories.has(id)) this.histories.set(id, []);
  }

  forget(id: string): void {
    this.histories.delete(id);
  }

  remember(turn: Turn): void {
    const history = this.histories.get(turn.session.id);
    if (history && history.push(turn) > HISTORY_KEPT) history.shift();
  }

  /** The session's latest finished turns. */
  historyOf(id: string): Turn[] {
    return [...(this.histories.get(id) ?? [])];
  }

  /** The message ids that the session has given to prompts. */
  receiptsOf(id: string): Set<unknown> {
    const receipts = this.receipts.get(id) ?? new Set();
    this.receipts.set(id, receipts);
    return receipts;
  }

  stateOf(id: string, { sessions, earlierSessions }: AgentProcess): SessionState {
    const session = sessions.get(id);
    if (this.children.has(id)) return "child";
    if (session?.deleted) return "deleted";
    if (session) return session.closed ? "closed" : "active";
    return this.hasForgotten || this.histories.has(id) || earlierSessions.includes(id) ? "inactive" : "unknown";
  }
}
