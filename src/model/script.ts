import type { ContentBlock } from "@agentclientprotocol/sdk";
import { Latch } from "../support/wait.js";
import { CONTEXT_OVERFLOW } from "../trace/events.js";
import { marksIn } from "../trace/marks.js";
import type { OfferedTool, Part, SentRequest } from "./request.js";
import type { Audience, SlipWatch } from "./slips.js";
import type { ModelStep } from "./step.js";
import type { PlannedCall } from "./tools/calls.js";

export interface Scripted {
  sessionId: string;
  /** The texts by which the prompt is known in a request. */
  signs: string[];
  /** The agent may rightly send words of its own in the prompt's place: as it is known to for a command, or perhaps. */
  rewording?: "usual" | "possible";
  steps: ModelStep[];
  /** The prompt, and what the turn's commands print, to compare with their copies in its requests. */
  prompt?: ContentBlock[];
  outputs?: string[];
  /** Takes the place of the steps once the turn has been cancelled. */
  afterCancel?: ModelStep;
  onMoment?(name: "model-request" | "model-end" | "held" | "child-held"): void;
  /** Gets the results of tools that a request brings back. */
  onResult?(text: string): void;
  /** Text that the turn's request should hold, such as an attachment's name. */
  expects?: string;
  /** See `PromptOptions`. */
  keepsRequest?: boolean;
  /** The session's mode has been changed, so the turn may offer other tools than the rest, or none. */
  afterModeChange?: boolean;
  /** See `PromptOptions`. */
  contextRoom?: number;
  /** See `PromptOptions`. */
  aside?: ModelStep;
  /** Absent for a child, whose answers the client need not see. */
  audience?: Audience;
}

/** What the model is to do for one prompt, and what has become of it. */
export class Script {
  /** A child's is its parent's. */
  released: Latch;
  readonly children: Script[] = [];
  /** The model has failed or been asked for a step again, so the agent may be at it for a long time. */
  readonly retrying = new Latch();
  state: "running" | "cancelled" | "over" = "running";
  /** The client has been told that the turn is over, which a cancelled one's state does not show. */
  hasEnded = false;
  /** A request that lacked the prompt has been served as the turn's. */
  wasReworded = false;
  openReplies = 0;
  /** How many side calls about its prompt have had a word for an answer. */
  sideCalls = 0;
  /** What the turn's latest request offered, and whether it held the text that was expected. */
  lastRequest: { tools: OfferedTool[]; sawExpected: boolean | undefined; sent?: SentRequest } | undefined;
  /** The text around the prompt in the turn's first request. */
  promptAsSent: string | undefined;
  /** The latest reply was a plain answer, and has been sent whole. */
  isAnswered = false;
  /** The latest reply did not come to its proper end, so the agent may not have its calls. */
  wasBrokenOff = false;
  /** The calls of the latest reply, each with the texts by which a request that is about it is known. */
  openCalls: { id: string; signs: string[] }[] = [];
  /** The calls of each reply, and when it began by `performance.now()`. */
  readonly rounds: { at: number; calls: PlannedCall[] }[] = [];
  slips: SlipWatch | undefined;
  /** The texts of its first request that was refused as too long, until one has been answered. */
  tooLong: Set<string> | undefined;
  /** The marks of the summaries that may have taken the place of its prompt. */
  readonly standIns = new Set<string>();
  private readonly positionsOfCalls = new Map<string | undefined, number>();
  /** By the mark of a side call's answer: how many rounds of tools that call looked back on. */
  private readonly summaries = new Map<string, number>();
  /** How many calls each step that was served had. */
  private readonly callCounts: number[] = [];

  constructor(
    readonly number: number,
    readonly scripted: Scripted,
    readonly parent?: Script,
  ) {
    this.released = parent?.released ?? new Latch();
    parent?.children.push(this);
  }

  get hasOpenReply(): boolean {
    return this.openReplies > 0 || this.children.some(({ hasOpenReply }) => hasOpenReply);
  }

