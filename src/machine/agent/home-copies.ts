// The files of the user's HOME that they want in each new one. They are read once, and never written.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { reasonOf, UsageError } from "../../support/errors.js";
import { LIMITS, showBytes } from "../../support/limits.js";
import { show } from "../../support/text.js";
import { usersPlace } from "./toolchains.js";

export interface HomeCopy {
  /** Under HOME. */
  path: string;
  bytes: Buffer;
  mode: number;
}

/** A path may be written from HOME, with `~`, or in full, as a shell gives it. */
function underHome(given: string): string {
  const path = relative(homedir(), resolve(homedir(), given.replace(/^~(?=$|[\\/])/, ".")));
  if (path === "" || path.split(sep)[0] === ".." || isAbsolute(path))
    throw new UsageError(
      `--copy-home takes a file or folder inside your HOME, which ${show(given, 300)} is not. For all of it, use --own-home.`,
    );
  return path.replaceAll(sep, "/");
}

export function readHomeCopies(given: string[]): HomeCopy[] {
  const copies: HomeCopy[] = [];
  let [entries, size] = [0, 0];
  // Links are followed, so that the agent cannot write through one.
  const add = (path: string, source: string, isNamed: boolean): void => {
    const found = statSync(source, { throwIfNoEntry: isNamed });
    size += found?.isFile() ? found.size : 0;
    if (++entries > LIMITS.copiedEntries || size > LIMITS.copiedBytes)
      throw new Error(
        `it is past the limit of ${LIMITS.copiedEntries} files or ${showBytes(LIMITS.copiedBytes)}. Name only the settings in it`,
      );
    if (found?.isFile()) copies.push({ path, bytes: readFileSync(source), mode: found.mode });
    for (const name of found?.isDirectory() ? readdirSync(source) : [])
      add(`${path}/${name}`, join(source, name), false);
  };
  for (const path of given.map(underHome)) {
    const source = usersPlace(path, homedir(), process.env);
    try {
      add(path, source, true);
    } catch (error) {
      throw new UsageError(`Cannot copy ${source} into the new HOME: ${reasonOf(error)}.`);
    }
  }
  return copies;
}
