import type { Probe } from "../../src/scripting.js";
import { probing } from "../probing.js";
import { extra } from "./extra.js";

export const requestCorners = extra({
  id: "jsonrpc/corners",
  summary: "Requests that come too early, lack one parameter or have a relative path, and lines that are blank or null",
  protocolVersion: 1,
  needs: "session",
  async run(driver) {
    const agent = await driver.spawn();
    const { error } = await agent.request("initialize", {}, probing("malformed-version"));
    const early = { sessionId: "acp-check-unknown", prompt: [] };
    if (error) await agent.request("session/prompt", early, { ...probing("before-initialize"), lenient: true });
    await agent.initialize();
    const session = await agent.newSession();
    const { cwd } = driver;
    const [sessionId, [option]] = [session.id, session.options];
    const lacking: [method: string, params: object | undefined][] = [
      ["session/new", undefined],
      ["session/new", { cwd }],
      ["session/prompt", { sessionId }],
      ["session/prompt", { prompt: [] }],
    ];
    if (agent.supports("loadSession"))
      lacking.push(["session/load", { sessionId, mcpServers: [] }], ["session/load", { cwd, mcpServers: [] }]);
    if (option) lacking.push(["session/set_config_option", { sessionId, configId: option.id }]);
    for (const [method, params] of lacking) await agent.request(method, params, probing("missing-parameter"));
    await agent.request("session/new", { cwd: ".", mcpServers: [] }, probing("relative-cwd"));
    agent.notify("session/cancel", { sessionId: "acp-check-unknown" }, "unknown-session" satisfies Probe);
    agent.sendLine("", "not-json" satisfies Probe);
    agent.sendLine("null", "not-a-request" satisfies Probe);
    // A table of methods that is a plain object has this one too.
    await agent.request("constructor", {}, probing("unknown-method"));
  },
});
