import { isFinal, isMessage, isSpeech, textIn } from "../../protocol/accessors.js";
import type { JsonObject } from "../../support/json.js";
import { asString } from "../../support/json.js";

const TEXT_KEPT = 4000;

export interface RecordedCall {
  state: "pending" | "asking" | "running" | "over";
  answer: "allow" | "reject" | "error";
}

/** What the agent showed of one reply of its model. */
export interface RecordedRound {
  think: string;
  say: string;
  calls: RecordedCall[];
}

/** One turn of a recording. What comes after its cancel is left out, so that it stays as it was just then. */
export class RecordedTurn {
  readonly rounds: RecordedRound[] = [];
  /** From the last thing that it showed, or else from its prompt, to its cancel. */
  cancelledAfterMs: number | undefined;
  cancels = 0;
  stopReason: string | undefined;
  hasFailed = false;
  hasPlan = false;
  private readonly calls = new Map<unknown, RecordedCall>();

  constructor(private lastT: number) {}

  update(update: JsonObject, t: number, isUpsert: boolean): void {
    if (this.cancels > 0) return;
    const kind = update.sessionUpdate;
    if (kind === "plan" || kind === "plan_update") this.hasPlan = true;
    if (isSpeech(kind)) {
      const [round, key] = [this.currentRound(), isMessage(kind) ? "say" : "think"] as const;
      const text = textIn(update) ?? "";
      const repeatsChunks = !asString(kind).endsWith("_chunk") && text.startsWith(round[key]);
      round[key] = (repeatsChunks ? text : round[key] + text).slice(0, TEXT_KEPT);
    } else if (
      kind === "tool_call" ||
      (kind === "tool_call_update" && (isUpsert || this.calls.has(update.toolCallId)))
    ) {
      const call = this.callOf(update.toolCallId);
      if (isFinal(update.status)) call.state = "over";
      else if (update.status === "in_progress" && call.state === "pending") call.state = "running";
    } else return;
    this.lastT = t;
  }

  /** Returns what to call with the client's answer. */
  asks(toolCallId: unknown): (answer: RecordedCall["answer"]) => void {
    if (this.cancels > 0) return () => {};
    const call = this.callOf(toolCallId);
    call.state = "asking";
    return (answer) =>
      this.cancels === 0 && Object.assign(call, { answer, state: answer === "allow" ? "running" : "over" });
  }

  cancel(t: number): void {
    this.cancels++;
    this.cancelledAfterMs ??= t - this.lastT;
  }

  private callOf(id: unknown): RecordedCall {
    const call = this.calls.get(id) ?? { state: "pending", answer: "allow" };
    if (!this.calls.has(id)) this.currentRound().calls.push(call);
    this.calls.set(id, call);
    return call;
  }

  /** A round is taken to be over when all its calls are. */
  private currentRound(): RecordedRound {
    const last = this.rounds.at(-1);
    if (last && (last.calls.length === 0 || last.calls.some(({ state }) => state !== "over"))) return last;
    const round = { think: "", say: "", calls: [] };
    this.rounds.push(round);
    return round;
  }
}
