// What a scenario is written against. The built-in suites import nothing else of ours.
export type { Reply } from "./desktop/peer.js";
export type { Connection, Session } from "./driver/connection.js";
export type { Driver } from "./driver/driver.js";
export type { Job } from "./driver/job.js";
export { defineScenario, type Scenario } from "./driver/scenario.js";
export type { RunningTurn } from "./driver/turn.js";
export type { TurnResult } from "./driver/turn-log.js";
export type { PromptOptions } from "./driver/turn-options.js";
export type { Probe } from "./protocol/probes.js";
export { soundsReadOnly } from "./protocol/v1/accessors.js";
export type { ModelStep } from "./stubs/model/step.js";
