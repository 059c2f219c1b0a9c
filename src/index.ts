// The SDK's types need this library, whatever target a user compiles for.
/// <reference lib="esnext.disposable" preserve="true" />
export type { Reply } from "./desktop/peer.js";
export type { Connection } from "./driver/connection.js";
export type { Driver } from "./driver/driver.js";
export type { Job } from "./driver/effects.js";
export { defineScenario, type Scenario } from "./driver/scenario.js";
export type { Session } from "./driver/session.js";
export type { PromptOptions, RunningTurn } from "./driver/turn.js";
export type { TurnResult } from "./driver/turn-log.js";
export type { Finding, Report } from "./judge/results.js";
export { defineRule, type Rule } from "./judge/rule.js";
export { check, converse, lint } from "./run/api.js";
export type { CheckOptions } from "./run/options.js";
export type { ModelStep } from "./stubs/model/script.js";
export { UsageError } from "./support/errors.js";
