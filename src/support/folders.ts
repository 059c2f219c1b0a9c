import { chmodSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";

/** A folder and all those that it lies in. */
export const foldersUpFrom = (folder: string): string[] =>
  folder === dirname(folder) ? [folder] : [folder, ...foldersUpFrom(dirname(folder))];

function makeWritable(folder: string): void {
  chmodSync(folder, 0o700);
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) makeWritable(join(folder, entry.name));
}

/** Removes a folder, read-only parts and all. What cannot be removed is left, since nothing more can be done. */
export function removeFolder(folder: string): void {
  for (const prepare of [undefined, makeWritable]) {
    try {
      prepare?.(folder);
      rmSync(folder, { recursive: true, force: true, maxRetries: prepare ? 5 : 0 });
      return;
    } catch {
      // Try the next way.
    }
  }
}
