import { accessSync, constants, existsSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type OutputKind, reasonToKeep } from "./earlier-output.js";
import { reasonOf, UsageError } from "./errors.js";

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
