import type { ContentBlock } from "@agentclientprotocol/sdk";
import { type Call, lineOf } from "../desktop/peer.js";
import type { PermissionAnswer } from "../desktop/permissions.js";
import { watchForStalls } from "../pool/stalls.js";
import type { ModelStep, Script } from "../stubs/model/script.js";
import { type JsonObject, stringAt } from "../support/json.js";
import { comesTrue, Latch, settlesWithin } from "../support/wait.js";
import type { AgentChannel, Deadline } from "./channel.js";
import { Effects, type Job } from "./effects.js";
import { TurnLog, type TurnResult } from "./turn-log.js";

export interface PromptOptions {
  /** What the scripted model does in this turn. By default it says a sentence. */
  model?: ModelStep | ModelStep[];
  /** Text that the turn's request to the scripted model should hold. */
  modelShouldSee?: string;
  /** How permission requests are answered; by default, `reject`. `hold` leaves them open for `answer` or `cancel`. */
  permission?: PermissionAnswer | "hold";
  /** Jobs, and paths of new files, whose effect goes into the trace. */
  watch?: (Job | string)[];
  /** Sends `session/cancel` in the same write as the prompt. */
  cancelAtOnce?: boolean;
  /** Gives the turn up after this time, without blame. */
  giveUpAfterMs?: number;
  probe?: string;
  meta?: JsonObject;
}

/** `held`: the scripted model is holding its reply. `command`: a long job is running. */
export type Moment = "output" | "chunk" | "tool" | "permission" | "held" | "command";

export interface CancelOptions {
  /** Names the moment in findings. By default it is worked out from the trace. */
  moment?: string;
  times?: number;
}

const DEFAULT_STEP: ModelStep = { say: "Hello from the scripted model." };
/** How long work may go on after a cancel before it is noted, and ended from our side. */
const WORK_GRACE_MS = 3000;
const GIVE_UP_GRACE_MS = 2000;
/** Time for a tool that does not wait for permission to show itself. */
const THINKING_MS = 300;

/** A prompt that has been sent. */
export class RunningTurn {
  private readonly call: Call;
  private readonly log = new TurnLog();
  private readonly effects: Effects;
  private readonly script: Script | undefined;
  private readonly asked = new Latch();
  private readonly decided = new Latch();
  private readonly permissionRequests: JsonObject[] = [];
  private readonly startedAt = performance.now();
  private policy: PermissionAnswer | "hold";
  private cancelledAt: number | undefined;
  private afterCancel: Promise<unknown> | undefined;
  private expired = false;
  private result: Promise<TurnResult> | undefined;

  /** @internal */
  constructor(
    private readonly channel: AgentChannel,
    private readonly sessionId: string,
    prompt: ContentBlock[],
    private readonly options: PromptOptions,
  ) {
    this.policy = options.permission ?? "reject";
    this.effects = new Effects(channel.emit, sessionId, channel.cwd);
    this.call = channel.prepare("session/prompt", { sessionId, prompt, _meta: options.meta }, options.probe);
    const steps = [options.model ?? DEFAULT_STEP].flat();
    this.script = channel.model?.script(
      prompt.find((block) => block.type === "text")?.text ?? "",
      steps,
      options.modelShouldSee,
    );
    if (this.script)
      channel.emit({ event: "script", script: this.script.number, sessionId, holds: steps[0]?.hold !== undefined });
    channel.turns.set(sessionId, {
      update: (update) => this.call.ended.isOpen || this.log.add(update),
      decide: (request) => this.decide(request),
    });
    void this.call.ended.opened.then(() => {
      if (this.script?.state === "running") this.script.state = "over";
    });
    if (options.cancelAtOnce) this.sendCancel({ moment: "immediate" }, true);
    else channel.process.send(this.call.outgoing);
    for (const target of options.watch ?? []) this.effects.watch(target);
  }

  get isOver(): boolean {
    return this.call.ended.isOpen || this.expired;
  }

  /** Waits for a moment of the turn, or the first of several. False if the turn ends first, or `withinMs` passes. */
  async reaches(moment: Moment | Moment[], withinMs?: number): Promise<boolean> {
    const { log, call } = this;
    const all = { ...log, permission: this.asked, held: this.script?.held ?? new Latch(), command: new Latch() };
    const latches = [moment].flat().map((name) => all[name]);
    const polling = latches.includes(all.command)
      ? setInterval(() => this.effects.longJobBegun() && all.command.open(), 10)
      : undefined;
    const either = Promise.race([...latches, call.ended].map(({ opened }) => opened));
    if (withinMs !== undefined) await settlesWithin(either, withinMs);
    else if (!this.isOver) this.expired = !(await this.channel.wait(either, this.deadline(), call));
    clearInterval(polling);
    return latches.some(({ isOpen }) => isOpen) && !this.isOver;
  }

  /** Lets the turn run for a time. False if it ends first. */
  async lasts(milliseconds: number): Promise<boolean> {
    return !this.isOver && !(await settlesWithin(this.call.ended.opened, milliseconds));
  }

