import type { Driver, PromptOptions, RunningTurn, Session, TurnResult } from "../src/index.js";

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
/** Below this a control turn proves nothing, and above five times this a busy machine makes no difference to it. */
const SHORT_TURN_MS = 150;
const SLOW_ANSWER_MS = 500;

const isWrong = ({ stopReason, cancelLatencyMs }: TurnResult): boolean =>
  cancelLatencyMs !== undefined && stopReason !== "cancelled";
const isSlow = ({ cancelLatencyMs = 0 }: TurnResult): boolean => cancelLatencyMs >= SLOW_ANSWER_MS;

const isVerySlow = ({ cancelLatencyMs = 0 }: TurnResult): boolean => cancelLatencyMs >= 4 * SLOW_ANSWER_MS;

/** Cancels turns at one moment, and gathers what the judge needs to tell a wrong answer from a race. */
export async function runTrials(driver: Driver, plan: CancelPlan): Promise<void> {
  const session = await driver.open();
  const results: TurnResult[] = [];
  // One wrong answer to a turn that could have ended by itself proves nothing, so it earns a second trial.
  const wanted = (): number => Math.max(driver.trials(plan.trials), !driver.usesModel && results.some(isWrong) ? 2 : 1);
  while (results.length < wanted()) {
    const result = await driver.alone(() => runTrial(driver, session, plan, results.length));
    if (result.cancelLatencyMs === undefined) {
      if (results.length === 0)
        driver.skip(`the turn ended before it could be cancelled at the moment "${plan.moment}"`);
      break;
    }
    const isFirst = results.push(result) === 1;
    await session.agent.quiet(isFirst ? 1000 : 100);
    // Trials that take seconds each are not worth repeating beyond what settles the matter, unless the user asked.
    const isProven =
      results.filter((trial) => (isWrong(trial) && isSlow(trial)) || isVerySlow(trial)).length >= driver.trials(3);
    const isLast = isProven || results.length === wanted();
    if ((isFirst || isLast) && (await session.prompt(driver.prompts.text)).stopReason !== "end_turn") break;
    if (isLast) break;
  }
  if (!driver.usesModel && results.some((trial) => isWrong(trial) && !isSlow(trial)))
    await runControls(driver, session, plan);
}

async function runTrial(driver: Driver, session: Session, plan: CancelPlan, trial: number): Promise<TurnResult> {
  const [prompt, options] = plan.prompt(trial);
  // The number ties a late model request to its own trial. Without the model, trials must match their controls.
  const turn = session.start(driver.usesModel ? `${prompt} (${trial + 1})` : prompt, options);
  return !options.cancelAtOnce && (await plan.reach(turn)) ? turn.cancel(plan) : turn.finish();
}

/** The same prompt, left to end by itself. */
async function runControls(driver: Driver, session: Session, plan: CancelPlan): Promise<void> {
  const [prompt, { permission }] = plan.prompt(0);
  if (permission === "hold") return;
  const control = (): Promise<TurnResult> => session.prompt(prompt, { permission });
  let shortestMs = 0;
  for (let done = 0; done < CONTROLS; done++) {
    shortestMs = (await (shortestMs > 5 * SHORT_TURN_MS ? control() : driver.alone(control))).durationMs;
    if (shortestMs < SHORT_TURN_MS) return;
  }
}
