import { defineScenario, type Scenario } from "../src/scripting.js";
import { probing } from "./probing.js";

const connecting = (kind: "stdio" | "http", features?: string[]): Scenario =>
  defineScenario({
    id: `mcp/${kind}`,
    process: "last",
    summary: `A session with a working MCP server over ${kind}`,
    features,
    async run(driver) {
      const agent = await driver.start();
      const session = await agent.newSession({ mcpServers: [await driver.mcpServer(kind)] });
      if ((await session.prompt(driver.prompts.text)).stopReason) await driver.lookAtMcp(kind);
    },
  });

export const mcp = [
  defineScenario({
    id: "mcp/broken",
    summary: "A session with a server that exits and one that never answers, beside one that works",
    needs: "session",
    async run(driver) {
      const agent = await driver.start();
      // This one shows that a failure of the next is down to the bad servers.
      await agent.newSession({ mcpServers: [await driver.mcpServer("stdio")] });
      const mcpServers = await Promise.all(
        (["broken", "silent", "stdio"] as const).map((kind) => driver.mcpServer(kind)),
      );
      await agent.request(
        "session/new",
        { cwd: driver.cwd, mcpServers },
        { ...probing("mcp-broken"), withinMs: 15_000 },
      );
    },
  }),
  connecting("stdio"),
  connecting("http", ["mcpCapabilities.http"]),
];
