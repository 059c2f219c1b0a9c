import { defineScenario, type ModelStep, type Scenario } from "../src/scripting.js";

const RETRIES_MS = 10_000;
const CUT_SHORT = "The answer begins like this and then";

/** Each ending is followed by a plain turn, to see that the session still works. */
const ending = (slug: string, summary: string, steps: ModelStep[], optIn = false): Scenario =>
  defineScenario({
    id: `stop/${slug}`,
    process: "shared",
    summary,
    needsModel: true,
    optIn,
    async run(driver) {
      const session = await driver.open();
      for (const [index, model] of steps.entries()) {
        await session.prompt(`${driver.prompts.long} (${index + 1})`, {
          model,
          retriesForMs: optIn ? Number.POSITIVE_INFINITY : RETRIES_MS,
        });
        await session.prompt(driver.prompts.text);
      }
    },
  });

export const stop = [
  ending("model-error", "The model fails with HTTP 400 and 401", [{ fail: 400 }, { fail: 401 }]),
  ending("cut-stream", "The model's stream breaks off", [{ say: CUT_SHORT, end: "cut" }]),
  ending("max-tokens", "The model hits its token limit", [{ say: CUT_SHORT, end: "max-tokens" }]),
  ending("refusal", "The model refuses", [{ say: "I cannot help with that.", end: "refusal" }]),
  ending("server-error", "The model fails with HTTP 500 for as long as the agent retries", [{ fail: 500 }], true),
  ending("rate-limit", "The model fails with HTTP 429 for as long as the agent retries", [{ fail: 429 }], true),
  defineScenario({
    id: "stop/tool-loop",
    summary: "The model calls a tool again and again",
    needsModel: true,
    optIn: true,
    async run(driver) {
      driver.needAllow();
      driver.needTool("shell");
      const session = await driver.open();
      await session.prompt("Keep going.", {
        model: { shell: "echo again" },
        permission: "allow",
        retriesForMs: Number.POSITIVE_INFINITY,
      });
    },
  }),
];