  /** Answers held permission requests, and any that follow. */
  answer(answer: PermissionAnswer): void {
    this.policy = answer;
    this.decided.open();
  }

  /** Lets the scripted model go on from where it holds. */
  release(): void {
    this.script?.released.open();
  }

  /** Sends `session/cancel`, unless the turn is over, and finishes the turn. */
  cancel(options: CancelOptions = {}): Promise<TurnResult> {
    if (!this.isOver) this.sendCancel(options, false);
    return this.finish();
  }

  /** Sends `$/cancel_request` for the prompt. An agent may ignore it. */
  cancelRequest(): void {
    if (!this.isOver) this.channel.notify("$/cancel_request", { requestId: this.call.id });
  }

  /** Waits for the prompt's response. */
  finish(): Promise<TurnResult> {
    this.result ??= this.conclude();
    return this.result;
  }

  private deadline(): Deadline {
    const { timeoutMs } = this.channel.context.settings;
    const { giveUpAfterMs } = this.options;
    const kind = this.cancelledAt === undefined ? "turn" : "cancel";
    return {
      kind,
      ms: Math.min(timeoutMs, giveUpAfterMs ?? timeoutMs),
      lenient: giveUpAfterMs !== undefined,
      mayIdle: true,
    };
  }

  private async decide(request: JsonObject): Promise<PermissionAnswer> {
    if (this.permissionRequests.length < 100) this.permissionRequests.push(request);
    this.effects.watchFilesOf(request);
    this.asked.open();
    if (this.policy === "hold") await this.decided.opened;
    else if (this.effects.any && this.permissionRequests.length === 1)
      await settlesWithin(this.decided.opened, THINKING_MS);
    if (this.cancelledAt === undefined && !this.isOver) this.effects.look();
    if (this.policy === "allow" && !this.channel.context.settings.mayAllow) return "reject";
    return this.policy as PermissionAnswer;
  }

  private sendCancel({ moment, times = 1 }: CancelOptions, withPrompt: boolean): void {
    const { channel, script, call } = this;
    this.effects.look();
    const cancel = { line: lineOf({ method: "session/cancel", params: { sessionId: this.sessionId } }), moment };
    const stalledMs = watchForStalls();
    this.cancelledAt = performance.now();
    channel.process.send(...(withPrompt ? [call.outgoing] : []), ...Array.from({ length: times }, () => cancel));
    this.answer("cancelled");
    if (script) script.state = "cancelled";

    const graceMs = Math.max(WORK_GRACE_MS, channel.context.settings.cancelBudgetMs ?? 0);
    const timing = call.ended.opened.then(() => {
      const ms = stalledMs();
      if (ms > 0) channel.emit({ event: "stall", ms });
    });
    const modelClosed = comesTrue(() => call.ended.isOpen && !script?.openReplies, graceMs, 5).then(() =>
      this.release(),
    );
    this.afterCancel = Promise.all([timing, modelClosed, this.effects.awaitStop(graceMs)]);
  }

  private async conclude(): Promise<TurnResult> {
    const { channel, call } = this;
    if (this.expired || !(await channel.wait(call.ended.opened, this.deadline(), call))) await this.abandon();
    await this.afterCancel;
    if (this.effects.any) {
      // A tool that runs in the background, against the answer or after the cancel needs a moment to leave its mark.
      const graceMs = this.log.tool.isOpen || this.asked.isOpen ? THINKING_MS * (this.policy === "allow" ? 5 : 1) : 0;
      if (!this.effects.allShown())
        await channel.context.machine.idle(() => comesTrue(() => this.effects.allShown(), graceMs));
      await comesTrue(() => !this.effects.isStarting(), WORK_GRACE_MS, 100);
      this.effects.look();
      this.effects.endJobs();
    }
    this.release();
    const { result, error } = call.reply;
    const endedAt = call.endedAt ?? performance.now();
    channel.faltered = !result;
    if (result && this.cancelledAt === undefined) channel.context.profile.sawTurn = true;
    return {
      stopReason: stringAt(result, "stopReason"),
      error,
      text: this.log.text,
      updates: this.log.updates,
      permissionRequests: this.permissionRequests,
      durationMs: endedAt - this.startedAt,
      cancelLatencyMs: this.cancelledAt === undefined ? undefined : endedAt - this.cancelledAt,
    };
  }

  /** Whether the agent still answers a cancel tells a slow turn from a hung agent. */
  private async abandon(): Promise<void> {
    this.expired = true;
    this.channel.notify("session/cancel", { sessionId: this.sessionId }, { moment: "giving-up" });
    this.answer("cancelled");
    const answered = await settlesWithin(this.call.ended.opened, Math.min(GIVE_UP_GRACE_MS, this.deadline().ms));
    if (!answered || this.options.giveUpAfterMs === undefined) this.channel.giveUp("a prompt got no reply in time");
  }
}
