import { defineScenario } from "../../src/scripting.js";
import { probing } from "../probing.js";

export const handshake = [
  defineScenario({
    id: "handshake/offers",
    protocolVersion: 2,
    summary: "Offers of 2, 65535 and 1, and one of 2 without the fields of v1, each to a process of its own",
    needs: "initialize",
    async run(driver) {
      for (const protocolVersion of [2, 65535, 1]) await (await driver.start({ protocolVersion })).close();
      const agent = await driver.spawn();
      await agent.request("initialize", { ...driver.offerOf(2), clientInfo: undefined, clientCapabilities: undefined });
    },
  }),
  defineScenario({
    id: "handshake/retries",
    protocolVersion: 2,
    summary:
      "An offer of 0, malformed offers and one with unreadable fields; then initialize again, before and after another request",
    needs: "initialize",
    async run(driver) {
      const agent = await driver.spawn();
      const offer = (changes: object, options = {}): ReturnType<typeof agent.request> =>
        agent.request("initialize", { ...driver.offerOf(2), ...changes }, options);
      if (!(await offer({ protocolVersion: 0 }, probing("unsupported-version"))).error) return;
      await agent.request("session/new", { cwd: driver.cwd }, probing("before-initialize"));
      for (const protocolVersion of [undefined, "2", -1, 65536])
        if (!(await offer({ protocolVersion }, probing("malformed-version"))).error) return;
      const unreadable = { protocolVersion: 65535, capabilities: { elicitation: 7 }, acpCheckUnknown: true };
      await offer(unreadable, probing("unknown-fields"));
      if ((await offer({})).result?.protocolVersion !== 2) return;
      await agent.request("_acp-check/ping", {}, { quick: true });
      await offer({});
    },
  }),
];
