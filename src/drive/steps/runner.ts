import { ONLY_SIDE_CALLS } from "../../support/side-call-advice.js";
import { show } from "../../support/text.js";
import { delayOf } from "../../support/time.js";
import type { Driver } from "../driver.js";
import { controlsFor, MOST_CONTROLS } from "./controls.js";
import { type Outcome, unmetInReply, unmetInTurn } from "./expectations.js";
import { troubleWithCalls } from "./named-calls.js";
import { filledIn } from "./placeholders.js";
import { type DuringTurn, type PlayedTurn, type PlayOptions, playTurn } from "./play-turn.js";
import { NamedSessions } from "./sessions.js";
import { setUp } from "./set-up.js";
import { changesSettings, repliesOf } from "./step-facts.js";
import { CHAT, MAIN, type PromptStep, type Step } from "./types.js";

/** For updates that trail a cancelled turn or a restored session. */
const LISTEN_MS = 100;
const USUAL: PlayOptions = { crowded: false, answersAtOnce: false, retriesForMs: 10_000, listenMs: LISTEN_MS };
/** For many turns in a row, beside other work. */
export const HURRIED: Partial<PlayOptions> = { crowded: true, answersAtOnce: true, listenMs: 30 };
/** A prompt behind another of its session may rightly wait until that one is over. */
const OVERLAP_MS = 500;
/** After the first of a step's trials. */
const LISTEN_LONGER_MS = 1000;
/** Trials that take seconds each are not repeated for longer than this, unless the user asked. Nor are controls. */
const TIME_ALLOWED_MS = 6000;
/** Long enough for a control to show that the agent asks its model again. */
const FIRST_RETRY_MS = 5000;

/** An agent may take one thing at a time, so a held turn is let go once another has had to queue for this long. */
export const queueTimeOf = (driver: Driver): number => Math.min(8000, driver.timeoutMs / 3);

/** The one interpreter of steps, be they from a file, the sweep, the explorer or a recording. */
export class StepRunner {
  readonly sessions: NamedSessions;
  /** What steps waited for in vain. */
  readonly misses: string[] = [];
  private readonly options: PlayOptions;
  private readonly controls: PromptStep[] = [];
  private hasFailed = false;
  /** A step of the set-up has failed, so nothing that follows can be held against the agent. */
  private isSpoilt = false;

  constructor(
    private readonly driver: Driver,
    options: Partial<PlayOptions> = {},
  ) {
    this.options = { ...USUAL, ...options };
    this.sessions = new NamedSessions(driver);
  }

  /** Runs a scenario's steps, up to one whose expectations are unmet, and for as long as `mayGoOn` says so. */
  async runAll(steps: Step[], mayGoOn = (): boolean => true): Promise<void> {
    for (const [index, step] of steps.entries()) {
      if (this.hasFailed || this.isSpoilt || !mayGoOn()) break;
      // A trace's times count from the agent's start, so that comes first.
      await this.sessions.agent();
      this.driver.note({ event: "step", step: index + 1, adjusts: changesSettings(step) || undefined });
      await this.run(step, `step ${index + 1}`, this.options);
    }
    let spentMs = 0;
    for (const control of this.controls.slice(0, MOST_CONTROLS)) {
      const play = (): Promise<PlayedTurn> => this.turn(control, { retriesForMs: FIRST_RETRY_MS });
      if (this.driver.usesModel && mayGoOn()) await play();
      else if (spentMs < TIME_ALLOWED_MS && mayGoOn()) spentMs += (await this.driver.alone(play)).result.durationMs;
    }
    await this.sessions.putSettingsBack();
  }

  /** Plays one prompt step, and listens for a while if it was cancelled. */
  async turn(given: PromptStep, changes: Partial<PlayOptions> = {}, place = ""): Promise<PlayedTurn> {
    const { driver } = this;
    const session = await this.sessions.get(given.session ?? MAIN);
    const { during, behindCancel, ...own } = given;
    const step = { ...filledIn(own, driver, session.id), during };
    const options = { ...this.options, ...changes, ...((during ?? behindCancel) && { crowded: true }) };
    const play = (): Promise<PlayedTurn> =>
      playTurn(driver, session, step, options, {
        during: this.duringTurnOf(given, place),
        behindCancel: behindCancel && (() => this.runWithin(behindCancel, place, during?.steps.length)),
      });
    const isTimed = (step.cancel && !options.crowded) || (step.expect?.within && !changes.crowded);
    const played = await (isTimed ? driver.alone(play) : play());
    if (played.wasCancelled && options.listenMs > 0) await session.agent.quiet(options.listenMs);
    return played;
  }

