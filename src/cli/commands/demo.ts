import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { platformKey } from "../../client/registry/places.js";
import type { Scenario } from "../../drive/scenario.js";
import { Workspace } from "../../machine/workspace.js";
import { UsageError } from "../../support/errors.js";
import { builtFile } from "../../support/package.js";
import { didYouMean, show } from "../../support/text.js";
import type { Choices } from "../config.js";
import { exitCodeOf, stopOnSignals } from "../exit.js";
import { invocation } from "../invocation.js";
import { launchWords } from "../launch.js";
import { withSnapshot } from "../snapshot-choice.js";
import { checkCombination, runChosen } from "./check.js";
import { checkRegistry } from "./registry.js";

interface NamedFaults {
  FAULTS: Map<string, { shownBy: Choices }>;
  REGISTRY_FAULTS: Map<string, { text(machine: { platform: string; cmd: string; args: string[] }): string }>;
}

const choosesScenarios = ({ only, scenario, replay }: Choices): boolean => (only ?? scenario ?? replay) !== undefined;

/** Checks the sample agent. A config in the current folder is about another agent, so it is not read. */
export async function demoCommand(
  { fault, ...flags }: Choices & { fault?: string },
  suites: readonly Scenario[],
): Promise<number> {
  checkCombination(flags);
  const script = builtFile("sample-agent.js");
  if (fault === undefined)
    return checkAgent({ command: [process.execPath, script, "--model"], home: {}, ...flags }, suites);

  const { FAULTS, REGISTRY_FAULTS } = (await import(pathToFileURL(builtFile("faults.js")).href)) as NamedFaults;
  const inAgent = FAULTS.get(fault);
  if (inAgent) {
    const command = [process.execPath, builtFile("faulty-agent.js"), fault, "--model"];
    return checkAgent(
      {
        command,
        ...inAgent.shownBy,
        ...(choosesScenarios(flags) && { only: undefined, explore: undefined }),
        ...flags,
      },
      suites,
      ["--fault", fault],
    );
  }
  const inRegistry = REGISTRY_FAULTS.get(fault);
  if (inRegistry)
    return checkRegistryText(
      inRegistry.text({ platform: platformKey(), cmd: process.execPath, args: [script] }),
      flags,
    );
  const names = [...FAULTS.keys(), ...REGISTRY_FAULTS.keys()];
  throw new UsageError(
    `There is no fault ${show(fault)}.${didYouMean(fault, names)} The faults are: ${names.join(", ")}.`,
  );
}

async function checkAgent(choices: Choices, suites: readonly Scenario[], rerunFlags: string[] = []): Promise<number> {
  const { cancelBudget, repeat } = choices;
  const self = invocation();
  const rerun = (choice: string[]): string[] => [
    ...self,
    "demo",
    ...rerunFlags,
    ...choice,
    ...launchWords({ cancelBudget, repeat }),
  ];
  const signal = stopOnSignals();
  return exitCodeOf(
    await runChosen({
      choices: { scriptedModel: true, ...withSnapshot(choices, choices, rerun) },
      suites,
      rerun,
      signal,
      isDemo: true,
    }),
    signal,
  );
}

async function checkRegistryText(text: string, choices: Choices): Promise<number> {
  const workspace = new Workspace(undefined);
  try {
    const path = join(workspace.scratch, "registry.json");
    writeFileSync(path, text);
    return await checkRegistry(path, choices);
  } finally {
    workspace.remove();
  }
}
