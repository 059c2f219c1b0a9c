import { isActive, isSpeech, isUsers } from "../../protocol/accessors.js";
import { ERROR, type RpcError } from "../../protocol/jsonrpc.js";
import { NO_STOP_REASON } from "../../protocol/methods.js";
import { type JsonObject, objectOr, stringAt } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";

/** How a prompt's turn ended, in the terms of v1: with a stop reason, or with an error. */
export type TurnEnding =
  | { stopReason: string; error?: undefined; isRepeat?: boolean }
  | { stopReason?: undefined; error: RpcError; isRepeat?: undefined };

interface Open<Prompt> {
  prompt: Prompt;
  sentAt: number;
  hasKey: boolean;
  wasStopped: boolean;
  isInserted: boolean;
  refusal?: RpcError;
}

/**
 * Works out which `idle` of one session ends the turn of which prompt. The wire does not say: a receipt may come
 * before or after its work, a prompt may be held or join the work in hand, and a state may be repeated.
 */
export class TurnEnds<Prompt> {
  private open: Open<Prompt>[] = [];
  private clock = 0;
  private readonly echoedAt = new Map<unknown, number>();
  /** Set while there is work in the foreground. */
  private workingSince: number | undefined;
  private lastWork: { from: number; to: number; ending: TurnEnding } | undefined;
  private lastReason: unknown;
  private isClosed = false;

  /** `receipts` holds the message ids that the session has given, in any process. */
  constructor(
    private readonly onEnd: (prompt: Prompt, ending: TurnEnding) => void,
    private readonly receipts: Set<unknown>,
  ) {}

  prompted(prompt: Prompt, hasKey: boolean): void {
    this.open.push({ prompt, sentAt: ++this.clock, hasKey, wasStopped: false, isInserted: false });
  }

  /** The client sent a cancel or a close. */
  stopped(): void {
    for (const entry of this.open) entry.wasStopped = true;
  }

  /** A close succeeded, after which no state is to come. */
  closed(): void {
    this.isClosed = true;
    const stopReason = this.workingSince === undefined ? "cancelled" : NO_STOP_REASON;
    this.workingSince = undefined;
    this.endAnswered({ stopReason });
  }

  reopened(): void {
    this.isClosed = false;
  }

  received(prompt: Prompt, messageId: unknown): void {
    const entry = this.open.find((known) => known.prompt === prompt);
    if (!entry) return;
    const isRepeat = entry.hasKey && this.receipts.has(messageId);
    if (this.receipts.size < LIMITS.trackedItems) this.receipts.add(messageId);
    const { lastWork } = this;
    const echoedAt = this.echoedAt.get(messageId);
    const isOver =
      lastWork !== undefined &&
      lastWork.to > entry.sentAt &&
      (echoedAt === undefined
        ? lastWork.from > entry.sentAt && this.workingSince === undefined
        : echoedAt < lastWork.to);
    entry.isInserted = true;
    if (isRepeat) this.end(entry, { stopReason: "end_turn", isRepeat });
    else if (isOver) this.end(entry, lastWork.ending);
    else if (this.isClosed) this.end(entry, { stopReason: "cancelled" });
  }

  refused(prompt: Prompt, error: RpcError): void {
    const entry = this.open.find((known) => known.prompt === prompt);
    if (!entry) return;
    entry.refusal = error;
    // Work that began for this prompt alone still has to end.
    const leavesWork = this.open.length === 1 && (this.workingSince ?? 0) > entry.sentAt;
    if (!leavesWork) this.end(entry, refusalOf(entry, error));
  }

  update(update: JsonObject): void {
    const { sessionUpdate: kind } = update;
    if (kind === "state_update") this.enter(update);
    else if (isSpeech(kind)) {
      // An agent that forgets `running` is at work all the same.
      if (this.open.length > 0) this.workingSince ??= ++this.clock;
    } else if (isUsers(kind) && this.open.length > 0 && !this.echoedAt.has(update.messageId)) {
      if (this.echoedAt.size < LIMITS.trackedItems) this.echoedAt.set(update.messageId, ++this.clock);
    }
  }

  private enter(state: JsonObject): void {
    if (isActive(state.state)) this.workingSince ??= ++this.clock;
    if (state.state !== "idle") return;
    const { stopReason } = state;
    const confirmsCancel = stopReason === "cancelled" && this.open.some(({ wasStopped }) => wasStopped);
    const isNews = confirmsCancel || (stopReason != null && stopReason !== this.lastReason);
    this.lastReason = stopReason ?? this.lastReason;
    if (this.workingSince === undefined && !isNews) return;
    const ending = endingOf(state);
    this.lastWork = { from: this.workingSince ?? ++this.clock, to: ++this.clock, ending };
    this.workingSince = undefined;
    this.endAnswered(ending);
  }

  private endAnswered(ending: TurnEnding): void {
    for (const entry of this.open) {
      if (entry.refusal) this.end(entry, refusalOf(entry, entry.refusal));
      else if (entry.isInserted) this.end(entry, ending);
    }
  }

  private end(entry: Open<Prompt>, ending: TurnEnding): void {
    this.open = this.open.filter((other) => other !== entry);
    this.onEnd(entry.prompt, ending);
  }
}

/** A prompt that was stopped before it was inserted gets an error, which says what `cancelled` says of any other. */
function refusalOf({ wasStopped }: Open<unknown>, error: RpcError): TurnEnding {
  return wasStopped && error.code === ERROR.cancelled ? { stopReason: "cancelled" } : { error };
}

function endingOf({ stopReason, error }: JsonObject): TurnEnding {
  if (stopReason !== "error") return { stopReason: typeof stopReason === "string" ? stopReason : NO_STOP_REASON };
  const { code, data } = objectOr(error);
  return {
    error: { code: typeof code === "number" ? code : ERROR.internal, message: stringAt(error, "message") ?? "", data },
  };
}
