import { defineScenario, type Scenario } from "../../src/scripting.js";

/** A conversation in which no rule can say what is right. It is played for a snapshot, which holds the agent's answer still. */
export const extra = (scenario: Scenario): Scenario =>
  defineScenario({ inSnapshot: "extra", needsModel: true, ...scenario });
