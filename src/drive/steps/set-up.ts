// The steps that prepare the workspace. If one fails, that is the file's fault and not the agent's.
import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { reasonOf } from "../../support/errors.js";
import { show } from "../../support/text.js";
import type { Driver } from "../driver.js";
import { ScenarioStop } from "../stops.js";
import { filledIn } from "./placeholders.js";
import type { FileStep, RunStep } from "./types.js";

function write(driver: Driver, { file, text = "", base64, from, unsaved }: FileStep): void {
  if (from !== undefined) {
    // A script stays runnable, and a read-only original gives a copy that the agent can change.
    chmodSync(driver.file(file, readFileSync(from)), (statSync(from).mode & 0o777) | 0o600);
  } else driver.file(file, base64 === undefined ? filledIn(text, driver) : Buffer.from(base64, "base64"));
  if (unsaved !== undefined) driver.unsaved(file, filledIn(unsaved, driver));
}

/** A script is easily taken to be found beside the scenario file. */
function adviceOn({ run, folder }: RunStep, cwd: string): string {
  const beside = run.find((word) => folder && existsSync(resolve(folder, word)) && !existsSync(resolve(cwd, word)));
  if (beside === undefined) return "";
  return `. It runs in the workspace, so for the file beside the scenario, write ${show(`{here}/${beside.replace(/^\.\//, "")}`)}`;
}

/** Returns what went wrong, if anything did. */
export async function setUp(driver: Driver, step: FileStep | RunStep): Promise<string | undefined> {
  try {
    if ("run" in step) await driver.run(filledIn(step.run, driver));
    else write(driver, step);
    return undefined;
  } catch (error) {
    if (error instanceof ScenarioStop && "run" in step) return error.message + adviceOn(step, driver.cwd);
    if ("run" in step || !Object(error).syscall) throw error;
    return `${show(step.file)} could not be written: ${reasonOf(error)}`;
  }
}
