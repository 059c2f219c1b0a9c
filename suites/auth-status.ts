import { defineScenario } from "../src/scripting.js";
import { chat } from "./turns.js";

const MOST_REPEATS = 4;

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
    const askUntilKnown = async (): Promise<unknown> => {
      let state = await ask();
      for (let left = MOST_REPEATS; state === "unknown" && left > 0; left--) {
        await agent.quiet(500);
        state = await ask();
      }
      return state;
    };
    await askUntilKnown();
    await ask();
    await agent.logIn();
    const state = await askUntilKnown();
    if (state !== "not_required" && state !== "unauthenticated") return;
    const session = await agent.newSession();
    if (state === "unauthenticated" && driver.servesModel) await chat(driver, session);
  },
});
