import { pathToFileURL } from "node:url";
import { defineScenario, type Reply, type Scenario, type Session } from "../src/scripting.js";
import { changesOf } from "./config.js";
import { chat, duringTurn, marked, TOO_QUICK } from "./turns.js";

const IN_TIME = { quick: true, withinMs: 8000 };

/** How to change a setting other than the model, and how to undo that. The turn in between calls no tool. */
function settingOf(session: Session): [change: () => Promise<Reply>, undo: () => Promise<Reply>] | undefined {
  const option = changesOf(session).find(({ isModel }) => !isModel);
  const setting = (id: string, value: unknown) => () => session.setOption(id, value, IN_TIME);
  if (option) return [setting(option.id, option.others[0]), setting(option.id, option.current)];
  const { current, available } = session.modes;
  const other = available.find((mode) => mode !== current);
  const settingMode = (modeId: unknown) => () => session.request("session/set_mode", { modeId }, IN_TIME);
  if (other !== undefined) return [settingMode(other), settingMode(current)];
  const fixed = session.options.find(({ choices }) => choices.length > 0);
  return fixed && [setting(fixed.id, fixed.current), setting(fixed.id, fixed.current)];
}

/** A reply that was only queued behind a turn comes once that is over. Until then the session is in no known state. */
async function isAnswered({ agent }: Session, { result, error }: Reply): Promise<boolean> {
  return Boolean(result ?? error) || agent.until(() => agent.hasAnsweredAll, IN_TIME.withinMs);
}

const scenarios = [
  defineScenario({
    id: "desktop/attachment",
    protocolVersion: 1,
    process: "shared",
    summary: "Desktop's own extension request, and a prompt with its Windows attachment URI",
    async run(driver) {
      const session = await driver.open();
      await session.agent.request("_cognition.ai/acp-check", {}, { quick: true });
      const attach = (uri: string): Promise<unknown> =>
        session.prompt([
          { type: "text", text: marked(driver, driver.prompts.text) },
          { type: "resource_link", uri, name: "main.ts" },
        ]);
      // Each prompt is the control for the next.
      await chat(driver, session);
      await attach(pathToFileURL(driver.file("main.ts", "export {};\n")).href);
      await attach("file:///C%3A%5Cwork%5Cmain.ts");
    },
  }),
  defineScenario({
    id: "desktop/during-turn",
    process: "shared",
    summary:
      "A session list, a change of a setting and a session load, each in the middle of a turn; then a cancel after such a load",
    changesSettings: true,
    adaptsToModel: true,
    async run(driver) {
      if (!driver.mayHaveSettings) driver.needFeature("loadSession", "sessionCapabilities.list");
      const session = await driver.open();
      const { agent } = session;
      const list =
        agent.supports("sessionCapabilities.list") &&
        (() => agent.request("session/list", { cwd: driver.cwd }, IN_TIME));

      const load =
        agent.supports("loadSession") &&
        (() => session.request("session/load", { cwd: driver.cwd, mcpServers: [] }, IN_TIME));
      const setting = settingOf(session);
      const [change, undo] = setting && (!(list || load) || agent.mayChangeSettings()) ? setting : [];
      if (!list && !change && !load) driver.notApplicable("the agent has no session list, load or config option");
      await chat(driver, session);
      // These show whether a refusal is down to the turn.
      for (const control of [list, change, undo]) if (control) await control();
      let met = 0;
      for (const intrude of [list, change, load]) {
        if (!intrude) continue;
        let reply: Reply = {};
        if (!(await duringTurn(driver, session, async () => (reply = await intrude())))) continue;
        met++;
        if (!(await isAnswered(session, reply))) return;
        if (intrude === change) await undo?.();
      }
      if (met === 0) driver.skip(TOO_QUICK);
      if (!load || !driver.usesModel) return;
      // An agent that lets a load replace the live session can no longer stop its turn.
      let loaded: Reply | undefined;
      await driver.alone(() =>
        duringTurn(driver, session, async (turn) => {
          loaded = await load();
          if (loaded.result) await turn.cancel({ moment: "after-load" });
        }),
      );
      if (!loaded || (await isAnswered(session, loaded))) await chat(driver, session);
    },
  }),
];

export const desktop = scenarios.map(
  (scenario): Scenario => ({ ...scenario, isFor: ({ name }) => name === "desktop" }),
);
