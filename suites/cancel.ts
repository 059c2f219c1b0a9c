import { type Driver, defineScenario, type Scenario } from "../src/index.js";
import { type CancelPlan, runTrials } from "./cancel-trials.js";
import { askToRun, duringTurn, HELD, isMidStream } from "./turns.js";

const SILENT = { ...HELD, hold: "before-first-token" } as const;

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
    async run(driver) {
      await driver.learnModelUse();
      await runTrials(driver, { moment, trials, ...planFor(driver) });
    },
  });

const midStream = (driver: Driver): Pick<CancelPlan, "prompt" | "reach"> => ({
  prompt: () => [driver.prompts.long, { model: HELD }],
  reach: (turn) => isMidStream(driver, turn),
});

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
    driver.needTool("shell");
    return {
      prompt: () => askToRun(driver, driver.job(), { permission: "hold" }),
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
    id: "cancel/idle",
    process: "shared",
    summary: "Cancels when no turn is running, then prompts",
    async run(driver) {
      const session = await driver.open();
      await session.prompt(driver.prompts.text);
      session.agent.notify("session/cancel", { sessionId: session.id });
      await session.agent.quiet(300);
      await session.prompt(driver.prompts.text);
    },
  }),
  defineScenario({
    id: "cancel/request",
    process: "shared",
    summary: "Sends $/cancel_request for a running prompt, then prompts again",
    async run(driver) {
      await driver.learnModelUse();
      const session = await driver.open();
      await duringTurn(driver, session, async (turn) => {
        turn.cancelRequest();
        await turn.lasts(500);
      });
      await session.agent.quiet(300);
      await session.prompt(driver.prompts.text);
    },
  }),
];
