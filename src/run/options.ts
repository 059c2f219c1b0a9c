import { availableParallelism } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { MODEL_URL } from "../agent/launch.js";
import type { CheckOptions as PublicOptions } from "../api/options.js";
import type { Prompts, Settings } from "../driver/context.js";
import type { Scenario } from "../driver/scenario.js";
import type { Policy } from "../judge/policy.js";
import type { Rule } from "../judge/rule.js";
import { UsageError } from "../support/errors.js";
import { show } from "../support/text.js";
import { millisecondsOf } from "../support/time.js";
import { Redactor } from "../trace/redact.js";
import { listedSecrets, withSecrets } from "./secret-references.js";
import type { Selection } from "./select.js";

/** The API's options, with room for the built-in rules and scenarios, which see more than a user's. */
export interface CheckOptions extends Omit<PublicOptions, "extraScenarios" | "extraRules">, Selection, Policy {
  extraScenarios?: Scenario[];
  extraRules?: Rule[];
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

export function redactorFor({ recipe: { env, command, home }, set, secrets }: Settings): Redactor {
  return new Redactor({
    values: secrets,
    environments: [process.env, env, set],
    command,
    files: Object.values(home ?? {}),
  });
}

export function settingsOf(given: CheckOptions): Settings {
  const options = withSecrets(given);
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
    secrets: listedSecrets(given),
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
