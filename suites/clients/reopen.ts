import { type Connection, type Driver, defineScenario, type Reopening, type Session } from "../../src/scripting.js";
import { STORING_MS } from "../hardships/hardship.js";
import { probing } from "../probing.js";
import { startWorking } from "../process.js";
import { chat } from "../turns.js";

const FEATURES = { load: "loadSession", resume: "sessionCapabilities.resume" };

/** A client that would resume a session loads it where it cannot. */
function verbFor(agent: Connection, { steps }: Reopening): "load" | "resume" | undefined {
  const verbs = steps.includes("resume") ? (["resume", "load"] as const) : (["load"] as const);
  return verbs.find((verb) => agent.supports(FEATURES[verb]));
}

async function takeUp(driver: Driver, agent: Connection, ways: Reopening, id: string): Promise<Session | undefined> {
  let session: Session | undefined;
  for (const step of ways.steps) {
    const model = session?.options.find(({ category }) => category === "model");
    if (step === "new") await agent.newSession();
    else if (step === "load" || step === "resume")
      session = await agent.restore(`session/${verbFor(agent, ways) ?? step}`, id);
    else if (step === "set-model") {
      if (model && agent.mayChangeSettings()) await session?.setOption(model.id, model.current);
    } else if (agent.supports("sessionCapabilities.list"))
      await agent.request("session/list", step === "list" ? {} : { cwd: driver.cwd });
  }
  return session;
}

/** An agent need not have stored a session that had no turn. The client then opens another. */
async function reopenUnused(driver: Driver, unused: Session, ways: Reopening): Promise<Session> {
  await unused.agent.leave(ways.ends);
  const agent = await driver.start();
  const params = { sessionId: unused.id, cwd: driver.cwd, mcpServers: [] };
  const { result } = await agent.request(`session/${verbFor(agent, ways)}`, params, probing("unused-session"));
  if (!result) return agent.newSession();
  const session = agent.sessionAt(unused.id, result);
  await session.applyUsersChoices();
  return session;
}

export const reopen = defineScenario({
  id: "client/reopen",
  summary: "Ends the agent as the client does, which may be a kill in mid-turn, and takes the session up as it does",
  isFor: ({ reopening }) => reopening !== undefined,
  features: Object.values(FEATURES),
  adaptsToModel: true,
  cost: { prompts: 3 },
  async run(driver) {
    const ways = driver.profile.reopening as Reopening;
    const opened = await driver.open();
    if (!verbFor(opened.agent, ways)) driver.notApplicable(`the agent does not advertise ${FEATURES.load}`);
    const session = ways.afterOpening ? await reopenUnused(driver, opened, ways) : opened;
    await chat(driver, session);
    // No user leaves sooner.
    await session.agent.quiet(STORING_MS);
    if (ways.inMidTurn && driver.usesModel) await startWorking(driver, session, undefined);
    await session.agent.leave(ways.ends);
    const restored = await takeUp(driver, await driver.start(), ways, session.id);
    await restored?.agent.quiet(300);
    if (restored) await chat(driver, restored);
  },
});
