import {
  type Driver,
  defineScenario,
  isAtWork,
  type ModelStep,
  type ObservedSession,
  outlasting,
  PATIENCE,
  type PromptOptions,
  type RunningTurn,
  type Scenario,
  type Session,
} from "../src/scripting.js";
import { answer, HELD, marked } from "./turns.js";
import { cancelItem, inBackground } from "./v2/background.js";
import { untilWithdrawn } from "./v2/withdrawal.js";
import { canWork, newWork } from "./work.js";

const DELEGATES: Partial<Scenario> = { needsModel: true, needsAllow: true, needsTools: ["delegate"] };
const NO_SUBAGENT = "no subagent asked the scripted model, which the agent's own settings may explain";
const NO_CHILDREN = "the agent gives its subagents no sessions of their own, as it may";

const report = (driver: Driver): ModelStep => ({ say: marked(driver, "This is what I found.") });

/** Starts a turn whose model gives a task to a subagent, which does `steps`. */
function delegating(
  driver: Driver,
  session: Session,
  steps: ModelStep[],
  options: PromptOptions = {},
  then = answer(driver),
): RunningTurn {
  const delegate = { task: marked(driver, "Look into one part of it, and report back."), model: steps };
  return session.start(marked(driver, "Have this looked into."), {
    model: [{ delegate }, then],
    permission: "allow",
    ...options,
  });
}

/** Runs one turn in which a subagent answers, after some work if `withWork`. Gives its session, if it has one. */
async function delegateOnce(driver: Driver, session: Session, withWork: boolean): Promise<ObservedSession | undefined> {
  const work = withWork && canWork(driver) ? [newWork(driver)] : [];
  const steps = [...work.flatMap(({ steps }) => steps), report(driver)];
  const turn = delegating(driver, session, steps, { watch: work.map(({ proof }) => proof) });
  await turn.finish();
  if (!turn.hasDelegated) driver.notApplicable(NO_SUBAGENT);
  const child = session.children.at(-1);
  if (child) await session.agent.until(() => !isAtWork(child), outlasting(PATIENCE.childIdle));
  return child;
}

async function cancelChild(driver: Driver, session: Session): Promise<void> {
  const { agent } = session;
  const known = session.children.length;
  const turn = delegating(driver, session, [HELD], {}, { ...answer(driver), hold: "before-first-token" });
  const child = (): ObservedSession | undefined => session.children[known];
  if (
    (await turn.reaches("child-held")) &&
    (await agent.until(() => child()?.child?.canCancel === true && isAtWork(child()), 1000))
  ) {
    agent.notify("session/cancel", { sessionId: child()?.id });
    await agent.until(() => !isAtWork(child()), outlasting(PATIENCE.childCancel));
    await agent.quiet(100);
  }
  turn.release();
  await turn.finish();
}

/** With the child at a permission request if it asks, and else at its model. */
async function cancelParent(driver: Driver, session: Session): Promise<void> {
  const { agent } = session;
  const steps = canWork(driver) ? [...newWork(driver).steps, HELD] : [HELD];
  const turn = delegating(driver, session, steps, { permission: "hold" });
  // The agent may first ask whether it may delegate.
  if ((await turn.reaches(["permission", "child-held"])) && (await turn.lasts(300))) {
    const cancel = (): Promise<unknown> =>
      turn.cancel({ moment: "subagent", leavesRequests: true, labels: { crowded: true } });
    await (turn.moments.has("permission") ? untilWithdrawn(session, turn, cancel) : cancel());
    await agent.until(() => !session.children.some(isAtWork), outlasting(PATIENCE.childCancel));
    await agent.quiet(300);
  }
  await turn.finish();
}

async function misuse(driver: Driver, { agent }: Session, { id: sessionId }: ObservedSession): Promise<void> {
  const { cwd, prompts } = driver;
  const requests = [
    ["session/list", { cwd }, "sessionCapabilities.list"],
    ["session/prompt", { sessionId, prompt: [{ type: "text", text: prompts.text }] }],
    ["session/resume", { sessionId, cwd, mcpServers: [] }, "sessionCapabilities.resume"],
    ["session/delete", { sessionId }, "sessionCapabilities.delete"],
    ["session/close", { sessionId }, "sessionCapabilities.close"],
  ] as const;
  for (const [method, params, feature] of requests)
    if (!feature || agent.supports(feature)) await agent.request(method, params, { quick: true });
}

export const subagent = [
  defineScenario({
    id: "subagent/delegate",
    process: "shared",
    summary: "The model gives a task to a subagent, which answers",
    ...DELEGATES,
    run: async (driver) => delegateOnce(driver, await driver.open(), false),
  }),
  defineScenario({
    id: "subagent/children",
    summary:
      "For a client that takes subagents: one runs a command, one is cancelled, and in v2 one loses its parent; then requests name one",
    ...DELEGATES,
    needsAsking: true,
    async run(driver) {
      const session = await driver.open({ capabilities: { subagents: {} } });
      const child = await delegateOnce(driver, session, true);
      if (!child) return driver.notApplicable(NO_CHILDREN);
      await cancelChild(driver, session);
      if (driver.protocolVersion === 2) await cancelParent(driver, session);
      await misuse(driver, session, child);
    },
  }),
  defineScenario({
    id: "subagent/resume",
    protocolVersion: 2,
    process: "last",
    summary:
      "A subagent leaves a command running, which is cancelled; then its parent is closed and resumed, with and without a replay",
    ...DELEGATES,
    async run(driver) {
      const session = await driver.open();
      const { agent, id } = session;
      if (!(await delegateOnce(driver, session, false))) driver.notApplicable(NO_CHILDREN);
      if (driver.canRunInBackground) {
        const job = driver.job({ long: true });
        const turn = delegating(driver, session, [inBackground(job), HELD]);
        const child = (await turn.reaches("child-held")) ? session.children.at(-1) : undefined;
        if (child) await cancelItem(agent, child);
        driver.endJob(job);
        turn.release();
        await turn.finish();
        await agent.until(() => !isAtWork(session.observed), driver.timeoutMs);
      }
      for (const method of ["session/load", "session/resume"] as const) {
        if (!(await session.request("session/close")).result) return;
        await agent.restore(method, id);
        await agent.quiet(300);
      }
    },
  }),
];
