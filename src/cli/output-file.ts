import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { reasonOf, UsageError } from "../support/errors.js";
import { checkWritable, writeWhole } from "../support/whole-file.js";

/** A reader that has gone, as `head` does, took all that it wanted. Any other failure loses the report. */
export async function writeToStdout(text: string): Promise<void> {
  const error = await new Promise<NodeJS.ErrnoException | null | undefined>((done) => process.stdout.write(text, done));
  if (error && error.code !== "EPIPE") throw new UsageError(`Cannot write the report to stdout: ${reasonOf(error)}.`);
}

const SAVE_FLAG = "--save-scenarios";

export function prepareScenarioFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new UsageError(`Cannot write ${SAVE_FLAG} to ${folder}: ${reasonOf(error)}.`);
  }
  checkWritable(join(folder, "scenario.yaml"), SAVE_FLAG);
}

/** A file that is there may have been edited, so one that differs is kept, and the new one gets a number. */
export function saveScenario(folder: string, id: string, text: string): { file: string; id: string; text: string } {
  for (let number = 1; ; number++) {
    const numbered = number === 1 ? id : `${id}-${number}`;
    const saved = {
      file: join(folder, `${numbered.split("/")[1]}.yaml`),
      id: numbered,
      text: text.replace(`id: ${id}\n`, `id: ${numbered}\n`),
    };
    if (existsSync(saved.file) && readFileSync(saved.file, "utf8") !== saved.text) continue;
    writeWhole(saved.file, saved.text);
    return saved;
  }
}
