// Plays one prompt step: its model, its answers, what happens during it and its cancel.

import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { OfferedTool, SentRequest } from "../../model/request.js";
import type { ModelStep } from "../../model/step.js";
import { outlasting, PATIENCE } from "../../session/patience.js";
import { delayOf } from "../../support/time.js";
import { settlesWithin } from "../../support/wait.js";
import type { Session } from "../connection.js";
import type { Driver } from "../driver.js";
import type { Job } from "../job.js";
import { type Moment, momentOf, parseMoment } from "../moments.js";
import type { RunningTurn } from "../turn.js";
import type { TurnResult } from "../turn-log.js";
import type { Boundary } from "../turn-moments.js";
import type { PromptOptions } from "../turn-options.js";
import { answerTo } from "../turn-permissions.js";
import { modelStepsOf } from "./model-steps.js";
import { cancelOf, invitesRetry, pointName, repliesOf, stopsOf } from "./step-facts.js";
import type { CancelPoint, PromptStep } from "./types.js";

/** An agent may hold text back until its model has finished, so a chunk is not awaited for long. */
export const CHUNK_WAIT_MS = outlasting(PATIENCE.firstWords);

/** An agent that has lost the cancel waits here, and then has nothing to report but an ordinary end. */
export const AFTER_CANCEL: ModelStep = { say: "This was asked for after the cancel.", hold: "before-first-token" };

export interface PlayOptions {
  /** Other scenarios may be at work, so a cancel's latency is not judged. */
  crowded: boolean;
  /** See `PromptOptions`. */
  answersAtOnce: boolean;
  retriesForMs: number | undefined;
  /** After a cancelled turn. */
  listenMs: number;
  /** Gets each turn once its prompt has been sent. */
  onStart?(turn: RunningTurn): void;
}

/** Steps that run in the middle of the turn, and for how long the turn is kept waiting for them. */
export interface DuringTurn {
  run(): Promise<unknown>;
  patienceMs: number;
}

export interface PlayedTurn {
  result: TurnResult;
  /** What had happened when the turn was let go on, or else by its end. */
  boundaries: Boundary[];
  wasCancelled?: boolean;
  /** The part of the turn in which the cancel fell. */
  phase?: string;
  /** The cancel was sent at its `latest` moment. */
  wasCutShort?: boolean;
  /** A moment that the step waited for, and that never came. */
  missed?: Moment;
  hasDelegated: boolean;
  /** Kept only for a step that expects something of it. */
  lastRequest: SentRequest | undefined;
  hadOnlySideCalls: boolean;
  /** In the turn's last request to the model, if it had one. */
  toolsOffered: OfferedTool[] | undefined;
}

export async function playTurn(
  driver: Driver,
  session: Session,
  step: PromptStep,
  options: PlayOptions,
  { during, behindCancel }: { during?: DuringTurn; behindCancel?(): Promise<unknown> } = {},
): Promise<PlayedTurn> {
  const cancel = cancelOf(step);
  const labels = cancel && {
    point: cancel.name ? undefined : pointName(cancel),
    crowded: options.crowded || undefined,
  };
  const cancelAtOnce = cancel?.at === "prompt" && !cancel.after && !during;
  // Otherwise the agent may answer the cancel before it has read what comes behind it.
  const joinWrites = (): void => void (behindCancel && session.agent.inOneWrite(setImmediate));
  if (cancelAtOnce) joinWrites();
  const turn = session.start(step.prompt, { ...optionsFor(driver, step, options), cancelAtOnce, cancelLabels: labels });
  options.onStart?.(turn);
  const waiting = new TurnWaits(turn, step, options.retriesForMs, driver.usesModel ? "held" : "chunk");
  const played: Partial<PlayedTurn> = { wasCancelled: cancelAtOnce };

  let inner: Promise<unknown> | undefined;
  if (during) {
    const at = step.during?.at;
    if (await (at ? waiting.comesTo([at]) : waiting.comesToMidStream())) {
      inner = during.run();
      await settlesWithin(inner, during.patienceMs);
    } else played.missed = at ?? waiting.midStream;
  }
  if (cancel && !cancelAtOnce) {
    if (await waiting.comesToCancel(cancel)) {
      const { name, latest, times } = cancel;
      Object.assign(played, { wasCancelled: true, wasCutShort: latest !== undefined && turn.moments.has(latest) });
      joinWrites();
      await Promise.all([turn.cancel({ moment: name, times, labels }), behindCancel?.()]);
    } else played.missed ??= cancel.at;
  } else if (cancelAtOnce) await Promise.all([turn.finish(), behindCancel?.()]);
  if (!played.wasCancelled && (during || cancel)) {
    played.boundaries = [...turn.moments.boundaries];
    turn.answer(step.permission ?? "reject");
    turn.fillIn(step.form ?? "decline");
    turn.release();
  }
  const [result] = await Promise.all([turn.finish(), inner]);
  return {
    boundaries: turn.moments.boundaries,
    ...played,
    result,
    phase: turn.observed?.cancel?.phase,
    hasDelegated: turn.hasDelegated,
    hadOnlySideCalls: turn.hadOnlySideCalls,
    lastRequest: turn.lastRequest?.sent,
    toolsOffered: turn.lastRequest?.tools,
  };
}

