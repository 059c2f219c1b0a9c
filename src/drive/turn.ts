import type { ContentBlock } from "@agentclientprotocol/sdk";
import type { Call } from "../client/peer.js";
import { type ChosenOption, canGive, type PermissionAnswer } from "../client/permissions.js";
import type { FormAnswer } from "../client/services/forms.js";
import type { Script, Scripted } from "../model/script.js";
import type { ModelStep } from "../model/step.js";
import { terminalDataIn } from "../protocol/v2/items.js";
import { stalledBetween } from "../session/clock.js";
import { answerTo, outcomeOf } from "../session/prompt-outcome.js";
import type { Update } from "../session/signals.js";
import { hadOnlySideCalls, wasDueAtModel } from "../session/turn-facts.js";
import type { ClientRequest, Turn } from "../session/types.js";
import type { JsonObject } from "../support/json.js";
import { comesTrue, Latch, settlesWithin } from "../support/wait.js";
import { GIVING_UP } from "../trace/events.js";
import { marksIn } from "../trace/marks.js";
import type { AgentChannel } from "./channel.js";
import { MISSED_MODEL, provenBy, servesModel, wentPastModel } from "./context.js";
import { Effects } from "./effects.js";
import type { Job } from "./job.js";
import { markFromOutput, watchJobs } from "./job-watch.js";
import { ModelWatch } from "./model-watch.js";
import { type Moment, parseMoment } from "./moments.js";
import { type RunningCommands, runningCommands } from "./named-commands.js";
import { ScenarioStop } from "./stops.js";
import { followCancel, recordLastEffects, type Stopping } from "./turn-aftermath.js";
import { TurnForms } from "./turn-forms.js";
import { TurnLog, type TurnResult } from "./turn-log.js";
import { TurnMoments } from "./turn-moments.js";
import { type CancelOptions, checkPromptOptions, type PromptOptions } from "./turn-options.js";
import { THINKING_MS, TurnPermissions } from "./turn-permissions.js";
import { type Deadline, IDLE_AFTER_MS, waitFor } from "./waiting.js";

const DEFAULT_STEP: ModelStep = { say: "Hello from the scripted model." };
const GIVE_UP_GRACE_MS = 2000;
const COMMAND_POLL_MS = 50;
/** An agent whose model has failed, and that has not ended its turn by then, is waiting to ask again. */
const BACKING_OFF_MS = 300;

/** A command that shortens the context asks for a summary, and a plain prompt with a mark is due at the model as it is. */
function rewordingOf([text = "", ...marks]: string[]): Scripted["rewording"] {
  if (/^\/(compact|compress|condense)(\s|$)/.test(text)) return undefined;
  if (text.startsWith("/")) return "usual";
  return marks.length === 0 ? "possible" : undefined;
}

/** A prompt that has been sent. */
export class RunningTurn {
  /** @internal */
  readonly moments = new TurnMoments();
  /** @internal What the fold knows of it. A prompt that must be refused begins no turn there. */
  observed: Turn | undefined;
  /** @internal In a turn of the user's, what its calls had running at its cancel. */
  commandsAtCancel: RunningCommands | undefined;
  private request: ClientRequest | undefined;
  /** It ends when the turn does, which in v2 is not with the reply. */
  private readonly call: Call;
  private endedAt: number | undefined;
  private ending: Pick<TurnResult, "stopReason" | "error" | "text"> | undefined;
  private readonly log = new TurnLog();
  private readonly effects: Effects;
  private readonly permissions: TurnPermissions;
  private readonly permissionsShown: JsonObject[] = [];
  private readonly forms: TurnForms;
  private readonly script: Script | undefined;
  private readonly modelWatch: ModelWatch;
  private readonly startedAt = performance.now();
  private leavesRequests = false;
  private cancelledAt: number | undefined;
  private afterCancel: Promise<Stopping> | undefined;
  /** The deadline that ran out, if one did. */
  private expired: Deadline | undefined;
  private noting: Promise<void> | undefined;
  private result: Promise<TurnResult> | undefined;

