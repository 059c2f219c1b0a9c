// What an agent has left in a folder that we made for it.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { LIMITS } from "../../support/limits.js";

/** @internal */
export interface StoredFile {
  /** From that folder. */
  path: string;
  mode: number;
  /** Absent where the folder is not of the agent's making. */
  folderMode?: number;
}

const MOST_ENTRIES = 5000;

const modeOf = (path: string): number => statSync(path).mode & 0o777;

/** `given` are the paths that the agent was started with. No link is followed, since those lead to the user's own files. */
export function filesHolding(text: string, root: string, given: string[]): StoredFile[] {
  const found: StoredFile[] = [];
  const folders = [""];
  let entriesLeft = MOST_ENTRIES;
  for (const folder of folders) {
    const isOurs = folder === "" || given.some((path) => `${path}/`.startsWith(`${folder}/`));
    for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
      if (entriesLeft-- <= 0) return found;
      const path = posix.join(folder, entry.name);
      const file = join(root, path);
      if (entry.isDirectory()) folders.push(path);
      const isOwn = entry.isFile() && !given.includes(path);
      if (isOwn && statSync(file).size <= LIMITS.servedFileBytes && readFileSync(file).includes(text))
        found.push({ path, mode: modeOf(file), folderMode: isOurs ? undefined : modeOf(join(root, folder)) });
    }
  }
  return found;
}
