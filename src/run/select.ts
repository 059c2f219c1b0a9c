import { createRequire } from "node:module";
import type picomatch from "picomatch";
import { titlesOf } from "../client/profiles/index.js";
import { clientsIn } from "../client/profiles/names.js";
import type { Scenario } from "../drive/scenario.js";
import { versionsIn } from "../protocol/versions.js";
import { ALL_RULES } from "../rules/index.js";
import { UsageError } from "../support/errors.js";
import { didYouMean, listed, show } from "../support/text.js";
import { isForSnapshot } from "../trace/events.js";
import { hasNewHome } from "./model-choice.js";
import type { CheckOptions } from "./options.js";
import { checkIds, guardScenario } from "./own-code.js";
import { clientsOf } from "./plan.js";

type Selection = Pick<
  CheckOptions,
  | "only"
  | "skip"
  | "include"
  | "extraScenarios"
  | "home"
  | "copyHome"
  | "scriptedModel"
  | "protocol"
  | "client"
  | "snapshot"
  | "updateSnapshot"
>;

/** `cancel` stands for `cancel/*`. A pattern that matches nothing is a mistake. */
function matching(patterns: string[], scenarios: readonly Scenario[], flag: string): Set<Scenario> {
  const found = patterns.flatMap((pattern) => {
    // Loaded on demand: most runs select nothing, and start-up time counts.
    const matcher = createRequire(import.meta.url)("picomatch") as typeof picomatch;
    const matches = pattern === "" ? [] : scenarios.filter(({ id }) => matcher.isMatch(id, [pattern, `${pattern}/*`]));
    if (matches.length > 0) return matches;
    if (ALL_RULES.some(({ id }) => id === pattern))
      throw new UsageError(
        `${flag} takes scenarios, and ${pattern} is a rule. Every rule judges every scenario. A finding's Rerun line names a scenario that shows it, and "rules" in the config turns a rule off.`,
      );
    const names = scenarios.flatMap(({ id }) => [id, id.split("/")[0] ?? id]);
    throw new UsageError(
      `${flag} ${show(pattern)} matches no scenario.${pattern.includes(",") ? ` For several, repeat ${flag}.` : didYouMean(pattern, names)} \`acp-check scenarios\` lists them.`,
    );
  });
  return new Set(found);
}

function select(
  scenarios: readonly Scenario[],
  { only = [], skip = [], include = [], protocol, client, ...rest }: Selection,
): Scenario[] {
  const named = matching(only, scenarios, "--only");
  const skipped = matching(skip, scenarios, "--skip");
  const included = matching(include, scenarios, "--include");
  const isOptIn = ({ optIn, needsOwnHome, inSnapshot }: Scenario): boolean =>
    optIn === true ||
    (needsOwnHome === true && !hasNewHome(rest)) ||
    (isForSnapshot(inSnapshot) && !rest.snapshot && !rest.updateSnapshot);
  const isWanted = (scenario: Scenario): boolean =>
    included.has(scenario) ||
    (isOptIn(scenario) ? only.includes(scenario.id) : only.length === 0 || named.has(scenario));
  const selected = scenarios.filter((scenario) => isWanted(scenario) && !skipped.has(scenario));
  const isInVersion = ({ protocolVersion }: Scenario): boolean =>
    !protocolVersion || versionsIn(protocol).includes(protocolVersion);
  const isInRun = (scenario: Scenario): boolean =>
    isInVersion(scenario) &&
    (scenario.client !== undefined || clientsOf(scenario).some((name) => clientsIn(client).includes(name)));
  const isAskedFor = ({ id }: Scenario): boolean =>
    only.includes(id) || include.includes(id) || !selected.some(isInRun);
  const misplaced = selected.find((scenario) => !isInRun(scenario) && isAskedFor(scenario));
  if (misplaced) {
    const { id, protocolVersion } = misplaced;
    const clients = clientsOf(misplaced);
    throw new UsageError(
      isInVersion(misplaced)
        ? `The scenario ${id} belongs to ${listed(titlesOf(clients))}. Add --client ${clients[0]}.`
        : `The scenario ${id} belongs to protocol v${protocolVersion}. Add --protocol ${protocolVersion}.`,
    );
  }
  if (selected.length === 0) {
    throw new UsageError("No scenario is left to run. An opt-in scenario must be named in full, or with --include.");
  }
  return selected.filter(isInRun);
}

/** The built-in scenarios and the user's own, as far as they are selected. */
export function scenariosFor(builtIn: readonly Scenario[], options: Selection): Scenario[] {
  const all = [...builtIn, ...(options.extraScenarios ?? []).map(guardScenario)];
  checkIds(
    "scenario",
    all.map(({ id }) => id),
  );
  return select(all, options);
}

/** The ids of all the scenarios that there are. A run that names some may not have been given the files of the rest. */
export const existingIn = (
  builtIn: readonly Scenario[],
  { only, extraScenarios = [] }: Selection,
): string[] | undefined => (only?.length ? undefined : [...builtIn, ...extraScenarios].map(({ id }) => id));
