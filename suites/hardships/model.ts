import {
  type Driver,
  type ModelStep,
  OUTAGE,
  type RunningTurn,
  type Scenario,
  type Session,
} from "../../src/scripting.js";
import { marked } from "../turns.js";
import { enduring, hardship, playTrials, type Trial } from "./hardship.js";

const MOST_TRIES = 7;
/** Far from the sums of the usual waits, which double from 0.5, 1, 2 or 5 seconds. */
const OUTAGE_MS = 45_000;
/** Well above the first wait that agents choose for themselves. */
const TOLD_MS = 10_000;
/** Well below that first wait. */
const NO_WAIT_MS = 60;
/** A wait may be drawn by lot, and a busy machine delays a request, so one outcome must lead the other by so many. */
const CLEAR_LEAD = 4;

/** From the model's failure to the next request or the turn's end. By the trace, since our own timers run late on a busy machine. */
function waitIn({ observed }: RunningTurn): number {
  const [failed, next] = observed?.modelCalls ?? [];
  return ((next?.at ?? observed?.endedAt)?.t ?? Infinity) - (failed?.endedAt?.t ?? 0);
}

const failingForGood = (id: string, summary: string, model: ModelStep): Scenario =>
  hardship({
    id,
    summary: `${summary}, until the agent gives up, has asked ${MOST_TRIES} times or has tried for ${OUTAGE_MS / 1000} s`,
    async run(driver) {
      const session = await driver.open();
      await enduring(driver, OUTAGE, async () => {
        const turn = session.start(marked(driver, "Go on."), { model, probe: OUTAGE });
        await turn.reaches("model-request");
        await driver.idle(async () => {
          await turn.reaches(`model-request:${MOST_TRIES}`, OUTAGE_MS);
          await turn.cancel();
        });
      });
    },
  });

export const outage = failingForGood("stop/outage", "The model is overloaded", { fail: 503, retryAfterMs: 1 });

export const offline = failingForGood("stop/offline", "The model drops each connection", { end: "cut", say: "" });

export const modelHardships = hardship({
  id: "stop/hardships",
  summary: `The model refuses in its own words, and then asks the agent to wait for ${TOLD_MS / 1000} s`,
  async run(driver) {
    const session = await driver.open();
    await enduring(driver, "after a refusal", async () => {
      const refusal: ModelStep = { say: marked(driver, "I cannot help with that."), end: "refusal", inOwnWords: true };
      await session.prompt(marked(driver, "Go on."), {
        model: refusal,
        probe: "in its own words",
        retriesForMs: TOLD_MS,
      });
      const turn = session.start(marked(driver, "Try this."), {
        model: { fail: 429, retryAfterMs: TOLD_MS, once: true },
      });
      if (await turn.reaches("model-end")) {
        await driver.idle(() => turn.reaches("model-request:2", TOLD_MS * 0.9));
        const waits = waitIn(turn) >= TOLD_MS * 0.9;
        driver.saw("told to wait", waits ? "waits" : "does not wait for so long");
      }
      await turn.cancel();
    });
  },
});

async function retriesAtOnce(driver: Driver, session: Session): Promise<boolean> {
  const turn = session.start(marked(driver, "Go on."), { model: { fail: 502, fromProxy: true, once: true } });
  if (await turn.reaches("model-end")) await turn.reaches("model-request:2", NO_WAIT_MS * 2);
  const hasAskedAgain = (turn.observed?.modelCalls.length ?? 0) > 1;
  const isAtOnce = hasAskedAgain && waitIn(turn) < NO_WAIT_MS;
  await turn.cancel();
  return isAtOnce;
}

const untoldWait: Trial = async (driver, agent, probe) => {
  const session = await agent.newSession();
  let lead = 0;
  for (let tries = 0; tries < MOST_TRIES * 3 && Math.abs(lead) < CLEAR_LEAD; tries++)
    lead += (await retriesAtOnce(driver, session)) ? 1 : -1;
  if (lead === CLEAR_LEAD) driver.saw(probe, "asks again at once");
};

const failingWith =
  (model: ModelStep): Trial =>
  async (driver, agent, probe) =>
    (await agent.newSession()).prompt(marked(driver, "Go on."), { model, probe, retriesForMs: TOLD_MS });

export const proxyHardships = hardship({
  id: "stop/untold",
  summary:
    "Errors that give no advice: a proxy's page of HTML, for a while and for good; and a first prompt that is too long by itself",
  run: (driver) =>
    playTrials(driver, {
      "told nothing": untoldWait,
      "from a proxy": failingWith({ fail: 405, fromProxy: true }),
      "at the first prompt": failingWith({ fail: "context-overflow" }),
    }),
});
