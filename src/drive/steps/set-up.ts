// The steps that prepare the workspace. If one fails, that is the file's fault and not the agent's.
import { chmodSync, readFileSync, statSync } from "node:fs";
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

/** Returns what went wrong, if anything did. */
export async function setUp(driver: Driver, step: FileStep | RunStep): Promise<string | undefined> {
  try {
    if ("run" in step) await driver.run(filledIn(step.run, driver));
    else write(driver, step);
    return undefined;
  } catch (error) {
    if (error instanceof ScenarioStop) return error.message;
    if ("run" in step || !Object(error).syscall) throw error;
    return `${show(step.file)} could not be written: ${reasonOf(error)}`;
  }
}
