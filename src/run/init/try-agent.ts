// Finds out, a step at a time, what an agent needs before it can be checked.

import type { AgentProfile } from "../../driver/context.js";
import type { Scenario } from "../../driver/scenario.js";
import { obstacleOf } from "../../judge/doubts.js";
import type { Obstacle } from "../../judge/obstacle.js";
import type { Report } from "../../judge/results.js";
import { keyMethodIn } from "../../protocol/accessors.js";
import type { Dummies } from "../../stubs/model/dummies.js";
import { hasNewHome } from "../model-choice.js";
import type { CheckOptions } from "../options.js";
import { Run } from "../run.js";

export interface FirstTurn {
  /** Those with which the agent got furthest. */
  options: CheckOptions;
  profile: AgentProfile;
  dummies: Dummies;
  agent: Report["agent"];
  obstacle?: Obstacle;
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
    const result = await run.play(FIRST_TURN, 0);
    const { profile, dummies, redactor } = run;
    const { findings, notices } = run.report([result]);
    const tried = { options, profile, dummies, agent: result.agent };
    if ((result.usedModel || profile.hasNoModel) && result.reached === "turn") return tried;
    if (result.speaksOnly === 2 && options.protocol === undefined) return attempt({ ...options, protocol: 2 });
    const error = findings.find(({ severity }) => severity === "error");
    const known = obstacleOf([result]);
    // Where the agent is at fault, the finding knows best what to change.
    const isFault = error && (!known || (known.isFinding && known.step === "model"));
    const step = known?.step ?? (profile.session ? "model" : profile.initializeResult ? "session" : "protocol");
    const [saw, next] = isFault ? [error.message, error.fix] : [known?.saw ?? notices.join(" "), known?.next ?? ""];
    return {
      ...tried,
      obstacle: {
        ...known,
        step,
        saw: redactor.text(saw),
        next: redactor.text([next, known?.aboutHome ?? [], known ? result.remarks.said : []].flat().join(" ")),
      },
    };
  } finally {
    await run.close();
  }
}

/** Has one turn with the agent. */
export async function tryFirstTurn(given: CheckOptions): Promise<FirstTurn> {
  const first = await attempt(given);
  const { obstacle, options, profile } = first;
  const authMethod = keyMethodIn(profile.initializeResult);
  // A login may be stored, so it is tried only in a HOME of ours.
  const mayLogIn = authMethod && hasNewHome(options) && !options.authMethod && !given.signal?.aborted;
  return obstacle?.step === "login" && mayLogIn ? attempt({ ...options, authMethod }) : first;
}
