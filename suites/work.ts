// Harmless work that an agent may ask permission for, with whichever tool it has.

import { join } from "node:path";
import type { Driver, Job, ModelStep, PromptOptions, ToolKind } from "../src/scripting.js";
import { answer, askToRun, marked } from "./turns.js";

export interface Work {
  /** The last one does it. */
  steps: ModelStep[];
  /** What shows whether it was done. */
  proof: Job | string;
}

export const WRITE = "Put a greeting in the file.";

/** Any one of these will do. */
export const WORK_TOOLS: ToolKind[] = ["shell", "write", "edit"];

export const canWork = (driver: Driver): boolean => WORK_TOOLS.some((kind) => driver.hasTool(kind));

/** A command is the first choice, and all that an agent's own model is asked for. */
export const worksOnFiles = (driver: Driver): boolean => !driver.hasTool("shell") && canWork(driver);

/** Many agents change only a file that their model has read. */
export const reading = (driver: Driver, read: string): ModelStep[] => (driver.hasTool("read") ? [{ read }] : []);

export function newWork(driver: Driver): Work {
  if (!worksOnFiles(driver)) {
    const job = driver.job();
    return { steps: [{ shell: job.command }], proof: job };
  }
  const name = `${driver.mark()}.txt`;
  if (driver.hasTool("write")) {
    const path = join(driver.cwd, name);
    return { steps: [{ write: { path, content: "hello\n" } }], proof: path };
  }
  const path = driver.file(name, "hello\n");
  return { steps: [...reading(driver, path), { edit: { path, oldText: "hello", newText: "goodbye" } }], proof: path };
}

/** A prompt, and a script to match, that ask for work to be done. */
export function askForWork(
  driver: Driver,
  options: PromptOptions,
  { steps, proof }: Work = newWork(driver),
): [string, PromptOptions] {
  if (typeof proof !== "string") return askToRun(driver, proof, options);
  return [marked(driver, WRITE), { model: [...steps, answer(driver)], watch: [proof], ...options }];
}

/** Tools that only look at what is on this machine. Any other may reach the network, or change something. */
const LOOKUP =
  /^(grep|glob|ls|list_?(dir|directory|files)|find_?files?|(file|grep|session|history)_?search|search_?(files?|file_content|sessions?|history))$/i;

/** The first few of those. It ends the scenario if there is none. */
export function lookupTools(driver: Driver): string[] {
  const names = driver.toolNames.filter((name) => LOOKUP.test(name));
  if (names.length === 0)
    driver.notApplicable("the agent offers its model no tool that is known to only look things up");
  return names.slice(0, 4);
}
