import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type OutputKind, reasonToKeep } from "../support/earlier-output.js";
import { reasonOf, UsageError } from "../support/errors.js";

export const realPlace = (path: string): string =>
  existsSync(path) && statSync(path).isFile() ? realpathSync(path) : resolve(path);

/** Refuses a path that could not be written, or that holds something other than an output of this `kind`. */
export function checkWritable(path: string, flag: string, kind?: OutputKind): void {
  const refuse = (why: string): never => {
    throw new UsageError(`Cannot write ${flag} to ${path}: ${why}.`);
  };
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory() || /(^|[\\/])$/.test(path)) refuse("it is a folder");
    const reason = kind && existing?.isFile() && reasonToKeep(path, kind);
    // Most likely the flag took the next word, a trace or the agent's command, for its file.
    if (reason) refuse(`${reason}. Give ${flag} a file name of its own, or remove that file`);
    if (existing) accessSync(path, constants.W_OK);
    if (existing && !existing.isFile()) return;
    if (!existsSync(dirname(path))) refuse(`the folder ${dirname(path)} does not exist`);
    writeFileSync(draftOf(realPlace(path)), "");
    rmSync(draftOf(realPlace(path)));
  } catch (error) {
    if (error instanceof UsageError) throw error;
    refuse(reasonOf(error));
  }
}

const draftOf = (path: string): string => `${path}.${process.pid}.tmp`;

/** Writes a file whole or not at all. */
export function writeWhole(path: string, text: string): void {
  const place = realPlace(path);
  // A device or a pipe cannot be replaced.
  const draft = existsSync(place) && !statSync(place).isFile() ? place : draftOf(place);
  try {
    writeFileSync(draft, text);
    if (draft !== place) renameSync(draft, place);
  } catch (error) {
    if (draft !== place) rmSync(draft, { force: true });
    throw new UsageError(`Cannot write ${path}: ${reasonOf(error)}.`);
  }
}

/** The same for a file that must be new. */
export function createWhole(path: string, text: string): void {
  try {
    // The empty file keeps the name from another writer, until the whole one takes its place.
    writeFileSync(path, "", { flag: "wx" });
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${reasonOf(error)}.`);
  }
  try {
    writeWhole(path, text);
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  }
}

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
