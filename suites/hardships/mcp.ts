import { join } from "node:path";
import type { McpServer } from "@agentclientprotocol/sdk";
import { type Connection, type Driver, richToolName } from "../../src/scripting.js";
import { calling, connect, STDIO } from "../mcp.js";
import { chat } from "../turns.js";
import { AT_ONCE_MS, hardship, IN_THE_END_MS, PERHAPS, playTrials, type Trial } from "./hardship.js";

const lifeOfServer: Trial = async (driver, agent, probe) => {
  const session = await agent.newSession({ mcpServers: [await driver.mcpServer("stdio")] });
  const [name, server] = [await connect(driver, session, "stdio"), driver.mcpStub("stdio")];
  if (!name || !server) return;
  driver.saw(probe, `is started ${server.folders().includes(driver.cwd) ? "in" : "outside"} the session's folder`);
  if (!agent.supports("sessionCapabilities.close")) return;
  await session.request("session/close", {}, PERHAPS);
  const hasEnded = await driver.idle(() => agent.until(() => !server.isRunning?.(), AT_ONCE_MS * 2));
  driver.saw(probe, `${hasEnded ? "ends with" : "outlives"} its session`);
};

const crashInCall: Trial = async (driver, agent, probe) => {
  const session = await agent.newSession({ mcpServers: [await driver.mcpServer("rich")] });
  const [name, server] = [await connect(driver, session, "rich"), driver.mcpStub("rich")];
  if (!name || !server) return;
  const [prompt, options] = calling(driver, richToolName(name, "slow"));
  const turn = session.start(prompt, { ...options, probe, giveUpAfterMs: IN_THE_END_MS });
  await agent.until(() => turn.isOver || server.hasHeldCall(), driver.timeoutMs);
  server.crash?.();
  await turn.finish();
};

/** Says what came of a session with this server, unless that opens and has a turn. */
async function troubleWith(driver: Driver, agent: Connection, server: McpServer): Promise<string | undefined> {
  const params = { cwd: driver.cwd, mcpServers: [server] };
  const { result } = await driver.idle(() => agent.request("session/new", params, PERHAPS));
  if (result) await chat(driver, agent.sessionAt(String(result.sessionId), result));
  return agent.exit ?? (result ? undefined : "fails its session");
}

const noisy: Trial = async (driver, agent, probe) => {
  const trouble = await troubleWith(driver, agent, await driver.mcpServer("noisy"));
  const connects = (): Promise<boolean> => agent.until(() => driver.mcpTool("noisy") !== undefined, IN_THE_END_MS);
  driver.saw(probe, trouble ?? ((await driver.idle(connects)) ? "is connected" : "is not connected"));
};

const missing: Trial = async (driver, agent, probe) => {
  const server = { name: "missing", command: join(driver.cwd, "no-such-program"), args: [], env: [] };
  driver.saw(probe, (await troubleWith(driver, agent, server)) ?? "is left out");
};

export const serverHardships = hardship({
  id: "mcp/hardships",
  summary:
    "Looks where an MCP server is started, and whether it ends with its session; then one is not there, one exits during a call, and one logs much",
  features: [STDIO],
  needsAllow: true,
  async run(driver) {
    if (!driver.isPosix) driver.notApplicable("Windows is slow to list processes");
    await playTrials(driver, {
      "an MCP server": lifeOfServer,
      "one that is not there": missing,
      "whose server exits": crashInCall,
      "one that logs much": noisy,
    });
  },
});
