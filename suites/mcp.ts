import { type Driver, defineScenario, type Scenario, type Session } from "../src/scripting.js";
import { probing } from "./probing.js";
import { answer, chat, marked } from "./turns.js";

/** Time for an agent that connects in the background to go on and list the server's tools. */
const LISTING_MS = 500;

/** Every agent has this in v1. */
export const STDIO = "mcpCapabilities.stdio";

/** One turn, by which the agent should have connected, and one in which the model calls the server's tool. */
export async function useMcp(driver: Driver, session: Session, kind: "stdio" | "http"): Promise<void> {
  if (!(await chat(driver, session)).stopReason) return;
  await driver.lookAtMcp(kind);
  const name = driver.mcpTool(kind);
  if (!name || !driver.usesModel) return;
  await session.agent.quiet(LISTING_MS);
  await session.prompt(marked(driver, "Look it up."), {
    model: [
      ...(driver.hasTool("search") ? [{ search: name }] : []),
      { call: { name, arguments: { query: driver.mark() }, ifOffered: true } },
      answer(driver),
    ],
    permission: "allow",
  });
  await driver.lookAtMcp(kind);
}

const connecting = (kind: "stdio" | "http", features?: string[]): Scenario =>
  defineScenario({
    id: `mcp/${kind}`,
    process: "last",
    summary: `A session with a working MCP server over ${kind}, whose tool the model calls${kind === "stdio" ? "; then one without" : ""}`,
    features,
    async run(driver) {
      const agent = await driver.start();
      if (kind === "stdio") driver.needFeature(STDIO);
      const session = await agent.newSession({ mcpServers: [await driver.mcpServer(kind)] });
      await useMcp(driver, session, kind);
      if (kind === "stdio" && driver.usesModel) await chat(driver, await agent.newSession());
    },
  });

export const mcp = [
  defineScenario({
    id: "mcp/broken",
    summary: "A session with a server that exits and one that never answers, beside one that works",
    needs: "session",
    async run(driver) {
      const agent = await driver.start();
      driver.needFeature(STDIO);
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
