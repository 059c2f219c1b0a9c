import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { platformKey } from "../../client/registry/places.js";
import type { Scenario } from "../../drive/scenario.js";
import { Workspace } from "../../machine/workspace.js";
import { runScenarios } from "../../run/run-scenarios.js";
import { scenariosFor } from "../../run/select.js";
import { UsageError } from "../../support/errors.js";
import { builtFile } from "../../support/package.js";
import { didYouMean, show } from "../../support/text.js";
import { type Choices, inConfigWords } from "../config.js";
import { exitCodeOf, stopOnSignals } from "../exit.js";
import { invocation } from "../invocation.js";
import { launchWords } from "../launch.js";
import { scenarioFilesOf } from "../modules.js";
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
  if (!flags.ui) checkCombination(flags);
  const script = builtFile("sample-agent.js");
  const sound = [process.execPath, script, "--model"];
  if (fault === undefined) return checkAgent({ command: sound, home: {}, ...flags }, suites);

  const { FAULTS, REGISTRY_FAULTS } = (await import(pathToFileURL(builtFile("faults.js")).href)) as NamedFaults;
  const inAgent = FAULTS.get(fault);
  if (inAgent) {
    const command = [process.execPath, builtFile("faulty-agent.js"), fault, "--model"];
    if (flags.ui) return checkAgent({ command, ...flags }, suites, ["--fault", fault]);
    const choices = {
      command,
      ...inAgent.shownBy,
      ...(choosesScenarios(flags) && { only: undefined, explore: undefined }),
      ...flags,
    };
    const { snapshot } = inAgent.shownBy;
    if (snapshot === undefined || flags.snapshot !== undefined) return checkAgent(choices, suites, ["--fault", fault]);
    return inScratch(async (folder) => {
      const against = { ...choices, snapshot: join(folder, snapshot) };
      const signal = stopOnSignals();
      await takeSnapshot({ ...against, command: sound, signal }, suites);
      return signal.aborted
        ? signal.reason
        : checkAgent(against, suites, ["--fault", fault], { ...choices, snapshot: undefined });
    });
  }
  const inRegistry = REGISTRY_FAULTS.get(fault);
  if (inRegistry && flags.ui) throw new UsageError(`${fault} is a fault of the registry, so --ui does not go with it.`);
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

/** Of the scenarios that the faulty agent is about to play, and with none of its reports. */
async function takeSnapshot(choices: Choices & { command: string[] }, suites: readonly Scenario[]): Promise<void> {
  const options = {
    ...choices,
    scriptedModel: true,
    updateSnapshot: true,
    baseline: undefined,
    traceDir: undefined,
    bail: false,
  };
  await runScenarios(scenariosFor([...suites, ...(await scenarioFilesOf(choices))], options), options);
}

/** `typed` is what the command that accepts a change repeats. */
async function checkAgent(
  choices: Choices,
  suites: readonly Scenario[],
  rerunFlags: string[] = [],
  typed = choices,
): Promise<number> {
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
  const run = {
    choices: { scriptedModel: true, ...withSnapshot(inConfigWords(choices), typed, rerun) },
    suites,
    rerun,
    signal,
    isDemo: true,
  };
  return choices.ui ? (await import("./ui.js")).uiCommand(run, choices) : exitCodeOf(await runChosen(run), signal);
}

async function inScratch(work: (folder: string) => Promise<number>): Promise<number> {
  const workspace = new Workspace(undefined);
  try {
    return await work(workspace.scratch);
  } finally {
    workspace.remove();
  }
}

const checkRegistryText = (text: string, choices: Choices): Promise<number> =>
  inScratch((folder) => {
    const path = join(folder, "registry.json");
    writeFileSync(path, text);
    return checkRegistry(path, choices);
  });