function optionsFor(driver: Driver, step: PromptStep, { answersAtOnce, retriesForMs }: PlayOptions): PromptOptions {
  const { meta, watch = [], cancel, expect } = step;
  const jobs: Job[] = [];
  const model = modelStepsOf(step, (options) => {
    const job = driver.job(options);
    jobs.push(job);
    return job;
  });
  return {
    model: model.length > 0 ? model : undefined,
    modelAfterCancel: cancel ? AFTER_CANCEL : undefined,
    modelShouldSee: typeof expect?.modelSees === "string" ? expect.modelSees : undefined,
    keepsRequest: expect?.modelSees !== undefined,
    permission: answersFor(step),
    form: stopsOf(step).some((stop) => parseMoment(stop).name === "form") ? "hold" : step.form,
    watch: [...jobs, ...watch.map((target) => (typeof target === "string" ? resolve(driver.cwd, target) : target))],
    retriesForMs: model.some(invitesRetry) ? retriesForMs : undefined,
    meta,
    answersAtOnce,
  };
}

/** A permission request at which something is to happen is left open until then. */
function answersFor(step: PromptStep): PromptOptions["permission"] {
  const { permission = "reject" } = step;
  const stop = stopsOf(step)
    .map(parseMoment)
    .find(({ name }) => name === "permission");
  if (!stop) return permission;
  return [...Array.from({ length: stop.nth - 1 }, (_, index) => answerTo(permission, index)), "hold"];
}

/** Waits for moments of a turn, but not for ever where the script keeps the turn from going on. */
class TurnWaits {
  private readonly standstill: Moment;
  private readonly patienceMs: number | undefined;

  constructor(
    private readonly turn: RunningTurn,
    private readonly step: PromptStep,
    retriesForMs: number | undefined,
    readonly midStream: Moment,
  ) {
    const failing = repliesOf(step).findIndex(invitesRetry);
    this.standstill = failing < 0 ? "held" : momentOf("model-end", failing + 1);
    this.patienceMs = failing < 0 ? CHUNK_WAIT_MS : retriesForMs;
  }

  async comesTo(moments: Moment[]): Promise<boolean> {
    const { turn } = this;
    if (!(await turn.reaches([...moments, this.standstill, "held", "child-held"]))) return false;
    return moments.some((moment) => turn.moments.has(moment)) || turn.reaches(moments, this.patienceMs);
  }

  async comesToMidStream(): Promise<boolean> {
    if (await this.comesTo([this.midStream])) await this.turn.reaches("chunk", CHUNK_WAIT_MS);
    return this.turn.moments.has(this.midStream) && !this.turn.isOver;
  }

  async comesToCancel({ at, after = "0", latest }: CancelPoint): Promise<boolean> {
    const { turn } = this;
    const delayMs = delayOf("after", after);
    const isAimed = typeof this.step.cancel === "string" || this.step.cancel?.at !== undefined;
    if (!(await (isAimed ? this.comesTo(latest ? [at, latest] : [at]) : this.comesToMidStream()))) return false;
    if (delayMs > 0) await (latest ? turn.reaches(latest, delayMs) : turn.lasts(delayMs));
    return !turn.isOver;
  }
}