  /** The last step repeats, because agents retry. */
  stepAt(position: number): ModelStep {
    const { steps, afterCancel } = this.scripted;
    if (afterCancel && this.state === "cancelled") return afterCancel;
    const step = steps[position] ?? steps.at(-1) ?? {};
    const isRetry = this.callCounts[position] !== undefined;
    return step.once && isRetry ? { ...step, fail: undefined, end: undefined } : step;
  }

  /** A step that was chosen only when its request came. It may hold again, though an earlier one was let go. */
  give(position: number, step: ModelStep): void {
    this.scripted.steps.splice(position, Number.POSITIVE_INFINITY, step);
    if (step.hold && this.released.isOpen) this.released = new Latch();
  }

  /** A step that finds the context full gives way to the next, once a request lacks something that it has refused. */
  passOverflow(position: number, texts: string[]): void {
    const { tooLong, scripted } = this;
    if (!tooLong || scripted.steps[position]?.fail !== CONTEXT_OVERFLOW || !scripted.steps[position + 1]) return;
    const held = new Set(texts);
    if ([...tooLong].every((text) => held.has(text))) return;
    scripted.steps.splice(position, 1);
    this.tooLong = undefined;
  }

  hasMade(callId: string | undefined): boolean {
    return this.positionsOfCalls.has(callId);
  }

  get stepsServed(): number {
    return this.callCounts.length;
  }

  get callsMade(): number {
    return this.callCounts.reduce((sum, count) => sum + count, 0);
  }

  /** The client has been told that the turn is over. */
  end(): void {
    const wasCancelled = this.state === "cancelled";
    this.hasEnded = true;
    if (!wasCancelled) this.state = "over";
    this.slips?.conclude(wasCancelled);
  }

  /** Its latest reply, or a child's, called tools. */
  get awaitsResults(): boolean {
    return Boolean(this.callCounts.at(-1)) || this.children.some(({ awaitsResults }) => awaitsResults);
  }

  /** The step, of its own or of a child, that made the call which the agent shows under this id. */
  stepBehind(toolCallId: string): ModelStep | undefined {
    for (const [id, position] of this.positionsOfCalls) if (id && toolCallId.includes(id)) return this.stepAt(position);
    return this.children.map((child) => child.stepBehind(toolCallId)).find(Boolean);
  }

  noteSummary(mark: string, position: number): void {
    this.summaries.set(mark, position);
  }

  /** The latest part that holds a summary of this turn's rounds, which may have taken their place. */
  summaryIn(parts: Part[]): { index: number; position: number } | undefined {
    if (this.summaries.size === 0) return undefined;
    return parts
      .flatMap(({ text }, index) => marksIn(text).map((mark) => ({ index, position: this.summaries.get(mark) ?? 0 })))
      .findLast(({ position }) => position > 0);
  }

  /** How many rounds of tools lie behind a request that holds these parts after the prompt. */
  positionAfter(since: Part[]): number {
    const summary = this.summaryIn(since);
    const parts = since.slice(summary?.index);
    const [calls, results] = [
      parts.filter(({ kind }) => kind === "call"),
      parts.filter(({ kind }) => kind === "result"),
    ];
    const latest = [...calls, ...results].reduce(
      (most, { id }) => Math.max(most, this.positionsOfCalls.get(id) ?? -1),
      -1,
    );
    if (latest >= 0) return latest + 1;
    // Some dialects have no ids, and some agents make their own.
    let position = summary?.position ?? 0;
    for (let left = Math.max(calls.length, results.length); left > 0; position++) {
      const count = this.callCounts[position];
      if (!count) break;
      left -= count;
    }
    return position;
  }

  noteServed(position: number, callIds: string[]): void {
    const { fail, end } = this.stepAt(position);
    const isRepeat = position < this.callCounts.length || position >= this.scripted.steps.length;
    if (isRepeat || fail || (end && end !== "max-tokens" && end !== "refusal")) this.retrying.open();
    for (const id of callIds) this.positionsOfCalls.set(id, position);
    this.callCounts[position] = callIds.length;
    this.openReplies++;
    this.isAnswered = false;
    this.wasBrokenOff = Boolean(fail ?? end);
    this.scripted.onMoment?.("model-request");
  }
}
