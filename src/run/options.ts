import { availableParallelism } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { MODEL_URL } from "../agent/launch.js";
import type { Prompts, Settings } from "../driver/context.js";
import type { Scenario } from "../driver/scenario.js";
import type { Policy } from "../judge/policy.js";
import type { Rule } from "../judge/rule.js";
import type { ProtocolChoice } from "../protocol/versions.js";
import type { ToolOverrides } from "../stubs/model/tools.js";
import { UsageError } from "../support/errors.js";
import { show } from "../support/text.js";
import { type Duration, millisecondsOf } from "../support/time.js";
import type { Expectations } from "../trace/events.js";
import { Redactor } from "../trace/redact.js";
import type { Selection } from "./select.js";

/** The keys mean what they do in the config file. */
export interface CheckOptions extends Selection, Policy {
  command: string[];
  /** The folder that the agent starts in. By default, the current one. */
  folder?: string;
  env?: Record<string, string>;
  home?: Record<string, string>;
  /** The version to offer. By default 1. */
  protocol?: ProtocolChoice;
  timeout?: Duration;
  startupTimeout?: Duration;
  cancelBudget?: Duration;
  repeat?: number;
  jobs?: number;
  isolate?: boolean;
  scriptedModel?: boolean;
  permissions?: "allow" | "reject";
  authMethod?: string;
  mode?: string;
  /** Config options to choose in each new session, by id. */
  set?: Record<string, string | boolean>;
  prompts?: Partial<Prompts>;
  modelTools?: ToolOverrides;
  slashCommands?: string[];
  expect?: Expectations;
  traceDir?: string;
  /** Scenario files, as paths or globs from `folder`. */
  scenarios?: string[];
  /** Run after the built-in ones. */
  extraScenarios?: Scenario[];
  extraRules?: Rule[];
  /** Stops the run. The report then says that it was interrupted. */
  signal?: AbortSignal;
}

const PROMPTS: Prompts = {
  text: "Reply with one short sentence of greeting. Use no tools.",
  long: "Count from 1 to 300 in words, one number a line. Use no tools.",
};
export function jobsOf({ jobs }: CheckOptions): number {
  if (jobs !== undefined && !(Number.isInteger(jobs) && jobs > 0))
    throw new UsageError("jobs must be a whole number above 0.");
  return jobs ?? Math.min(6, availableParallelism() + 1);
}

export function redactorFor({ recipe: { env, command, home } }: Settings): Redactor {
  return new Redactor({ environments: [process.env, env], command, files: Object.values(home ?? {}) });
}

export function settingsOf(options: CheckOptions): Settings {
  const { command, env = {}, home, cancelBudget, scriptedModel = false } = options;
  if (!command[0]) throw new UsageError("No agent to check. Give its command, as in: acp-check -- ./my-agent");
  const texts = [...command, ...Object.entries(env).flat(), ...Object.values(home ?? {})];
  if (!scriptedModel && texts.some((text) => text.includes(MODEL_URL))) {
    throw new UsageError(`${MODEL_URL} is used, but there is no model to point at. Add --scripted-model.`);
  }
  if (options.expect && !scriptedModel)
    throw new UsageError('What "expect" says can only be seen with the scripted model. Add --scripted-model.');
  const escaping = Object.keys(home ?? {}).find(
    (path) => path === "" || isAbsolute(path) || path.split(/[\\/]/).includes(".."),
  );
  if (escaping !== undefined)
    throw new UsageError(`The "home" path ${show(escaping)} must be relative, and stay inside the new HOME.`);
  return {
    recipe: { command, env, home, folder: resolve(options.folder ?? ".") },
    protocolVersion: options.protocol === 2 ? 2 : 1,
    timeoutMs: millisecondsOf("timeout", options.timeout ?? "60s"),
    startupTimeoutMs: millisecondsOf("startup-timeout", options.startupTimeout ?? "30s"),
    cancelBudgetMs: cancelBudget === undefined ? undefined : millisecondsOf("cancel-budget", cancelBudget),
    repeat: options.repeat,
    scriptedModel,
    mayAllow: options.permissions !== "reject",
    authMethod: options.authMethod,
    mode: options.mode,
    set: options.set ?? {},
    prompts: { ...PROMPTS, ...options.prompts },
    modelTools: options.modelTools ?? {},
    expect: options.expect,
    slashCommands: (options.slashCommands ?? []).map((name) => name.replace(/^\//, "")),
  };
}
