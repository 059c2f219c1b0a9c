// What a scenario is written against. The built-in suites import nothing else of ours.
export type { Reply } from "./desktop/peer.js";
export type { Connection, Session } from "./driver/connection.js";
export type { Driver } from "./driver/driver.js";
export type { Job } from "./driver/job.js";
export { defineScenario, type Scenario } from "./driver/scenario.js";
export type { RunningTurn } from "./driver/turn.js";
export type { TurnResult } from "./driver/turn-log.js";
export type { Boundary } from "./driver/turn-moments.js";
export type { PromptOptions } from "./driver/turn-options.js";
export { choosesModel, soundsReadOnly } from "./protocol/accessors.js";
export { HARMLESS_COMMANDS } from "./protocol/methods.js";
export type { Probe } from "./protocol/probes.js";
export { builtInScenario } from "./steps/built-in.js";
export { CHUNK_WAIT_MS, type PlayedTurn } from "./steps/play-turn.js";
export { HURRIED, queueTimeOf, StepRunner } from "./steps/runner.js";
export { pointName } from "./steps/step-facts.js";
export type { CancelPoint, PromptStep, ScriptedReply } from "./steps/types.js";
export type { ModelStep } from "./stubs/model/step.js";