  /** @internal */
  constructor(
    private readonly channel: AgentChannel,
    private readonly sessionId: string,
    prompt: ContentBlock[],
    private readonly options: PromptOptions,
    afterModeChange: boolean,
  ) {
    checkPromptOptions(options);
    const { settings, agentFacts } = channel.context;
    if (wentPastModel(agentFacts)) throw new ScenarioStop(MISSED_MODEL);
    const idempotencyKey = channel.version === 2 ? options.idempotencyKey : undefined;
    const params = { sessionId, prompt, idempotencyKey, _meta: options.meta };
    const call = channel.prepare("session/prompt", params, options.probe);
    this.call = { ...call, ended: new Latch() };
    call.onReply = () => this.request?.receipt && this.moments.note("receipt");
    this.effects = new Effects(channel.emit, { sessionId, id: this.call.id }, channel.workspace);
    this.permissions = new TurnPermissions(options.permission ?? "reject", this.effects, {
      mayAllow: settings.mayAllow,
      person: settings.person,
      thinkingMs: options.answersAtOnce ? 0 : THINKING_MS,
      declines: (request) => this.declines(request),
    });
    this.forms = new TurnForms(options.form ?? "decline");
    const watched = options.watch ?? [];
    const jobs = watched.filter((target) => typeof target !== "string");
    const steps = [options.model ?? DEFAULT_STEP].flat();
    const texts = prompt.flatMap((block) => (block.type === "text" ? block.text.trim() : []));
    const signs = [texts[0] ?? "", ...marksIn(texts.join(" "))];
    this.modelWatch = new ModelWatch(channel, texts[0] ?? "", this.call.ended.opened);
    this.script = (servesModel(channel.context) ? channel.model : undefined)?.script({
      sessionId,
      signs,
      prompt,
      outputs: jobs.flatMap(({ prints = [] }) => prints),
      rewording: channel.context.isUsers ? rewordingOf(signs) : undefined,
      steps,
      afterCancel: options.modelAfterCancel,
      expects: options.modelShouldSee,
      keepsRequest: options.keepsRequest,
      afterModeChange,
      contextRoom: options.contextRoom,
      aside: options.modelAside,
      audience: {
        seen: () => ({ text: this.text, hasActed: this.moments.has("tool") || this.moments.has("permission") }),
        // A person's turn cannot be played again, so a slip is learnt from only once it is over.
        playAgain: settings.person ? () => this.isOver : channel.context.playAgain,
      },
      onMoment: (name) => this.moments.note(name),
      onResult: (text) => markFromOutput(jobs, () => text),
    });
    channel.isSpent ||= this.script !== undefined && steps.some(({ fail }) => fail);
    channel.ownWork.add(steps, this.script);
    if (this.script)
      channel.emit({
        event: "script",
        script: this.script.number,
        sessionId,
        holds: steps.some(({ hold }) => hold),
        proven: provenBy(agentFacts),
      });
    for (const { number: script } of this.script?.children ?? [])
      channel.emit({ event: "child-script", script, parent: this.script?.number ?? 0 });
    channel.turns.add(call.id, sessionId, {
      sent: (request) => Object.assign(this, { request, observed: request.turn }),
      update: (update) => this.update(update, jobs),
      toolCall: (event) => this.moments.noteToolCall(event),
      look: () => this.look(),
      decide: (request) => this.decide(request),
      fillIn: () => {
        this.moments.note("form");
        return this.forms.fillIn();
      },
      cancelled: () => this.noteCancel(),
    });
    void this.call.ended.opened.then(() => this.script?.end());
    if (options.cancelAtOnce) this.sendCancel({ moment: "immediate", labels: options.cancelLabels }, true);
    else channel.process.send(this.call.outgoing);
    this.moments.note("prompt");
    for (const target of watched) this.effects.watch(target);
    for (const { write } of steps) if (write) this.effects.followRelative(write.path, settings.recipe.folder);
    watchJobs(jobs, this.moments, this.call.ended.opened);
  }

  /** It has ended, or its deadline has passed. */
  get isOver(): boolean {
    return this.call.ended.isOpen || this.expired !== undefined;
  }

