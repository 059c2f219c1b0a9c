import type { Call } from "../client/peer.js";
import { endsSession, isRestore } from "../protocol/methods.js";
import { type TurnEnding, TurnEnds } from "../protocol/v2/turn-ends.js";
import { isObject, type JsonObject } from "../support/json.js";
import { Latch } from "../support/wait.js";

/** Makes a prompt of v2 look like one of v1: a call that ends when its turn does, with a stop reason or an error. */
export class PromptCalls {
  private readonly sessions = new Map<unknown, TurnEnds<Call>>();
  private readonly open = new Set<Call>();

  /** `receipts` has the message ids of each session, from all the scenario's processes. */
  constructor(private readonly receipts: Map<unknown, Set<unknown>>) {}

  get isIdle(): boolean {
    return this.open.size === 0;
  }

  turnOf(prompt: Call, { sessionId, idempotencyKey }: JsonObject, onReceipt: () => void): Call {
    const call: Call = { id: prompt.id, outgoing: prompt.outgoing, reply: {}, ended: new Latch() };
    const ends = this.endsOf(sessionId);
    this.open.add(call);
    ends.prompted(call, idempotencyKey != null);
    prompt.onReply = () => {
      const { result, error } = prompt.reply;
      if (error) return ends.refused(call, error);
      onReceipt();
      ends.received(call, result?.messageId);
    };
    return call;
  }

  /** Follows any other request or notification of the client. */
  sent(method: string, params: unknown, call?: Call): void {
    const ends = isObject(params) ? this.sessions.get(params.sessionId) : undefined;
    if (method === "session/cancel" || endsSession(method)) ends?.stopped();
    if (!ends || !call) return;
    call.onReply = () => {
      if (call.reply.result && endsSession(method)) ends.closed();
      if (call.reply.result && isRestore(method)) ends.reopened();
    };
  }

  update({ sessionId, update }: JsonObject): void {
    if (isObject(update)) this.sessions.get(sessionId)?.update(update);
  }

  abandonAll(): void {
    for (const call of this.open) call.ended.open();
    this.open.clear();
  }

  private endsOf(sessionId: unknown): TurnEnds<Call> {
    const receipts = this.receipts.get(sessionId) ?? new Set();
    const ends = this.sessions.get(sessionId) ?? new TurnEnds<Call>((call, ending) => this.end(call, ending), receipts);
    this.receipts.set(sessionId, receipts);
    this.sessions.set(sessionId, ends);
    return ends;
  }

  private end(call: Call, { stopReason, error }: TurnEnding): void {
    this.open.delete(call);
    Object.assign(call.reply, error ? { error } : { result: { stopReason } });
    call.endedAt = performance.now();
    call.ended.open();
  }
}
