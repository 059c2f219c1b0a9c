import { defineScenario, type ModelStep, type PromptOptions, type RunningTurn } from "../src/scripting.js";
import { answer, chat, marked } from "./turns.js";

export const forms = defineScenario({
  id: "tool/forms",
  process: "shared",
  summary: "The model asks the user a question, whose form is filled in, declined, dismissed, and open at a cancel",
  isFor: ({ capabilities }) => Boolean(capabilities.elicitation?.form),
  // A snapshot that lacks it would otherwise differ.
  inSnapshot: "none",
  needsModel: true,
  needsAllow: true,
  async run(driver) {
    const question = (): ModelStep => ({ call: driver.questionCall([driver.mark(), driver.mark()]) });
    if (!question().call) driver.notApplicable("the agent offers its model no tool that is known to ask the user");
    const session = await driver.open();
    const ask = (form: PromptOptions["form"]): RunningTurn =>
      session.start(marked(driver, "Ask me."), { model: [question(), answer(driver)], permission: "allow", form });
    const first = ask("accept");
    await first.finish();
    if (!first.moments.has("form")) driver.notApplicable("the agent's tool for asking the user showed no form");
    for (const form of ["decline", "dismiss"] as const) await ask(form).finish();
    const held = ask("hold");
    await held.reaches("form");
    await held.cancel({ moment: "form", labels: { crowded: true } });
    await chat(driver, session);
  },
});