  /** @internal */
  get isAnswered(): boolean {
    return (this.ending?.stopReason ?? this.ending?.error) !== undefined;
  }

  /** @internal */
  get lastRequest(): Script["lastRequest"] {
    return this.script?.lastRequest;
  }

  /** @internal */
  get scriptNumber(): number | undefined {
    return this.script?.number;
  }

  /** @internal How far the scripted model has got in its steps. */
  get stepsServed(): number {
    return this.script?.stepsServed ?? 0;
  }

  /** @internal A turn of the user's in which the model was asked, but no step was served. */
  get hadOnlySideCalls(): boolean {
    return this.channel.context.isUsers === true && this.observed !== undefined && hadOnlySideCalls(this.observed);
  }

  /** @internal Whether a subagent has asked the scripted model. */
  get hasDelegated(): boolean {
    return this.script?.children.some(({ lastRequest }) => lastRequest) === true;
  }

  /** Waits for a moment of the turn, or the first of several. False if the turn ends first, or `withinMs` passes. */
  async reaches(moment: Moment | Moment[], withinMs?: number): Promise<boolean> {
    const latches = [moment].flat().map((name) => this.moments.latchFor(name));
    if ([moment].flat().some((name) => parseMoment(name).name === "command")) this.noting ??= this.noteCommands();
    if (withinMs !== undefined) await settlesWithin(this.endOr(...latches), withinMs);
    else await this.waitOrExpire(this.endOr(...latches), this.options.giveUpAfterMs);
    return latches.some(({ isOpen }) => isOpen) && !this.isOver;
  }

  /** Waits for the agent's message to hold this text. False if the turn ends first, or `withinMs` passes. */
  async shows(text: string, withinMs: number): Promise<boolean> {
    return (await comesTrue(() => this.isOver || this.text.includes(text), withinMs)) && !this.isOver;
  }

  /** Lets the turn run for a time. False if it ends first. */
  async lasts(milliseconds: number): Promise<boolean> {
    return !this.isOver && !(await settlesWithin(this.call.ended.opened, milliseconds));
  }

  /** @internal For a job that the model is given once the turn has begun. */
  watchJob(job: Job): void {
    this.effects.watch(job);
    watchJobs([job], this.moments, this.call.ended.opened);
  }

  /** Answers held permission requests, and any that follow. A list counts from the turn's first request. */
  answer(answer: PermissionAnswer | PermissionAnswer[]): void {
    checkPromptOptions({ permission: answer });
    this.permissions.answer(answer);
  }

  /** Answers held forms, and any that follow. */
  fillIn(answer: FormAnswer): void {
    checkPromptOptions({ form: answer });
    this.forms.answer(answer);
  }

  /** Lets the scripted model go on from where it holds. After a cancel, the agent first gets its time to hang up. */
  release(): void {
    if (!this.afterCancel) this.script?.released.open();
  }

  /** Sends `session/cancel`, unless the turn is over, and waits for the turn's end. */
  cancel(options: CancelOptions = {}): Promise<TurnResult> {
    if (!this.isOver) this.sendCancel(options, false);
    return this.finish();
  }

  /** Sends `$/cancel_request` for the prompt. An agent may ignore it. */
  cancelRequest(): void {
    if (!this.isOver) this.channel.notify("$/cancel_request", { requestId: this.call.id });
  }

  /** Waits for the turn's end. */
  finish(): Promise<TurnResult> {
    this.result ??= this.conclude();
    return this.result;
  }

  /** Built-in scenarios run only jobs, which need no such look. */
  private get commands(): RunningCommands | undefined {
    const { script, channel } = this;
    return script && channel.context.isUsers ? runningCommands(channel, script) : undefined;
  }

  /** Only a look at the process table shows that a command which is no job is running. */
  private async noteCommands(): Promise<void> {
    const seen = new Set<string>();
    const look = (): boolean => {
      for (const command of this.commands?.awaited.keys() ?? [])
        if (seen.size < seen.add(command).size) this.moments.count("command");
      return this.isOver || this.cancelledAt !== undefined;
    };
    await comesTrue(look, this.channel.context.settings.timeoutMs, COMMAND_POLL_MS);
  }