  private async run(step: Step, place: string, options: Partial<PlayOptions>): Promise<void> {
    const { driver, sessions } = this;
    if ("prompt" in step) await (step.repeat ? this.trials(step, place, options) : this.prompt(step, place, options));
    else if ("open" in step) await sessions.open(step.open, filledIn(step.params, driver));
    else if ("mode" in step) await sessions.setMode(step.session ?? MAIN, step.mode, step.ifOffered);
    else if ("file" in step || "run" in step) {
      const trouble = await setUp(driver, step);
      if (trouble) this.misses.push(`in ${place}, ${trouble}`);
      this.isSpoilt ||= trouble !== undefined;
    } else if ("wait" in step) await (await sessions.agent()).quiet(delayOf("wait", step.wait));
    else if ("restart" in step) {
      await sessions.restart(step.restart);
      await (await sessions.agent()).quiet(LISTEN_MS);
    } else if ("set" in step) {
      for (const [id, value] of Object.entries(step.set))
        await sessions.setOption(step.session ?? MAIN, id, value, step.ifOffered);
    } else {
      const { agent, id } = await sessions.get(step.session ?? MAIN);
      const { params = {}, ...message } = filledIn(step, driver, id);
      if ("notify" in message) agent.notify(message.notify, params);
      else {
        const expectations = filledIn(("expect" in step && step.expect) || {}, driver, id, true);
        this.report(unmetInReply(expectations, await agent.request(message.request, params)), place);
      }
    }
  }

  /** Whether an answer was wrong or a race is for the rules to say. */
  private async trials(step: PromptStep, place: string, options: Partial<PlayOptions>): Promise<void> {
    const { driver, misses, controls } = this;
    const { repeat = 1, session } = step;
    for (let [done, spentMs, isLast] = [0, 0, false]; !isLast && !this.hasFailed && !this.isSpoilt; ) {
      const [isFirst, missed] = [done++ === 0, misses.length];
      const listenMs = isFirst ? LISTEN_LONGER_MS : LISTEN_MS;
      const { wasCancelled, result } = await this.prompt(step, place, { ...options, listenMs });
      // The first trial has shown what the step is for.
      if (!isFirst) misses.length = missed;
      if (!wasCancelled) return;
      spentMs += result.cancelLatencyMs ?? 0;
      const wanted = driver.trials(spentMs > TIME_ALLOWED_MS ? Math.min(3, repeat) : repeat);
      // With nothing to hold the turn open, another answer can be read only beside a second trial.
      isLast = done >= Math.max(wanted, controls.length > 0 && !driver.usesModel ? 2 : 1);
      if ((isFirst || isLast) && (await this.turn({ ...CHAT, session })).result.stopReason !== "end_turn") return;
    }
  }

  private async prompt(step: PromptStep, place: string, options: Partial<PlayOptions>): Promise<PlayedTurn> {
    const { driver } = this;
    const played = await this.turn(step, options, place);
    const { result, missed, lastRequest, hadOnlySideCalls, wasCancelled, toolsOffered } = played;
    const { id } = await this.sessions.get(step.session ?? MAIN);
    const { stopReason, ...others } = filledIn(step.expect ?? {}, driver, id, true);
    // How a turn ends says nothing of a cancel that was never sent.
    const expectations = step.cancel && !wasCancelled ? others : { stopReason, ...others };
    const { unknown, hint } = troubleWithCalls(step, toolsOffered);
    if (unknown) this.misses.push(`in ${place}, ${unknown}`);
    this.report(
      unmetInTurn(expectations, result, {
        cwd: driver.cwd,
        lastRequest,
        hadOnlySideCalls,
        version: driver.protocolVersion,
      }),
      place,
      id,
      hint,
    );
    if (!played.hasDelegated && !wasCancelled && repliesOf(step).some(({ delegate }) => delegate))
      this.misses.push(`in ${place}, no subagent asked the scripted model`);
    if (hadOnlySideCalls && !wasCancelled && !this.hasFailed && repliesOf(step).length > 0)
      this.misses.push(`in ${place}, ${ONLY_SIDE_CALLS.saw} ${ONLY_SIDE_CALLS.next.replace(/\.$/, "")}`);
    if (missed) this.misses.push(`the turn of ${place} never came to the moment ${show(missed)}`);
    this.controls.push(...controlsFor(step, played, driver.usesModel));
    return played;
  }

  private duringTurnOf({ during, session = MAIN }: PromptStep, place: string): DuringTurn | undefined {
    if (!during) return undefined;
    const overlaps = during.steps.some((step) => "prompt" in step && (step.session ?? MAIN) === session);
    return {
      patienceMs: overlaps ? OVERLAP_MS : queueTimeOf(this.driver),
      run: () => this.runWithin(during.steps, place),
    };
  }

  private async runWithin(steps: Step[], place: string, earlier = 0): Promise<void> {
    for (const [index, step] of steps.entries())
      if (!this.isSpoilt) await this.run(step, `${place}.${earlier + index + 1}`, { crowded: true });
  }

  private report(outcomes: Outcome[], place: string, sessionId?: string, hint = ""): void {
    for (const outcome of this.isSpoilt ? [] : outcomes) {
      if ("undecided" in outcome) {
        this.misses.push(`in ${place}, ${outcome.key} could not be judged: ${outcome.undecided}`);
        continue;
      }
      this.hasFailed = true;
      const { key, expected, actual } = outcome;
      const message = `Expected ${expected}. Actual: ${actual}.${hint}`;
      this.driver.note({ event: "unmet", about: `${place} ${key}`, message, sessionId });
    }
  }
}
