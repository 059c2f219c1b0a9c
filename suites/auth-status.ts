import { defineScenario } from "../src/scripting.js";
import { chat } from "./turns.js";

export const authStatus = defineScenario({
  id: "auth/status",
  summary:
    "Asks for the auth status twice before any login, and once after it; then tries a turn if a login is said to be needed",
  needs: "initialize",
  features: ["auth.status"],
  async run(driver) {
    const agent = await driver.start({ logsIn: false });
    const ask = async (): Promise<unknown> => (await agent.request("auth/status", {})).result?.state;
    // An agent may still be finding out.
    if ((await ask()) === "unknown") {
      await agent.quiet(500);
      await ask();
    }
    await ask();
    await agent.logIn();
    const state = await ask();
    if (state !== "not_required" && state !== "unauthenticated") return;
    const session = await agent.newSession();
    if (state === "unauthenticated" && driver.servesModel) await chat(driver, session);
  },
});