  private get text(): string {
    return this.request ? answerTo(this.request, this.observed) : "";
  }

  private update({ kind, body }: Update, jobs: Job[]): void {
    if (this.call.ended.isOpen) return;
    this.log.add(body);
    this.moments.noteUpdate(kind);
    if (body.toolCallId !== undefined) markFromOutput(jobs, () => JSON.stringify(body));
    else if (body.terminalId !== undefined)
      markFromOutput(jobs, () => Buffer.from(terminalDataIn(body) ?? "", "base64").toString());
    if (!this.observed) this.look();
  }

  private look(): void {
    const { channel, call, request } = this;
    const outcome = request && outcomeOf(request, this.observed);
    if (call.ended.isOpen || !(outcome || channel.process.gone.isOpen)) return;
    this.ending = outcome && { ...outcome, text: this.text };
    this.endedAt = performance.now();
    channel.turns.open.delete(call.id);
    call.ended.open();
  }

  private endOr(...latches: Latch[]): Promise<unknown> {
    return Promise.race([...latches, this.call.ended].map(({ opened }) => opened));
  }

  private deadline(lenientMs?: number): Deadline {
    const { timeoutMs } = this.channel.context.settings;
    // That a turn hangs after another request says nothing of turns without it.
    const disturbance = this.observed?.actions.find(({ method }) => method)?.method ?? "";
    const kind = this.cancelledAt === undefined && !this.expired ? `turn ${disturbance}` : "cancel";
    const ms = Math.min(timeoutMs, lenientMs ?? timeoutMs);
    const idleAfterMs = this.script?.retrying.isOpen ? BACKING_OFF_MS : IDLE_AFTER_MS;
    return { kind, ms, lenient: lenientMs !== undefined, idleAfterMs };
  }

  private async waitOrExpire(until: Promise<unknown>, lenientMs?: number): Promise<void> {
    const deadline = this.deadline(lenientMs);
    if (!this.isOver && !(await waitFor(this.channel, until, deadline, this.call))) this.expired = deadline;
  }

  private async decide(request: JsonObject): Promise<PermissionAnswer | ChosenOption> {
    this.moments.note("permission");
    const decided = this.permissions.decide(request);
    if (!this.permissions.isCut) this.permissionsShown.push(this.log.asShown(request));
    const answer = await decided;
    const isChosen = typeof answer === "object";
    if (!isChosen && answer.endsWith("always")) this.channel.isSpent = true;
    if (this.cancelledAt !== undefined) return answer;
    // Also if the agent has tired of waiting, and ended its turn.
    this.effects.look();
    if (this.isOver) return answer;
    if (isChosen || canGive(request, answer, this.channel.context.settings.client.hidesOptions)) {
      // By then the answer has been written.
      setImmediate(() => this.moments.note("permission-answer"));
      return answer;
    }
    // Stop is all that is left to a user who will not choose for good.
    this.sendCancel({}, false);
    return "cancelled";
  }

  private declines(request: JsonObject): boolean {
    const { context, ownWork, emit } = this.channel;
    const foreign = context.isUsers ? undefined : ownWork.foreignIn(request, this.script);
    if (foreign) emit({ event: "declined", sessionId: this.sessionId, ...foreign });
    return foreign !== undefined;
  }

  private sendCancel(
    { moment, times = 1, labels, meta, leavesRequests = false }: CancelOptions,
    withPrompt: boolean,
  ): void {
    const { channel, sessionId } = this;
    this.leavesRequests = leavesRequests;
    const cancel = {
      line: channel.peer.notification("session/cancel", { sessionId, _meta: meta }),
      moment,
      ...labels,
    };
    for (const turn of channel.turns.runningIn(sessionId)) turn.cancelled();
    this.noteCancel();
    channel.process.send(...(withPrompt ? [this.call.outgoing] : []), ...Array.from({ length: times }, () => cancel));
  }

