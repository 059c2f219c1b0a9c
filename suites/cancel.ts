import {
  builtInScenario,
  type Driver,
  defineScenario,
  queueTimeOf,
  type RunningTurn,
  type Scenario,
  type Session,
} from "../src/scripting.js";
import { type CancelPlan, runTrials } from "./cancel-trials.js";
import { askToRun, chat, duringTurn, HELD, isMidStream, TOO_QUICK } from "./turns.js";
import { askForWork, needWork } from "./work.js";

const OTHER_HELD = { ...HELD, say: "Red, orange, yellow, green, blue, indigo, violet." };
const SILENT = { ...HELD, hold: "before-first-token" } as const;
const BACK_OFF_MS = 4000;

const cancelling = (
  moment: string,
  summary: string,
  planFor: (driver: Driver) => Omit<CancelPlan, "moment" | "trials">,
  trials = 3,
): Scenario =>
  defineScenario({
    id: `cancel/${moment}`,
    process: "shared",
    summary,
    needsAsking: moment === "permission",
    async run(driver) {
      await driver.learnModelUse();
      await runTrials(driver, { moment, trials, ...planFor(driver) });
    },
  });

const midStream = (driver: Driver): Pick<CancelPlan, "prompt" | "reach"> => ({
  prompt: () => [driver.prompts.long, { model: HELD }],
  reach: (turn) => isMidStream(driver, turn),
});

async function cancelOneOfTwo(driver: Driver, kept: Session, stopped: Session): Promise<boolean> {
  let second: RunningTurn | undefined;
  let wereBothAtWork = false;
  await duringTurn(driver, kept, async (first) => {
    second = stopped.start(`In the second session: ${driver.prompts.long}`, { model: OTHER_HELD });
    wereBothAtWork = (await second.reaches(driver.usesModel ? "held" : "chunk", queueTimeOf(driver))) && !first.isOver;
    if (!wereBothAtWork) return;
    await second.cancel({ moment: "mid-stream" });
    await first.lasts(300);
  });
  second?.release();
  await second?.finish();
  return wereBothAtWork;
}

export const cancel = [
  cancelling(
    "immediate",
    "Cancels in the same write as the prompt",
    (driver) => ({
      prompt: () => [driver.prompts.long, { model: SILENT, cancelAtOnce: true }],
      reach: async () => true,
    }),
    10,
  ),
  cancelling("before-first-update", "Cancels while the agent waits for its model's first token", (driver) => ({
    prompt: () => [driver.prompts.long, { model: SILENT }],
    reach: async (turn) =>
      driver.usesModel ? turn.reaches("held") : !(await turn.reaches("chunk", 20)) && !turn.isOver,
  })),
  cancelling("mid-stream", "Cancels after the first chunk", midStream),
  cancelling("twice", "Cancels twice, in mid-stream", (driver) => ({ ...midStream(driver), times: 2 }), 2),
  cancelling("permission", "Cancels while a permission request is open", (driver) => {
    needWork(driver);
    return {
      prompt: () => askForWork(driver, { permission: "hold" }),
      reach: async (turn) => (await turn.reaches("permission")) && turn.lasts(100),
    };
  }),
  cancelling("tool", "Cancels during a long command, with a second command waiting behind it", (driver) => {
    driver.needAllow();
    driver.needTool("shell");
    const unscripted = driver.job({ long: true });
    return {
      prompt(trial) {
        if (!driver.usesModel) return askToRun(driver, unscripted, { permission: "allow" });
        const long = driver.job({ long: true });
        const jobs = trial === 0 ? [long, driver.job()] : [long];
        return askToRun(driver, long, {
          model: [{ shell: jobs.map(({ command }) => command) }, SILENT],
          watch: jobs,
          permission: "allow",
        });
      },
      async reach(turn) {
        if (driver.usesModel) return (await turn.reaches(["command", "held"])) && turn.lasts(300);
        // The agent may run something else than it was asked to, so the command is not awaited for long.
        if (await turn.reaches("tool")) await turn.reaches("command", 700);
        return !turn.isOver;
      },
    };
  }),
  defineScenario({
    id: "cancel/back-off",
    summary: "Cancels while the agent waits to ask an overloaded model again",
    needsModel: true,
    optIn: true,
    run: (driver) =>
      runTrials(driver, {
        moment: "back-off",
        trials: 2,
        prompt: () => [driver.prompts.long, { model: { fail: 503, retryAfterMs: BACK_OFF_MS } }],
        reach: async (turn) => (await turn.reaches("model-end")) && turn.lasts(500),
      }),
  }),
  builtInScenario("cancel/idle", "shared"),
  defineScenario({
    id: "cancel/one-of-two",
    process: "shared",
    summary: "Two sessions are both at work, and one of them is cancelled",
    async run(driver) {
      await driver.learnModelUse();
      const kept = await driver.open();
      const stopped = await kept.agent.newSession();
      const wereBothAtWork = await driver.alone(() => cancelOneOfTwo(driver, kept, stopped));
      if (!wereBothAtWork) driver.skip("two sessions were never at work at once");
    },
  }),
  defineScenario({
    id: "cancel/request",
    process: "shared",
    summary: "Sends $/cancel_request for a running prompt, then prompts again",
    async run(driver) {
      await driver.learnModelUse();
      const session = await driver.open();
      const wasRunning = await duringTurn(driver, session, async (turn) => {
        turn.cancelRequest();
        await turn.lasts(500);
      });
      if (!wasRunning) driver.skip(TOO_QUICK);
      await session.agent.quiet(300);
      await chat(driver, session);
    },
  }),
];
