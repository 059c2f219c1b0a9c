import { PROFILES } from "../../client/profiles/index.js";
import type { ClientProfile } from "../../client/profiles/profile.js";
import type { Scenario } from "../../drive/scenario.js";
import { USUAL_RANKS } from "../../judge/engine/severity.js";
import { columns } from "../../report/terminal-tables.js";
import { ALL_RULES } from "../../rules/index.js";
import { UsageError } from "../../support/errors.js";
import { requireOwn } from "../../support/package.js";
import { nearest, show } from "../../support/text.js";
import { isForSnapshot } from "../../trace/events.js";
import { type Choices, withConfig } from "../config.js";
import { loadModules, scenarioFilesOf } from "../modules.js";
import { screenOn } from "../screen.js";

/** Two exchanges from a rule's tests, a line an event. */
type Example = Record<"wrong" | "right", string[]>;

const extensionsOf = async (flags: Choices): ReturnType<typeof loadModules> =>
  loadModules((await withConfig(flags)).modules);

function clientTag({ isFor }: { isFor?(client: ClientProfile): boolean }): string {
  const clients = Object.values(PROFILES).filter((client) => isFor?.(client));
  return isFor ? ` (${clients.map(({ name }) => name).join(", ")})` : "";
}

const versionTag = ({ protocolVersion }: { protocolVersion?: number }): string =>
  protocolVersion ? ` (v${protocolVersion})` : "";

function printTable(rows: string[][]): number {
  screenOn("stdout").print(columns(rows));
  return 0;
}

export async function rulesCommand(flags: Choices): Promise<number> {
  const rules = [...ALL_RULES, ...(await extensionsOf(flags)).extraRules];
  return printTable(rules.map((rule) => [rule.id, rule.severity, (rule.summary ?? "") + versionTag(rule)]));
}

export async function scenariosCommand(flags: Choices, suites: readonly Scenario[]): Promise<number> {
  const choices = await withConfig(flags);
  const scenarios = [
    ...suites,
    ...(await scenarioFilesOf(choices)),
    ...(await loadModules(choices.modules)).extraScenarios,
  ];
  const tags = ({ optIn, needsModel, inSnapshot }: Scenario): string =>
    (optIn ? " (opt-in)" : isForSnapshot(inSnapshot) ? " (with a snapshot)" : "") +
    (needsModel ? " (scripted model)" : "");
  return printTable(
    scenarios.map((scenario) => [
      scenario.id,
      (scenario.summary ?? "") + tags(scenario) + versionTag(scenario) + clientTag(scenario),
    ]),
  );
}

export async function explainCommand(id: string, flags: Choices): Promise<number> {
  const rules = [...ALL_RULES, ...(await extensionsOf(flags)).extraRules];
  const rule = rules.find((candidate) => candidate.id === id);
  if (!rule)
    throw new UsageError(
      `There is no rule ${show(id)}. The nearest is ${nearest(
        id,
        rules.map((known) => known.id),
        false,
      )}.`,
    );
  const rows = {
    Rule: rule.id,
    Holds: rule.summary,
    Protocol: rule.protocolVersion && `v${rule.protocolVersion} only`,
    Severity: rule.inV2?.severity ? `${rule.severity}; in v2, ${rule.inV2.severity}` : rule.severity,
    Harm: rule.harm,
    Rank: rule.rank ?? USUAL_RANKS[rule.severity],
    Fix: rule.fix,
    "Fix in v2": rule.inV2?.fix,
    Source: rule.source,
    Needs: "needsModel" in rule && rule.needsModel ? "the scripted model" : undefined,
    Covers: rule.covers?.map((requirement) => `ACP-${requirement}`).join(", "),
  };
  const { wrong = [], right = [] } = (requireOwn("#dist/examples.json") as Record<string, Example>)[id] ?? {};
  const lines = Object.entries({ ...rows, Wrong: wrong, Right: right });
  return printTable(
    lines.flatMap(([name, texts]) => [texts || []].flat().map((text, index) => [index === 0 ? name : "", text])),
  );
}
