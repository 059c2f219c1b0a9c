import {
  type Driver,
  defineScenario,
  isAtWork,
  outlasting,
  PATIENCE,
  type RunningTurn,
  type Session,
} from "../../src/scripting.js";
import { answer, chat, duringTurn, HELD, marked, TOO_QUICK } from "../turns.js";
import { askForWork, WORK_TOOLS } from "../work.js";
import { untilWithdrawn } from "./withdrawal.js";

const IMMEDIATE_CANCELS = 4;

/** Sends a prompt that should start nothing, and sits out its turn if it does. */
async function retry(driver: Driver, session: Session, idempotencyKey: string): Promise<void> {
  const prompt = [{ type: "text", text: `Once more. ${driver.prompts.text}` }];
  await session.request("session/prompt", { prompt, idempotencyKey });
  await session.agent.quiet(300);
  await session.agent.until(() => !isAtWork(session.observed), driver.timeoutMs);
}

const keyed = (driver: Driver, session: Session, idempotencyKey: string): RunningTurn =>
  session.start(marked(driver, driver.prompts.text), { model: answer(driver), idempotencyKey });

/** Sends a second prompt during a turn, and stops it one way or another if it is still held a moment later. */
function behindTurn(
  driver: Driver,
  session: Session,
  stop: (first: RunningTurn, second: RunningTurn) => unknown,
): Promise<boolean> {
  return duringTurn(driver, session, async (first) => {
    const second = session.start(marked(driver, driver.prompts.text), { model: HELD });
    await second.reaches("receipt", 500);
    await stop(first, second);
    for (const turn of [first, second]) turn.release();
    await second.finish();
  });
}

export const prompts = [
  defineScenario({
    id: "turn/receipt",
    protocolVersion: 2,
    process: "shared",
    summary: "The model is held before its first token, until the prompt has its receipt",
    needsModel: true,
    async run(driver) {
      const session = await driver.open();
      const turn = session.start(marked(driver, driver.prompts.text), {
        model: { ...answer(driver), hold: "before-first-token" },
      });
      if (await turn.reaches("held")) await turn.reaches("receipt", outlasting(PATIENCE.receipt));
      turn.release();
      await turn.finish();
    },
  }),
  defineScenario({
    id: "turn/idempotency",
    protocolVersion: 2,
    process: "shared",
    summary:
      "A key is sent again while its prompt is pending, afterwards, in another session and in a new process; and after a refusal",
    async run(driver) {
      const session = await driver.open();
      const [key, refusedKey] = ["acp-check-first-key", "acp-check-second-key"];
      const first = keyed(driver, session, key);
      await Promise.all([retry(driver, session, key), first.finish()]);
      await retry(driver, session, key);
      const refused = { prompt: [{ type: "_acp-check-unknown" }], idempotencyKey: refusedKey };
      if ((await session.request("session/prompt", refused, { quick: true })).error)
        await keyed(driver, session, refusedKey).finish();
      await keyed(driver, await session.agent.newSession(), key).finish();
      await session.agent.close();
      await retry(driver, await (await driver.start()).restore("session/load", session.id), key);
    },
  }),
  defineScenario({
    id: "cancel/held-prompt",
    protocolVersion: 2,
    process: "shared",
    summary:
      "A prompt behind a running turn meets a cancel, and another a $/cancel_request; then a prompt and a replay",
    adaptsToModel: true,
    async run(driver) {
      const session = await driver.open();
      const wasRunning = await driver.alone(() =>
        behindTurn(driver, session, (first) => first.cancel({ moment: "held-prompt" })),
      );
      if (!wasRunning) driver.skip(TOO_QUICK);
      await session.agent.quiet(300);
      await behindTurn(driver, session, (first, second) => {
        second.cancelRequest();
        return first.lasts(300);
      });
      await chat(driver, session);
      await session.agent.restore("session/load", session.id);
    },
  }),
  defineScenario({
    id: "cancel/not-inserted",
    protocolVersion: 2,
    process: "shared",
    summary: "Prompts are cancelled at once, each followed by a pause; then a prompt and a replay show which were kept",
    needsModel: true,
    async run(driver) {
      const session = await driver.open();
      await chat(driver, session);
      for (let trial = 0; trial < driver.trials(IMMEDIATE_CANCELS); trial++) {
        const model = { ...HELD, hold: "before-first-token" } as const;
        await session.prompt(marked(driver, driver.prompts.long), {
          model,
          cancelAtOnce: true,
          cancelLabels: { crowded: true },
        });
        await session.agent.quiet(trial * 200);
      }
      await chat(driver, session);
      if ((await session.request("session/close")).result) await session.agent.restore("session/load", session.id);
    },
  }),
  defineScenario({
    id: "cancel/unanswered",
    protocolVersion: 2,
    process: "shared",
    summary: "Cancels, with _meta, while a permission request is open, and leaves that unanswered",
    needsAsking: true,
    needsTools: [WORK_TOOLS],
    async run(driver) {
      const session = await driver.open();
      const turn = session.start(...askForWork(driver, { permission: "hold" }));
      if (!((await turn.reaches("permission")) && (await turn.lasts(100))))
        driver.skip("the agent never asked permission");
      const meta = { "com.example/reason": "a check" };
      await untilWithdrawn(session, turn, () =>
        turn.cancel({ moment: "unanswered", meta, leavesRequests: true, labels: { crowded: true } }),
      );
      await session.agent.quiet(300);
    },
  }),
];
