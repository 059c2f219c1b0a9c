import {
  type Connection,
  cancellableIn,
  type Driver,
  defineScenario,
  isAtWork,
  isCancellable,
  type Job,
  type ModelStep,
  type ObservedSession,
  outlasting,
  PATIENCE,
} from "../../src/scripting.js";
import { answer, marked } from "../turns.js";

const OFFER_MS = 3000;

export const inBackground = ({ command }: Job): ModelStep => ({ shell: command, background: true });

/** Cancels an item that says it can be cancelled; then again, and one that never was. False if none says so. */
export async function cancelItem(agent: Connection, session: ObservedSession | undefined): Promise<boolean> {
  await agent.until(() => cancellableIn(session) !== undefined, OFFER_MS);
  const item = cancellableIn(session);
  if (!item) return false;
  const [method, field] = "status" in item ? ["tool_call/cancel", "toolCallId"] : ["terminal/cancel", "terminalId"];
  const params = { sessionId: session?.id, [field]: item.id };
  await agent.request(method, params, { quick: true });
  const hasEnded = await agent.until(() => !isCancellable(item), outlasting(PATIENCE.itemCancel));
  await agent.quiet(outlasting(PATIENCE.backgroundState));
  if (hasEnded) await agent.request(method, params, { quick: true });
  await agent.request(method, { ...params, [field]: "acp-check-invented" }, { quick: true });
  return true;
}

async function run(driver: Driver): Promise<void> {
  const session = await driver.open();
  const { agent, observed } = session;
  const [cancelled, outliving] = [driver.job({ long: true }), driver.job({ long: true })];
  const start = (job: Job): ReturnType<typeof session.start> =>
    session.start(marked(driver, "Start the server."), {
      model: [inBackground(job), answer(driver)],
      permission: "allow",
    });
  const settle = (): Promise<boolean> => agent.until(() => !isAtWork(observed), driver.timeoutMs);

  const turn = start(cancelled);
  await agent.until(() => turn.isOver || driver.hasRun(cancelled), driver.timeoutMs);
  if (driver.canRunInBackground) await turn.lasts(OFFER_MS);
  const wasOffered = await cancelItem(agent, observed);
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
  await agent.until(() => !observed?.work?.background?.length, outlasting(PATIENCE.itemCancel));
  await agent.quiet(outlasting(PATIENCE.backgroundState));
  await settle();
}

export const background = defineScenario({
  id: "tool/background",
  protocolVersion: 2,
  process: "last",
  summary: "A command is left running and cancelled by itself, twice; another outlives its turn and then ends",
  needsModel: true,
  needsAllow: true,
  needsTools: ["shell"],
  run,
});
