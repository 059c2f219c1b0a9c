import type { ModelStep } from "../../src/scripting.js";
import { chat, marked } from "../turns.js";
import { extra } from "./extra.js";

const RETRIES_MS = 10_000;

export const turnCorners = extra({
  id: "turn/corners",
  process: "last",
  summary:
    "A workspace with an AGENTS.md; an unknown slash command; a model that only thinks, says nothing, fails once, and is overloaded for good",
  async run(driver) {
    driver.instruct("AGENTS.md");
    const session = await driver.open();
    await chat(driver, session);
    await session.prompt(marked(driver, "/acp-check-unknown now"));
    const replies: ModelStep[] = [
      { think: marked(driver, "Nothing needs saying."), say: "" },
      { say: " " },
      { fail: 500, retryAfterMs: 1, once: true, say: marked(driver, "Here it is after all.") },
      { fail: 503, retryAfterMs: 1 },
    ];
    for (const model of replies) await session.prompt(marked(driver, "Go on."), { model, retriesForMs: RETRIES_MS });
    await chat(driver, session);
  },
});
