import {
  builtInScenario,
  type CancelPoint,
  type Driver,
  defineScenario,
  type PromptOptions,
  type PromptStep,
  playSteps,
  queueTimeOf,
  type RunningTurn,
  type Scenario,
  type Session,
} from "../src/scripting.js";
import { askToRun, chat, duringTurn, HELD, TOO_QUICK } from "./turns.js";
import { newWork, WORK_TOOLS, WRITE, worksOnFiles } from "./work.js";

const OTHER_HELD = { ...HELD, say: "Red, orange, yellow, green, blue, indigo, violet." };
const SILENT = { ...HELD, hold: "before-first-token" } as const;
const RUN = "Run the checks.";
const DONE = { say: "Done." };
const BACK_OFF_MS = 4000;

/** Trials of one step, whose findings have the scenario's name for their subject. */
const cancelling = (
  name: string,
  summary: string,
  stepFor: (driver: Driver) => Partial<Omit<PromptStep, "cancel">> & { cancel?: Partial<CancelPoint> },
  needs: Partial<Scenario> = {},
): Scenario =>
  defineScenario({
    id: `cancel/${name}`,
    process: "shared",
    summary,
    adaptsToModel: true,
    ...needs,
    async run(driver) {
      const { prompt = "{longPrompt}", cancel, ...step } = stepFor(driver);
      // The mark ties a late model request to its own trial. Without the model, trials must match their controls.
      const marked = driver.usesModel ? `${prompt} {mark}` : prompt;
      await playSteps(driver, [{ prompt: marked, model: HELD, repeat: 3, ...step, cancel: { name, ...cancel } }]);
    },
  });

const asStep = ([prompt, { model, watch }]: [string, PromptOptions]): Omit<PromptStep, "cancel"> => ({
  prompt,
  model,
  watch,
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
  cancelling("immediate", "Cancels in the same write as the prompt", () => ({
    model: SILENT,
    cancel: { at: "prompt" },
    repeat: 10,
  })),
  cancelling("before-first-update", "Cancels while the agent waits for its model's first token", ({ usesModel }) => ({
    model: SILENT,
    // The agent's own model may have spoken by then, so the trace says where the cancel fell.
    cancel: usesModel ? { at: "held" } : { at: "prompt", after: "20ms", name: undefined },
  })),
  cancelling("mid-stream", "Cancels after the first chunk", () => ({})),
  cancelling("twice", "Cancels twice, in mid-stream", () => ({ cancel: { times: 2 }, repeat: 2 })),
  cancelling(
    "permission",
    "Cancels while a permission request is open",
    (driver) => {
      const cancel = { at: "permission", after: "100ms" } as const;
      if (driver.hasTool("shell")) return { prompt: RUN, model: [{ job: "quick" }, DONE], cancel };
      if (!worksOnFiles(driver)) return { ...asStep(askToRun(driver, driver.job())), cancel };
      // A step is repeated as it stands, so a mark made here would be in the history twice.
      const { steps, proof } = newWork(driver);
      return { prompt: WRITE, model: [...steps, DONE], watch: [proof], cancel };
    },
    { needsAsking: true, needsTools: [WORK_TOOLS] },
  ),
  cancelling(
    "tool",
    "Cancels during a long command, with a second command waiting behind it",
    (driver) => {
      if (driver.usesModel)
        return {
          prompt: RUN,
          model: [{ job: ["long", "quick"] }, SILENT],
          permission: "allow",
          cancel: { at: "command", after: "300ms" },
        };
      // The agent may run something else than it was asked to, so the command is not awaited for long.
      const cancel = { at: "tool", after: "700ms", latest: "command" } as const;
      return { ...asStep(askToRun(driver, driver.job({ long: true }))), permission: "allow", cancel };
    },
    { needsAllow: true, needsTools: ["shell"] },
  ),
  cancelling(
    "back-off",
    "Cancels while the agent waits to ask an overloaded model again",
    () => ({ model: { fail: 503, retryAfterMs: BACK_OFF_MS }, cancel: { at: "model-end", after: "500ms" }, repeat: 2 }),
    { process: undefined, needsModel: true, optIn: true },
  ),
  builtInScenario("cancel/idle", "shared"),
  defineScenario({
    id: "cancel/one-of-two",
    process: "shared",
    summary: "Two sessions are both at work, and one of them is cancelled",
    adaptsToModel: true,
    async run(driver) {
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
    adaptsToModel: true,
    async run(driver) {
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
