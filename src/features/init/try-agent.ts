// Finds out, a step at a time, what an agent needs before it can be checked.

import { type Asking, settingsToTry, trySettings } from "../../drive/asking-search.js";
import type { AgentFacts } from "../../drive/context.js";
import type { Scenario } from "../../drive/scenario.js";
import type { Step } from "../../judge/diagnosis/diagnosis.js";
import { obstacleOf } from "../../judge/diagnosis/inconclusive.js";
import type { Report } from "../../judge/results.js";
import type { Dummies } from "../../model/dummies.js";
import { keyMethodIn } from "../../protocol/accessors.js";
import { hasNewHome } from "../../run/model-choice.js";
import type { CheckOptions } from "../../run/options.js";
import { Run } from "../../run/run.js";

export interface FirstTurn {
  /** Those with which the agent got furthest. */
  options: CheckOptions;
  agentFacts: AgentFacts;
  dummies: Dummies;
  agent: Report["agent"];
  obstacle?: { step: Step; saw: string; next: string };
}

const FIRST_TURN: Scenario = {
  id: "init/first-turn",
  summary: "One plain turn",
  async run(driver) {
    await (await driver.open()).prompt(`${driver.prompts.text} (${driver.mark()})`);
  },
};

async function attempt(options: CheckOptions): Promise<FirstTurn> {
  const run = new Run(options, {});
  try {
    const result = await run.play(FIRST_TURN, { order: 0 });
    const { agentFacts, dummies, redactor } = run;
    const { findings, notices } = run.report([result]);
    const tried = { options, agentFacts, dummies, agent: result.agent };
    if ((result.usedModel || agentFacts.hasNoModel) && result.reached === "turn") return tried;
    if (result.speaksOnly === 2 && options.protocol === undefined) return attempt({ ...options, protocol: 2 });
    const known = obstacleOf([result]);
    const error = findings.find(({ severity }) => severity === "error");
    // What is the agent's own doing in a turn, or at no step at all, is told by its finding.
    const finding = known && (!known.isFinding || known.step !== "model") ? undefined : error;
    const step = known?.step ?? (agentFacts.session ? "model" : agentFacts.initializeResult ? "session" : "protocol");
    const saw = finding?.message ?? known?.saw ?? notices.join(" ");
    const next = [finding?.fix ?? known?.next ?? [], known?.aboutHome ?? [], known ? result.contact.remarks : []];
    return { ...tried, obstacle: { step, saw: redactor.text(saw), next: redactor.text(next.flat().join(" ")) } };
  } finally {
    await run.close();
  }
}

/** Has one turn with the agent. */
export async function tryFirstTurn(given: CheckOptions): Promise<FirstTurn> {
  const first = await attempt(given);
  const { obstacle, options, agentFacts } = first;
  const authMethod = keyMethodIn(agentFacts.initializeResult);
  // A login may be stored, so it is tried only in a HOME of ours.
  const mayLogIn = authMethod && hasNewHome(options) && !options.authMethod && !given.signal?.aborted;
  return obstacle?.step === "login" && mayLogIn ? attempt({ ...options, authMethod }) : first;
}

export async function findAsking({ options, agentFacts, dummies }: FirstTurn): Promise<Asking> {
  const run = new Run(options, { dummies });
  Object.assign(run.agentFacts, agentFacts);
  const all = settingsToTry(agentFacts, run.settings);
  const candidates = all.filter(({ mode, option }) => run.settings.recipe.home || (mode ?? option) === undefined);
  let order = 0;
  try {
    const asking = await trySettings({
      settings: run.settings,
      candidates,
      play: (scenario, settings) => run.play(scenario, { order: ++order }, { settings }),
    });
    return { ...asking, wasHeldBack: candidates.length < all.length };
  } finally {
    await run.close();
  }
}
