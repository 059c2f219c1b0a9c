// The SDK's types need this library, whatever target a user compiles for.
/// <reference lib="esnext.disposable" preserve="true" />
export type { Finding, Report } from "./judge/results.js";
export { defineRule, type Rule } from "./judge/rule.js";
export { check, converse, lint } from "./run/api.js";
export type { CheckOptions } from "./run/options.js";
export {
  type Connection,
  type Driver,
  defineScenario,
  type Job,
  type ModelStep,
  type PromptOptions,
  type Reply,
  type RunningTurn,
  type Scenario,
  type Session,
  type TurnResult,
} from "./scripting.js";
export { UsageError } from "./support/errors.js";
