import { pathToFileURL } from "node:url";
import { defineScenario, type Reply } from "../src/scripting.js";
import { chat, duringTurn, TOO_QUICK } from "./turns.js";

export const desktop = [
  defineScenario({
    id: "desktop/attachment",
    process: "shared",
    summary: "Desktop's own extension request, and a prompt with its Windows attachment URI",
    async run(driver) {
      const session = await driver.open();
      await session.agent.request("_cognition.ai/acp-check", {}, { quick: true });
      const attach = (uri: string): Promise<unknown> =>
        session.prompt([
          { type: "text", text: driver.prompts.text },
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
    summary: "A session list, a config change and a session load, each in the middle of a turn",
    async run(driver) {
      if (!driver.mayHaveSettings) driver.needFeature("loadSession", "sessionCapabilities.list");
      await driver.learnModelUse();
      const session = await driver.open();
      const { agent } = session;
      const inTime = { quick: true, withinMs: 8000 };
      const option = session.options.find(({ choices }) => choices.length > 0);
      const list =
        agent.supports("sessionCapabilities.list") &&
        (() => agent.request("session/list", { cwd: driver.cwd }, inTime));
      const change = option && (() => session.setOption(option.id, option.current, inTime));
      const load =
        agent.supports("loadSession") &&
        (() => session.request("session/load", { cwd: driver.cwd, mcpServers: [] }, inTime));
      if (!list && !change && !load) driver.notApplicable("the agent has no session list, load or config option");
      await chat(driver, session);
      // These show whether a refusal is down to the turn.
      for (const control of [list, change]) if (control) await control();
      let met = 0;
      for (const intrude of [list, change, load]) {
        if (!intrude) continue;
        let reply: Reply = {};
        if (!(await duringTurn(driver, session, async () => (reply = await intrude())))) continue;
        met++;
        // A reply that was only queued behind the turn comes now.
        if (!reply.result && !reply.error) await agent.quiet(2000);
      }
      if (met === 0) driver.skip(TOO_QUICK);
    },
  }),
];
