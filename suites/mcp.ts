import {
  type Driver,
  defineScenario,
  type ModelStep,
  PATIENCE,
  type RichTool,
  richToolName,
  type Scenario,
  type Session,
} from "../src/scripting.js";
import { probing } from "./probing.js";
import { answer, chat, marked } from "./turns.js";

/** Time for an agent that connects in the background to go on and list the server's tools. */
const LISTING_MS = 500;
/** Time for a cancel to get through to the server. After it, the server answers, since an agent may be waiting for that. */
const CANCEL_MS = 1500;

/** Every agent has this in v1. */
export const STDIO = "mcpCapabilities.stdio";

type Transport = "stdio" | "http" | "sse";

/** One turn, by which the agent should have connected. Gives the name of the server's tool, if the model can call it. */
export async function connect(
  driver: Driver,
  session: Session,
  kind: Transport | "rich" | "odd",
): Promise<string | undefined> {
  if (!(await chat(driver, session)).stopReason) return undefined;
  await driver.lookAtMcp(kind);
  const name = driver.mcpTool(kind);
  if (!name || !driver.usesModel) return undefined;
  await session.agent.quiet(LISTING_MS);
  return name;
}

/** An agent may offer a server's tool only once its model has searched for it. */
export const stepsToCall = (driver: Driver, name: string, more: object = {}): ModelStep[] => [
  ...(driver.hasTool("search") ? [{ search: name }] : []),
  { call: { name, arguments: { query: driver.mark(), ...more }, ifOffered: true } },
];

/** A turn in which the model calls each of these tools, one after another. */
export const calling = (driver: Driver, ...names: string[]): Parameters<Session["prompt"]> => [
  marked(driver, "Look it up."),
  {
    model: [...names.flatMap((name) => stepsToCall(driver, name)), answer(driver)],
    permission: "allow",
  },
];

export async function useMcp(driver: Driver, session: Session, kind: Transport): Promise<void> {
  const name = await connect(driver, session, kind);
  if (!name) return;
  await session.prompt(...calling(driver, name));
  await driver.lookAtMcp(kind);
}

const rich = defineScenario({
  id: "mcp/rich",
  process: "last",
  summary:
    "An MCP server whose tools come in pages and change, and give an error, an image and data; then a cancel during a call",
  needsModel: true,
  features: [STDIO],
  needsAllow: true,
  async run(driver) {
    const agent = await driver.start();
    const session = await agent.newSession({ mcpServers: [await driver.mcpServer("rich")] });
    const [name, server] = [await connect(driver, session, "rich"), driver.mcpStub("rich")];
    if (!name || !server) return;
    const tools = (...which: RichTool[]): string[] => which.map((one) => richToolName(name, one));
    await session.prompt(...calling(driver, ...tools("error", "image", "data")));
    const turn = session.start(...calling(driver, ...tools("slow")));
    await agent.until(() => turn.isOver || server.hasHeldCall(), driver.timeoutMs);
    const isHeld = server.hasHeldCall() && !turn.isOver;
    const cancelled = isHeld && turn.cancel({ moment: "mcp-call", labels: { crowded: true } });
    const isSettled = (): boolean => !isHeld || server.look().gotCancel !== undefined;
    await agent.until(isSettled, CANCEL_MS);
    server.release?.();
    await Promise.all([cancelled || turn.finish(), agent.until(isSettled, CANCEL_MS)]);
    await driver.lookAtMcp("rich");
  },
});

const connecting = (kind: Transport, features?: string[]): Scenario =>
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
        { ...probing("mcp-broken"), withinMs: PATIENCE.silentServer },
      );
    },
  }),
  connecting("stdio"),
  connecting("http", ["mcpCapabilities.http"]),
  { ...connecting("sse", ["mcpCapabilities.sse"]), protocolVersion: 1 as const },
  rich,
];