  private noteCancel(): void {
    if (this.cancelledAt !== undefined) return;
    this.effects.look();
    this.commandsAtCancel = this.commands;
    for (const [command, processes] of this.commandsAtCancel?.awaited ?? [])
      this.effects.watchRunning(command, processes);
    if (!this.leavesRequests) this.closeDialogs();
    if (this.script) this.script.state = "cancelled";
    this.afterCancel = followCancel(this.channel, this.call, this.script, this.effects);
    this.cancelledAt = performance.now();
  }

  private closeDialogs(): void {
    this.permissions.answer("cancelled");
    this.forms.answer("dismiss");
  }

  private async conclude(): Promise<TurnResult> {
    const { channel, call, script, permissions } = this;
    const { giveUpAfterMs } = this.options;
    const retriesForMs = this.cancelledAt === undefined ? this.options.retriesForMs : undefined;
    if (script && retriesForMs !== undefined) await this.waitOrExpire(this.endOr(script.retrying));
    // An agent that has been told to wait leaves the machine to others.
    const waitMs = retriesForMs && !this.isOver && this.observed?.modelCalls.at(-1)?.retryAfterMs;
    if (waitMs)
      await channel.context.machine.idle(() => settlesWithin(call.ended.opened, Math.min(waitMs, retriesForMs)));
    await this.waitOrExpire(call.ended.opened, (script ? retriesForMs : undefined) ?? giveUpAfterMs);
    if (this.expired) await this.abandon(this.expired);
    if (channel.context.settings.client.closesDialogsAtEnd) this.closeDialogs();
    const stopping = await this.afterCancel;
    const spoiled = [this.options.model ?? []].flat().filter(({ spoil }) => spoil);
    await recordLastEffects(
      channel,
      this.effects,
      this.timeForLateTools(),
      (this.options.answersAtOnce ? permissions.refusals : 0) + spoiled.length,
    );
    this.release();
    const { observed, endedAt = performance.now() } = this;
    const { stopReason, error, text } = this.ending ?? { text: this.text };
    const stalledMs = observed?.cancel ? stalledBetween(observed.cancel.at, observed.endedAt) : 0;
    const durationMs = endedAt - this.startedAt;
    const hasResult = this.ending !== undefined && !error;
    channel.lastTurnFailed = !hasResult;
    if (hasResult && this.cancelledAt === undefined && !this.expired) channel.context.agentFacts.sawTurn = true;
    if (observed ? wasDueAtModel(observed) : hasResult) this.modelWatch.conclude(text, error !== undefined);
    return {
      stopReason,
      // The peer has it whole.
      error: error && (call.reply.error ?? error),
      text,
      updates: this.log.updates,
      permissionRequests: permissions.requests,
      permissionsShown: this.permissionsShown,
      cut: { text: observed?.textCut, updates: this.log.isCut, permissionRequests: permissions.isCut },
      stopping,
      commandsAfterCancel: observed?.effects.flatMap(({ state }) =>
        state === "stopped" || state === "survived" ? state : [],
      ),
      declined: permissions.declined || undefined,
      durationMs,
      agentsMs: durationMs - permissions.ponderedMs - (observed ? stalledBetween(observed.at, observed.endedAt) : 0),
      cancelLatencyMs: this.cancelledAt === undefined ? undefined : Math.max(0, endedAt - this.cancelledAt - stalledMs),
    };
  }

  private timeForLateTools(): number {
    if (!this.moments.has("tool") && !this.moments.has("permission")) return 0;
    if (this.permissions.allowsAny) return THINKING_MS * 5;
    return this.options.answersAtOnce ? 0 : THINKING_MS;
  }

  /** Whether the agent still answers a cancel tells a slow turn from a hung agent. */
  private async abandon({ lenient, ms }: Deadline): Promise<void> {
    const { channel, call } = this;
    if (!call.ended.isOpen) channel.notify("session/cancel", { sessionId: this.sessionId }, { moment: GIVING_UP });
    this.closeDialogs();
    if (!lenient) await settlesWithin(call.ended.opened, Math.min(GIVE_UP_GRACE_MS, ms));
    // Nothing was held against the agent so far, so the cancel gets a whole deadline.
    else if (await waitFor(channel, call.ended.opened, this.deadline(), call)) return;
    channel.giveUp("a prompt got no reply in time");
  }
}
