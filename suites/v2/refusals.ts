import { type Driver, defineScenario, isAtWork, type Probe, type Session } from "../../src/scripting.js";
import { STDIO } from "../mcp.js";
import { SQUARE_PNG, silentWav } from "../media.js";
import { probing } from "../probing.js";
import { chat } from "../turns.js";

const QUICK = { quick: true };
const RELATIVE = "relative/folder";

async function openWrongly(driver: Driver, { agent, id: sessionId }: Session): Promise<void> {
  const { cwd } = driver;
  const open = (params: object, options: object = QUICK): Promise<unknown> =>
    agent.request("session/new", { cwd, ...params }, options);
  const resume = (params: object, options: object = QUICK): Promise<unknown> =>
    agent.request("session/resume", { sessionId, cwd, ...params }, options);
  await open({ acpCheckUnknown: true }, probing("unknown-fields"));
  await open({ cwd: RELATIVE });
  await resume({ cwd: RELATIVE });
  await agent.request("session/list", { cwd: RELATIVE }, QUICK);
  if (agent.supports("sessionCapabilities.additionalDirectories")) await open({ additionalDirectories: [RELATIVE] });
  await open({ mcpServers: [{ type: "sse", name: "sse", url: "http://acp-check.invalid/mcp", headers: [] }] });
  if (agent.supports(STDIO)) {
    const server = await driver.mcpServer("stdio");
    await open({ mcpServers: [server, server] });
  }
  await resume({ replayFrom: { type: "_acp-check-unknown" } });
  await resume({ replayFrom: "start" }, probing("malformed-replay"));
}

async function promptWrongly(driver: Driver, session: Session): Promise<void> {
  const { agent } = session;
  const text = { type: "text", text: driver.prompts.text };
  const optional = {
    image: { type: "image", mimeType: "image/png", data: SQUARE_PNG },
    audio: { type: "audio", mimeType: "audio/wav", data: silentWav() },
    embeddedContext: { type: "resource", resource: { uri: "file:///notes.txt", text: "Notes." } },
  };
  const unadvertised = Object.entries(optional).flatMap(([name, block]) =>
    agent.supports(`promptCapabilities.${name}`) ? [] : block,
  );
  const prompts: [params: object, probe?: Probe][] = [
    ...[...unadvertised, { type: "_acp-check-unknown" }].map((block): [object] => [{ prompt: [text, block] }]),
    [{ prompt: [text, { type: "resource", resource: { uri: "file:///notes.txt" } }] }, "bodiless-resource"],
    ...["", "k".repeat(256)].map((idempotencyKey): [object, Probe] => [
      { prompt: [text], idempotencyKey },
      "malformed-key",
    ]),
  ];
  for (const [params, probe] of prompts) {
    if (!(await session.request("session/prompt", { ...params }, { ...QUICK, probe })).result) continue;
    await agent.quiet(200);
    agent.notify("session/cancel", { sessionId: session.id });
    await agent.until(() => !isAtWork(session.observed), driver.timeoutMs);
  }
}

export const refusals = defineScenario({
  id: "jsonrpc/refusals",
  protocolVersion: 2,
  process: "last",
  summary:
    "Methods of v1, a batch, unknown fields, relative paths, and servers, cursors, content and keys that must be refused",
  changesSettings: true,
  async run(driver) {
    const session = await driver.open();
    const { agent } = session;
    await chat(driver, session);
    const mayChange = agent.mayChangeSettings();
    for (const method of ["session/load", ...(mayChange ? ["session/set_mode"] : []), "_acp-check/unknown"])
      await session.request(
        method,
        { cwd: driver.cwd, mcpServers: [], modeId: "default" },
        { ...probing("unknown-method"), verbatim: true },
      );
    agent.sendLine(
      JSON.stringify([{ jsonrpc: "2.0", id: "acp-check-batched", method: "session/list", params: {} }]),
      "batch" satisfies Probe,
    );
    const select = session.options.find(({ choices }) => choices.length > 0);
    if (select && mayChange) await session.setOption(select.id, true, probing("value-type"));
    await openWrongly(driver, session);
    await promptWrongly(driver, session);
  },
});
