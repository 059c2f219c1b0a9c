import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { reasonOf, UsageError } from "../support/errors.js";

export const realPlace = (path: string): string =>
  existsSync(path) && statSync(path).isFile() ? realpathSync(path) : resolve(path);

/** Refuses, before any work is done, a path that could not or should not be written. */
export function checkWritable(path: string, flag: string): void {
  const refuse = (why: string): never => {
    throw new UsageError(`Cannot write ${flag} to ${path}: ${why}.`);
  };
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory() || /(^|[\\/])$/.test(path)) refuse("it is a folder");
    // Most likely the flag took the agent's command for its file.
    if (existing?.isFile() && existing.mode & 0o111 && !mayBeOurs(path))
      refuse(`it is an executable file. ${flag} needs a file name of its own, before the agent's command`);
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

/** Some file systems give every file an execute bit. Reports and baselines are JSON, XML or HTML. */
function mayBeOurs(path: string): boolean {
  const start = Buffer.alloc(64);
  const descriptor = openSync(path, "r");
  const length = readSync(descriptor, start);
  closeSync(descriptor);
  return /^\s*($|[{[]|\/[/*]|<(?!\?php))/.test(start.toString("utf8", 0, length));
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
