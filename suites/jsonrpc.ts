import { type Connection, type Driver, defineScenario } from "../src/index.js";
import { INVENTED_ID } from "./session.js";

type Ping = (probe: string, options?: { id?: string | number; split?: boolean; pad?: string }) => Promise<boolean>;

/** Finds a cheap request that the agent answers, to carry other tests. */
async function pingFor(driver: Driver, agent: Connection): Promise<Ping> {
  const { result, error } = await agent.request("_acp-check/ping", {}, { probe: "extension-method" });
  const [method, params] =
    result || error ? ["_acp-check/ping", {}] : ["session/new", { cwd: driver.cwd, mcpServers: [] }];
  return async (probe, { pad, ...options } = {}) => {
    const reply = await agent.request(
      method,
      { ...params, _meta: pad ? { "acp-check/pad": pad } : undefined },
      { probe, ...options },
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
      await ping("string-id", { id: "acp-check-1" });
      await ping("zero-id", { id: 0 });
      if (!(await ping("split-message", { split: true, pad: "Grüße" }))) return;
      if (!(await ping("long-line", { pad: "x".repeat(1_000_000) }))) return;
      agent.sendLine('{"hello":"world"}', "not-a-request");
      if (!(await ping("after-not-a-request"))) return;
      agent.sendLine("this is not JSON", "not-json");
      await ping("after-not-json");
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
      agent.notify("_acp-check/note", {}, "unknown-notification");
      await ping("after-unknown-notification");
      agent.notify("$/cancel_request", { requestId: "acp-check-never-sent" }, "unknown-request");
      await ping("after-cancel-request");
      await agent.request("acp-check/unknown", {}, { probe: "unknown-method" });
      const invented = { sessionId: INVENTED_ID };
      for (const [method, capability] of Object.entries(OPTIONAL_METHODS)) {
        if (!agent.supports(capability))
          await agent.request(
            method,
            { ...invented, cwd: driver.cwd, mcpServers: [] },
            { probe: "unadvertised-method" },
          );
      }
      await agent.request("session/new", { mcpServers: [] }, { probe: "missing-parameter" });
      const unknown = { probe: "unknown-session" };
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
      await ping("after-errors");
    },
  }),
];
