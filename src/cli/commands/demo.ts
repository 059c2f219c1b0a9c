import { pathToFileURL } from "node:url";
import type { Scenario } from "../../driver/scenario.js";
import { UsageError } from "../../support/errors.js";
import { builtFile } from "../../support/package.js";
import { didYouMean, show } from "../../support/text.js";
import type { Choices } from "../config.js";
import { exitCodeOf, stopOnSignals } from "../exit.js";
import { checkOnce } from "./check.js";

/** Checks the sample agent. A config in the current folder is about another agent, so it is not read. */
export async function demoCommand(
  { fault, ...flags }: Choices & { fault?: string },
  suites: readonly Scenario[],
): Promise<number> {
  const sample = { command: [process.execPath, builtFile("sample-agent.js"), "--model"], scriptedModel: true };
  const choices = { ...sample, ...(fault === undefined ? {} : await choicesFor(fault)), ...flags };
  const rerun = (scenario: string): string[] => [
    "acp-check",
    "demo",
    ...(fault ? ["--fault", fault] : []),
    "--only",
    scenario,
  ];
  const signal = stopOnSignals();
  return exitCodeOf(await checkOnce({ choices, suites, rerun, signal }), signal);
}

async function choicesFor(name: string): Promise<Choices> {
  const { FAULTS } = (await import(pathToFileURL(builtFile("faults.js")).href)) as {
    FAULTS: Map<string, { shownBy: Choices }>;
  };
  const fault = FAULTS.get(name);
  if (!fault)
    throw new UsageError(
      `There is no fault ${show(name)}.${didYouMean(name, FAULTS.keys())} The faults are: ${[...FAULTS.keys()].join(", ")}.`,
    );
  return { command: [process.execPath, builtFile("faulty-agent.js"), name, "--model"], ...fault.shownBy };
}
