import type { PermissionAnswer } from "../client/permissions.js";
import { isObject, type JsonObject } from "../support/json.js";

/** A turn, as those who pass the agent's messages on to it see it. */
export interface TurnListener {
  hasEnded(): boolean;
  update(update: JsonObject): void;
  decide(request: JsonObject): Promise<PermissionAnswer>;
  /** A cancel is being sent for its session. */
  cancelled(): void;
  /** Another request is being sent to its process. */
  disturbed(method: string): void;
}

/** The turns of one process, by session. A session may have several, and works on the oldest. */
export class OpenTurns {
  private readonly bySession = new Map<unknown, TurnListener[]>();
  private readonly running = new Set<TurnListener>();

  add(sessionId: string, turn: TurnListener): void {
    this.bySession.set(sessionId, [...this.runningIn(sessionId), turn]);
    this.running.add(turn);
  }

  runningIn(sessionId: unknown): TurnListener[] {
    return this.bySession.get(sessionId)?.filter((turn) => !turn.hasEnded()) ?? [];
  }

  noteRequest(method: string): void {
    for (const turn of this.running) {
      if (turn.hasEnded()) this.running.delete(turn);
      else turn.disturbed(method);
    }
  }

  update({ sessionId, update }: JsonObject): void {
    if (!isObject(update)) return;
    this.bySession
      .get(sessionId)
      ?.find((turn) => !turn.hasEnded())
      ?.update(update);
  }

  /** A request that comes after every turn has ended is answered as the last one's were. */
  async decide(sessionId: string, request: JsonObject): Promise<PermissionAnswer> {
    const turn = this.runningIn(sessionId)[0] ?? this.bySession.get(sessionId)?.at(-1);
    return turn ? turn.decide(request) : "reject";
  }
}
