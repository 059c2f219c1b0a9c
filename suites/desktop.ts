import { pathToFileURL } from "node:url";
import { defineScenario } from "../src/index.js";
import { duringTurn } from "./turns.js";

export const desktop = [
  defineScenario({
    id: "desktop/attachment",
    process: "shared",
    summary: "Desktop's own extension request, and a prompt with its Windows attachment URI",
    async run(driver) {
      const session = await driver.open();
      await session.agent.request("_cognition.ai/acp-check", {}, { probe: "desktop-extension" });
      const attach = (uri: string, probe?: string): Promise<unknown> =>
        session.prompt(
          [
            { type: "text", text: driver.prompts.text },
            { type: "resource_link", uri, name: "main.ts" },
          ],
          { probe },
        );
      await attach(pathToFileURL(driver.file("main.ts", "export {};\n")).href);
      await attach("file:///C%3A%5Cwork%5Cmain.ts", "attachment-uri");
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
      const probe = { probe: "during-turn", withinMs: 8000 };
      const option = session.options.find(({ choices }) => choices.length > 0);
      const intrusions = [
        agent.supports("sessionCapabilities.list") && (() => agent.request("session/list", { cwd: driver.cwd }, probe)),
        option && (() => session.setOption(option.id, option.current, probe)),
        agent.supports("loadSession") &&
          (() => session.request("session/load", { cwd: driver.cwd, mcpServers: [] }, probe)),
      ];
      await session.prompt(driver.prompts.text);
      for (const intrude of intrusions) if (intrude) await duringTurn(driver, session, intrude);
    },
  }),
];
