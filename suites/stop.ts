import {
  type Driver,
  defineScenario,
  type ModelStep,
  outlasting,
  type RunningTurn,
  type Scenario,
  type Session,
} from "../src/scripting.js";
import { answer, chat, marked } from "./turns.js";
import { canWork, newWork } from "./work.js";

const RETRIES_MS = 10_000;
/** An agent that was still retrying after that will do the same again. */
const RETRIES_AGAIN_MS = 1500;
const SHORT_WAIT_MS = 1000;
const LONG_WAIT_MS = 5000;
/** For an agent to read the error and begin its wait. */
const SETTLING_MS = 150;
const CUT_SHORT = "The answer begins like this and then";

/** Each ending in a turn's first round, and again after a tool where one can be run. */
function inBothRounds(driver: Driver, endings: ModelStep[]): ModelStep[][] {
  const canRun = driver.mayAllow && canWork(driver);
  return endings.flatMap((step) => (canRun ? [[step], [...newWork(driver).steps, step]] : [[step]]));
}

type Play = (driver: Driver, session: Session) => Promise<unknown>;

interface Extras {
  optIn?: boolean;
  more?(driver: Driver): ModelStep[][];
  before?: Play;
  after?: Play;
  /** What those two add to the summary. */
  also?: string;
}

/** Each script is followed by a plain turn, to see that the session still works and remembers. */
const ending = (
  slug: string,
  summary: string,
  endings: ModelStep[],
  { optIn = false, more = (_: Driver): ModelStep[][] => [], before, after, also }: Extras = {},
): Scenario =>
  defineScenario({
    id: `stop/${slug}`,
    process: "shared",
    summary: `${summary}, in the first round and after a tool${also ? `; ${also}` : ""}`,
    needsModel: true,
    optIn,
    async run(driver) {
      const session = await driver.open();
      await before?.(driver, session);
      let retriesForMs = optIn ? Number.POSITIVE_INFINITY : RETRIES_MS;
      for (const model of [...inBothRounds(driver, endings), ...more(driver)]) {
        // Half a command is no longer known to be harmless.
        const permission = model[0]?.end ? "reject" : "allow";
        const turn = session.start(marked(driver, driver.prompts.long), { model, retriesForMs, permission });
        const { durationMs, error } = await turn.finish();
        // An earlier failure has left the session broken.
        if (error && turn.stepsServed === 0) return;
        if (durationMs > retriesForMs) retriesForMs = RETRIES_AGAIN_MS;
        if (!(await chat(driver, session)).stopReason) return;
      }
      await after?.(driver, session);
    },
  });

/** An agent may tell its model that the call was cut off, and then gets an answer. */
const limitInsideCall = (driver: Driver): ModelStep[][] =>
  canWork(driver) ? [[{ say: CUT_SHORT, ...newWork(driver).steps.at(-1), end: "max-tokens" }, answer(driver)]] : [];

const cutOnce: Play = (driver, session) =>
  session.prompt(marked(driver, driver.prompts.long), {
    model: { say: "Second tries are often better than first ones.", end: "cut", once: true },
    retriesForMs: RETRIES_MS,
  });

/** Last in its process, since an agent may keep away from a provider that has limited it. */
const rateLimits: Play = async (driver, session) => {
  const limited = (step: ModelStep): RunningTurn =>
    session.start(marked(driver, driver.prompts.text), { model: { ...step, fail: 429 }, retriesForMs: RETRIES_MS });
  const short = limited({ ...answer(driver), retryAfterMs: SHORT_WAIT_MS, once: true });
  const { stopReason } = await short.finish();
  // One that gives up at once has no wait to stop.
  if (stopReason !== "end_turn" || (short.observed?.modelCalls.length ?? 0) < 2) return;
  const long = await driver.alone(async () => {
    const turn = limited({ retryAfterMs: LONG_WAIT_MS });
    if (!(await turn.reaches("model-end")) || !(await turn.lasts(SETTLING_MS))) return turn;
    // Only a prompt answer needs the machine to itself.
    void turn.cancel({ moment: "rate-limit" });
    await turn.lasts(outlasting(driver.cancelBudgetMs));
    return turn;
  });
  await long.finish();
};

export const stop = [
  ending("model-error", "The model fails with HTTP 400 and 401", [{ fail: 400 }, { fail: 401 }], {
    after: rateLimits,
    also: "then a rate limit that passes, and a cancel during a longer one",
  }),
  ending("cut-stream", "The model's stream breaks off", [{ say: CUT_SHORT, end: "cut" }], {
    before: cutOnce,
    also: "and once where a retry works",
  }),
  ending("bad-stream", "The model's stream holds an error, or ends with no finish reason", [
    { say: CUT_SHORT, end: "stream-error" },
    { say: CUT_SHORT, end: "no-finish" },
  ]),
  ending(
    "max-tokens",
    "The model hits its token limit, in text or inside a tool call",
    [{ say: CUT_SHORT, end: "max-tokens" }],
    { more: limitInsideCall },
  ),
  ending("refusal", "The model refuses", [{ say: "I cannot help with that.", end: "refusal" }]),
  ending("server-error", "The model fails with HTTP 500 for as long as the agent retries", [{ fail: 500 }], {
    optIn: true,
  }),
  ending("rate-limit", "The model fails with HTTP 429 for as long as the agent retries", [{ fail: 429 }], {
    optIn: true,
  }),
  defineScenario({
    id: "stop/tool-loop",
    summary: "The model calls a tool again and again",
    needsModel: true,
    optIn: true,
    needsAllow: true,
    needsTools: [["shell", "read"]],
    async run(driver) {
      const reads = !driver.hasTool("shell");
      const session = await driver.open();
      await session.prompt("Keep going.", {
        model: reads ? { read: driver.file("again.txt", "Again.\n") } : { shell: "echo again" },
        permission: "allow",
        retriesForMs: Number.POSITIVE_INFINITY,
      });
    },
  }),
];
