import { allSteps, invitesRetry, repliesOf } from "../../../drive/steps/step-facts.js";
import { MAIN, type Step } from "../../../drive/steps/types.js";

/** What the steps of an exploration held, each with the test for it. */
const FEATURES: Record<string, (step: Step) => unknown> = {
  turns: (step) => "prompt" in step,
  "with tools": (step) => "prompt" in step && step.permission,
  "with a rejection": (step) => "prompt" in step && [step.permission].flat().includes("reject"),
  "with a failure of the model": (step) => "prompt" in step && repliesOf(step).some(invitesRetry),
  "in a second session": (step) => "prompt" in step && (step.session ?? MAIN) !== MAIN,
  "with something sent meanwhile": (step) => "during" in step,
  "changes of an option or mode": (step) => "set" in step || "mode" in step,
  "idle cancels": (step) => "notify" in step,
  restarts: (step) => "restart" in step,
};

export function coverageOf(steps: Step[]): Record<string, number> {
  const all = allSteps(steps);
  return Object.fromEntries(Object.entries(FEATURES).map(([name, has]) => [name, all.filter(has).length]));
}
