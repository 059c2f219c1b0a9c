import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { reasonOf, UsageError } from "../support/errors.js";
import { checkWritable, writeWhole } from "./output-file.js";

const FLAG = "--save-scenarios";

export function prepareScenarioFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw new UsageError(`Cannot write ${FLAG} to ${folder}: ${reasonOf(error)}.`);
  }
  checkWritable(join(folder, "scenario.yaml"), FLAG);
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
