import { defineScenario } from "../src/scripting.js";
import { authStatus } from "./auth-status.js";
import { probing } from "./probing.js";

export const handshake = [
  ...[2, 65535].map((protocolVersion) =>
    defineScenario({
      id: `handshake/offer-${protocolVersion}`,
      summary: `An offer of protocol version ${protocolVersion}`,
      needs: "initialize",
      run: (driver) => driver.start({ protocolVersion }),
    }),
  ),
  defineScenario({
    id: "handshake/early-request",
    summary: "A request ahead of initialize",
    // Whether its answer is waited for depends on how fast the agent starts.
    inSnapshot: "none",
    needs: "initialize",
    async run(driver) {
      const agent = await driver.spawn();
      await agent.request(
        "session/new",
        { cwd: driver.cwd, mcpServers: [] },
        { ...probing("before-initialize"), withinMs: 10_000, lenient: true },
      );
      await agent.initialize();
    },
  }),
  defineScenario({
    id: "auth/unknown-method",
    process: "last",
    summary: "A login with a method that was never offered",
    needs: "initialize",
    async run(driver) {
      const agent = await driver.start();
      if (agent.authMethods.length === 0) driver.notApplicable("the agent offers no auth method");
      await agent.request(
        "authenticate",
        { methodId: "acp-check-never-offered" },
        { ...probing("unknown-auth-method"), lenient: true },
      );
    },
  }),
  authStatus,
];

export const logout = defineScenario({
  id: "auth/logout",
  summary: "Logs the agent out",
  needs: "initialize",
  features: ["auth.logout"],
  optIn: true,
  async run(driver) {
    const agent = await driver.start();
    await agent.request("logout", {});
    if (driver.protocolVersion === 2) await agent.request("logout", {});
  },
});
