import { type Driver, defineScenario, hasHabit, type JsonObject, type Session } from "../../src/scripting.js";
import { probing } from "../probing.js";
import { answer, awkward, chat } from "../turns.js";

/** CodeCompanion waits so long for a request that it cannot go on without. */
const LOGIN_MS = 20_000;

const metaOf = (driver: Driver): JsonObject | undefined => driver.profile.meta?.(driver.folder("client"));

/** A session with no config options has its mode and its model set in the older way. */
async function setAllAgain(session: Session): Promise<void> {
  const { options, modes, legacyModel: modelId } = session;
  for (const { id, current } of options) await session.setOption(id, current);
  if (options.length > 0) return;
  if (modes.current !== undefined) await session.request("session/set_mode", { modeId: modes.current });
  if (modelId !== undefined) await session.request("session/set_model", { modelId }, { quick: true });
}

export const opening = [
  defineScenario({
    id: "client/second-initialize",
    summary: "Sends initialize twice, opens two sessions at once, and prompts the first",
    isFor: hasHabit("second-initialize"),
    cost: { prompts: 1 },
    async run(driver) {
      const agent = await driver.start();
      await agent.request("initialize", driver.offerOf(1), probing("second-initialize"));
      const _meta = metaOf(driver);
      const [session] = await Promise.all([agent.newSession({ _meta }), agent.newSession({ _meta })]);
      await chat(driver, session);
    },
  }),
  defineScenario({
    id: "client/older-build",
    summary: "A prompt from an older build, which offers less and does not name itself",
    isFor: ({ olderOffer }) => olderOffer !== undefined,
    cost: { prompts: 1 },
    async run(driver) {
      await chat(driver, await driver.open({ capabilities: driver.profile.olderOffer, isNameless: true }));
    },
  }),
  defineScenario({
    id: "client/options-again",
    process: "last",
    summary: "Sets every option to the value that it has, before each of three prompts",
    isFor: hasHabit("options-again"),
    changesSettings: true,
    cost: { prompts: 3 },
    async run(driver) {
      const meta = metaOf(driver);
      const session = await (await driver.start()).newSession({ _meta: meta });
      for (let prompts = 0; prompts < 3; prompts++) {
        await setAllAgain(session);
        await session.prompt(awkward(driver, driver.prompts.text), { model: answer(driver), meta });
      }
    },
  }),
  defineScenario({
    id: "client/login",
    summary: "Logs in unasked with the first auth method, unless that seems to open a browser; then a prompt",
    isFor: hasHabit("unasked-login"),
    needsModel: true,
    needsOwnHome: true,
    async run(driver) {
      if (driver.logsIn) driver.notApplicable("every scenario logs in, with the method that you named");
      const agent = await driver.startWith({ withoutBrowser: true });
      const [methodId] = agent.authMethods;
      if (methodId === undefined) driver.notApplicable("the agent offers no auth method");
      if (agent.logsInByBrowser) driver.notApplicable("the agent's first auth method seems to open a browser");
      const patience = { ...probing("unasked-login"), withinMs: LOGIN_MS, lenient: true };
      if ((await agent.request("authenticate", { methodId }, patience)).result)
        await chat(driver, await agent.newSession());
    },
  }),
];
