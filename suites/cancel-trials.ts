import type { Driver, PromptOptions, RunningTurn, Session, TurnResult } from "../src/scripting.js";

import { chat, marked } from "./turns.js";

export interface CancelPlan {
  moment: string;
  trials: number;
  times?: number;
  /** The prompt of one trial, numbered from 0. */
  prompt(trial: number): [string, PromptOptions];
  /** Waits for the moment. False if the turn ended first. */
  reach(turn: RunningTurn): Promise<boolean>;
}

const CONTROLS = 3;
/** Trials that take seconds each are not repeated for longer than this, unless the user asked. Nor are controls. */
const TIME_ALLOWED_MS = 6000;

/** Cancels turns at one moment. Whether an answer was wrong or a race is for the rules to say. */
export async function runTrials(driver: Driver, plan: CancelPlan): Promise<void> {
  const session = await driver.open();
  let [done, spentMs, needsControls, isLast] = [0, 0, false, false];
  while (!isLast) {
    const { stopReason, cancelLatencyMs } = await driver.alone(() => runTrial(driver, session, plan, done));
    if (cancelLatencyMs === undefined) {
      if (done === 0) driver.skip(`the turn ended before it could be cancelled at the moment "${plan.moment}"`);
      break;
    }
    const isFirst = ++done === 1;
    spentMs += cancelLatencyMs;
    // With nothing to hold the turn open, another answer can be read only beside a second trial and uncancelled turns.
    needsControls ||= !driver.usesModel && stopReason !== "cancelled";
    const wanted = driver.trials(spentMs > TIME_ALLOWED_MS ? Math.min(3, plan.trials) : plan.trials);
    isLast = done >= Math.max(wanted, needsControls ? 2 : 1);
    await session.agent.quiet(isFirst ? 1000 : 100);
    if ((isFirst || isLast) && (await chat(driver, session)).stopReason !== "end_turn") break;
  }
  if (needsControls) await runControls(driver, session, plan);
}

async function runTrial(driver: Driver, session: Session, plan: CancelPlan, trial: number): Promise<TurnResult> {
  const [prompt, options] = plan.prompt(trial);
  // The mark ties a late model request to its own trial. Without the model, trials must match their controls.
  const turn = session.start(driver.usesModel ? marked(driver, prompt) : prompt, options);
  return !options.cancelAtOnce && (await plan.reach(turn)) ? turn.cancel(plan) : turn.finish();
}

/** The same prompt, left to end by itself. */
async function runControls(driver: Driver, session: Session, plan: CancelPlan): Promise<void> {
  const [prompt, { permission }] = plan.prompt(0);
  if (permission === "hold") return;
  for (let [done, spentMs] = [0, 0]; done < CONTROLS && spentMs < TIME_ALLOWED_MS; done++)
    spentMs += (await driver.alone(() => session.prompt(prompt, { permission }))).durationMs;
}
