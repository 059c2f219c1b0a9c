import { type Connection, type Driver, defineScenario, type Probe } from "../src/scripting.js";
import { probing } from "./probing.js";
import { INVENTED_ID } from "./session.js";

type Ping = (options?: { id?: string | number; split?: boolean; pad?: string }) => Promise<boolean>;

/** Finds a cheap request that the agent answers, to carry other tests. */
async function pingFor(driver: Driver, agent: Connection): Promise<Ping> {
  const { result, error } = await agent.request("_acp-check/ping", {}, { quick: true });
  const [method, params] =
    result || error ? ["_acp-check/ping", {}] : ["session/new", { cwd: driver.cwd, mcpServers: [] }];
  return async ({ pad, ...options } = {}) => {
    const reply = await agent.request(
      method,
      { ...params, _meta: pad ? { "acp-check/pad": pad } : undefined },
      { quick: true, ...options },
    );
    return (reply.result ?? reply.error) !== undefined;
  };
}

const OPTIONAL_METHODS = {
  "session/load": "loadSession",
  "session/resume": "sessionCapabilities.resume",
  "session/list": "sessionCapabilities.list",
  "session/close": "sessionCapabilities.close",
  "session/delete": "sessionCapabilities.delete",
};

export const jsonrpc = [
  defineScenario({
    id: "jsonrpc/framing",
    process: "last",
    summary: "A string id, id 0, a request split across writes, a 1 MB line, and lines that are no message",
    needs: "session",
    async run(driver) {
      const agent = await driver.start();
      const ping = await pingFor(driver, agent);
      await ping({ id: "acp-check-1" });
      await ping({ id: 0 });
      if (!(await ping({ split: true, pad: "Grüße" }))) return;
      if (!(await ping({ pad: "x".repeat(1_000_000) }))) return;
      agent.sendLine('{"hello":"world"}', "not-a-request" satisfies Probe);
      if (!(await ping())) return;
      agent.sendLine("this is not JSON", "not-json" satisfies Probe);
      await ping();
    },
  }),
  defineScenario({
    id: "jsonrpc/errors",
    process: "shared",
    summary: "Unknown methods, notifications and sessions, and missing parameters",
    needs: "session",
    async run(driver) {
      const session = await driver.open();
      const { agent } = session;
      const ping = await pingFor(driver, agent);
      agent.notify("_acp-check/note", {});
      await ping();
      agent.notify("$/cancel_request", { requestId: "acp-check-never-sent" });
      await ping();
      await agent.request("acp-check/unknown", {}, probing("unknown-method"));
      const invented = { sessionId: INVENTED_ID };
      for (const [method, capability] of Object.entries(OPTIONAL_METHODS)) {
        if (!agent.supports(capability))
          await agent.request(method, { ...invented, cwd: driver.cwd, mcpServers: [] }, probing("unadvertised-method"));
      }
      await agent.request("session/new", { mcpServers: [] }, probing("missing-parameter"));
      const unknown = probing("unknown-session");
      const [option] = session.options;
      if (option)
        await session.request(
          "session/set_config_option",
          { ...invented, configId: option.id, value: option.current },
          unknown,
        );
      if (session.modes.current)
        await session.request("session/set_mode", { ...invented, modeId: session.modes.current }, unknown);
      await session.request(
        "session/prompt",
        { ...invented, prompt: [{ type: "text", text: driver.prompts.text }] },
        unknown,
      );
      await ping();
    },
  }),
];
