import {
  type Activity,
  type Connection,
  type Driver,
  defineScenario,
  type Job,
  type ModelStep,
  outlasting,
  PATIENCE,
} from "../../src/scripting.js";
import { answer, marked } from "../turns.js";

const OFFER_MS = 3000;

export const inBackground = ({ command }: Job): ModelStep => ({ shell: command, background: true });

/** Cancels an item that says it can be cancelled; then again, and one that never was. False if none says so. */
export async function cancelItem(agent: Connection, activity: Activity): Promise<boolean> {
  await agent.until(() => activity.cancellable.size > 0, OFFER_MS);
  const [key = "", cancel] = [...activity.cancellable][0] ?? [];
  if (!cancel) return false;
  const { method, params } = cancel;
  await agent.request(method, params, { quick: true });
  const hasEnded = await agent.until(() => !activity.cancellable.has(key), outlasting(PATIENCE.itemCancel));
  await agent.quiet(outlasting(PATIENCE.backgroundState));
  if (hasEnded) await agent.request(method, params, { quick: true });
  await agent.request(
    method,
    { ...params, [method === "terminal/cancel" ? "terminalId" : "toolCallId"]: "acp-check-invented" },
    { quick: true },
  );
  return true;
}

async function run(driver: Driver): Promise<void> {
  driver.needAllow();
  driver.needTool("shell");
  const session = await driver.open();
  const { agent, activity } = session;
  const [cancelled, outliving] = [driver.job({ long: true }), driver.job({ long: true })];
  const start = (job: Job): ReturnType<typeof session.start> =>
    session.start(marked(driver, "Start the server."), {
      model: [inBackground(job), answer(driver)],
      permission: "allow",
    });
  const settle = (): Promise<boolean> => agent.until(() => !activity.isAtWork, driver.timeoutMs);

  const turn = start(cancelled);
  await agent.until(() => turn.isOver || driver.hasRun(cancelled), driver.timeoutMs);
  if (driver.canRunInBackground) await turn.lasts(OFFER_MS);
  const wasOffered = await cancelItem(agent, activity);
  driver.endJob(cancelled);
  await turn.finish();
  if (!driver.canRunInBackground) {
    if (!wasOffered)
      driver.notApplicable("the agent's commands can neither run in the background nor be cancelled one by one");
    return;
  }
  // An agent may take the end of a command up by itself.
  await settle();
  const second = start(outliving);
  await agent.until(() => driver.hasRun(outliving), OFFER_MS);
  await second.lasts(OFFER_MS);
  driver.endJob(outliving);
  await second.finish();
  await agent.until(() => activity.background.length === 0, outlasting(PATIENCE.itemCancel));
  await agent.quiet(outlasting(PATIENCE.backgroundState));
  await settle();
}

export const background = defineScenario({
  id: "tool/background",
  protocolVersion: 2,
  process: "last",
  summary: "A command is left running and cancelled by itself, twice; another outlives its turn and then ends",
  needsModel: true,
  run,
});
