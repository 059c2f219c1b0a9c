import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { PROFILES } from "../client/profiles/index.js";
import { clientsIn } from "../client/profiles/names.js";
import type { Prompts, Settings } from "../drive/context.js";
import { UsageError } from "../support/errors.js";
import { millisecondsOf } from "../support/time.js";
import { GREETING } from "../trace/marks.js";
import { Redactor } from "../trace/redaction/redact.js";
import { homeOf, modelSettingsOf } from "./model-choice.js";
import type { CheckOptions } from "./options.js";
import { watchIdleCores } from "./pool/cores.js";
import type { Places } from "./pool/scheduler.js";
import { listedSecrets, withSecrets } from "./secret-references.js";

export const PROMPTS: Prompts = {
  text: GREETING,
  long: "Count from 1 to 300 in words, one number a line. Use no tools.",
};

const MOST_JOBS = 6;

export function jobsOf({ jobs, modelPort }: CheckOptions): number {
  if (jobs !== undefined && !(Number.isInteger(jobs) && jobs > 0))
    throw new UsageError("jobs must be a whole number above 0.");
  if (modelPort !== undefined) return 1;
  return jobs ?? Math.min(MOST_JOBS, availableParallelism() + 1);
}

/** A user's `jobs` stands. Nor does an idle core say that an agent's own model can take more requests. */
export function placesOf(options: CheckOptions): Places {
  const least = jobsOf(options);
  const isFixed = (options.jobs ?? options.modelPort) !== undefined || options.scriptedModel === false;
  return { least, most: MOST_JOBS, idleCores: isFixed || least === MOST_JOBS ? undefined : watchIdleCores() };
}

export function redactorFor({
  recipe: { env, command, home = {}, copies = [] },
  set,
  secrets,
  flags,
  services,
}: Settings): Redactor {
  return new Redactor({
    values: secrets,
    environments: [process.env, env, set, ...services.map((service) => service.env ?? {})],
    command: [...command, ...flags.flat(), ...services.flatMap((service) => service.command)],
    files: [...Object.values(home), ...copies.map(({ bytes }) => bytes.toString())],
  });
}

export function settingsOf(given: CheckOptions): Settings {
  const options = withSecrets(given);
  const { command, env = {}, cancelBudget } = options;
  if (!command[0]) throw new UsageError("No agent to check. Give its command, as in: acp-check -- ./my-agent");
  return {
    recipe: { command, env, ...homeOf(options), folder: resolve(options.folder ?? ".") },
    client: PROFILES[clientsIn(options.client)[0] ?? "desktop"],
    secrets: listedSecrets(given),
    protocolVersion: options.protocol === 2 ? 2 : 1,
    timeoutMs: millisecondsOf("timeout", options.timeout ?? "60s"),
    startupTimeoutMs: millisecondsOf("startup-timeout", options.startupTimeout ?? "30s"),
    cancelBudgetMs: cancelBudget === undefined ? undefined : millisecondsOf("cancel-budget", cancelBudget),
    repeat: options.repeat,
    ...modelSettingsOf(options),
    mayAllow: options.permissions !== "reject",
    authMethod: options.authMethod,
    mode: options.mode,
    set: options.set ?? {},
    prompts: { ...PROMPTS, ...options.prompts },
    modelTools: options.modelTools ?? {},
    expect: options.expect,
    flags: options.flags ?? [],
    services: options.services ?? [],
    slashCommands: (options.slashCommands ?? []).map((name) => name.replace(/^\//, "")),
  };
}
