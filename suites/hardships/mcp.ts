import { join } from "node:path";
import type { McpServer } from "@agentclientprotocol/sdk";
import { type Connection, type Driver, ODD_TOOLS, richToolName } from "../../src/scripting.js";
import { calling, connect, STDIO, stepsToCall } from "../mcp.js";
import { chat, duringTurn } from "../turns.js";
import { AT_ONCE_MS, enduring, hardship, IN_THE_END_MS, PERHAPS, playTrials, run, type Trial } from "./hardship.js";

const lifeOfServer: Trial = async (driver, agent, probe) => {
  const session = await agent.newSession({ mcpServers: [await driver.mcpServer("stdio")] });
  const [name, server] = [await connect(driver, session, "stdio"), driver.mcpStub("stdio")];
  if (!name || !server) return;
  driver.saw(probe, `is started ${server.folders().includes(driver.cwd) ? "in" : "outside"} the session's folder`);
  if (!agent.supports("sessionCapabilities.close")) return;
  await session.request("session/close", {}, PERHAPS);
  const hasEnded = await driver.idle(() => agent.until(() => server.running?.() === 0, AT_ONCE_MS * 2));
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

const loadInMidTurn: Trial = async (driver, agent, probe) => {
  if (!agent.supports("loadSession")) return;
  const params = { cwd: driver.cwd, mcpServers: [await driver.mcpServer("stdio")] };
  const session = await agent.newSession(params);
  const [name, server] = [await connect(driver, session, "stdio"), driver.mcpStub("stdio")];
  if (!name || !server) return;
  const load = async (when: string): Promise<void> => {
    const starts = server.starts();
    await session.request("session/load", params, { withinMs: AT_ONCE_MS * 2, lenient: true });
    await agent.quiet(AT_ONCE_MS);
    driver.saw(
      `${probe}, ${when}`,
      `is ${server.starts() > starts ? "started anew" : "kept"}, and ${server.running?.()} runs`,
    );
  };
  await load("between turns");
  await duringTurn(driver, session, () => load("in mid-turn"));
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
    "Looks where an MCP server is started, and what a close or a load of its session does to it; then one is not there, one exits during a call, and one logs much",
  features: [STDIO],
  needsAllow: true,
  async run(driver) {
    if (!driver.machine.isPosix) driver.notApplicable("Windows is slow to list processes");
    await playTrials(driver, {
      "an MCP server": lifeOfServer,
      "one whose session is loaded": loadInMidTurn,
      "one that is not there": missing,
      "whose server exits": crashInCall,
      "one that logs much": noisy,
    });
  },
});

export const oddServer = hardship({
  id: "mcp/odd-tools",
  summary:
    "MCP tools that take a `path`, or give nothing, only data, resources, 200 kB or an error of JSON-RPC; and a server that pings, or prints a line that is no JSON, before it answers",
  features: [STDIO],
  needsAllow: true,
  async run(driver) {
    const probe = "odd tools";
    await enduring(driver, probe, async () => {
      const session = await (await driver.start()).newSession({ mcpServers: [await driver.mcpServer("odd")] });
      const mark = await connect(driver, session, "odd");
      if (!mark) return;
      const steps = ODD_TOOLS.flatMap((which) =>
        stepsToCall(driver, richToolName(mark, which), which === "path" ? { path: "notes.txt" } : {}),
      );
      await run(driver, session, steps, probe);
      const answer = driver
        .mcpStub("odd")
        ?.look()
        .sent?.find((field) => /^no_method\.(result|error)/.test(field));
      driver.saw("its ping", answer ? `gets ${answer.includes("error") ? "an error" : "a result"}` : "gets no answer");
    });
  },
});
