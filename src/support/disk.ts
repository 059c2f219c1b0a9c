import { randomBytes, randomUUID } from "node:crypto";
import {
  chmodSync,
  closeSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFile,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { LIMITS } from "./limits.js";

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

/** Nothing for what is no file, or is past the limit. */
export function fileText(path: string): string | undefined {
  const stats = existsSync(path) ? statSync(path) : undefined;
  return stats?.isFile() && stats.size <= LIMITS.servedFileBytes ? readFileSync(path, "utf8") : undefined;
}

/** More than a scenario asks an agent to write. Random, since a disk may compress. */
let ballast: Buffer | undefined;
const BALLAST_BYTES = 1024 * 1024;

/** An open temporary file. However the harness ends, nothing is left to clear up. */
export function namelessFile(): number {
  const path = join(tmpdir(), `acp-check-${randomUUID()}`);
  const descriptor = openSync(path, "wx+", 0o600);
  rmSync(path);
  return descriptor;
}

/** The error that a write to the temporary folder gets, if it is full. Only a write shows a quota. */
export async function lackOfRoom(): Promise<Error | undefined> {
  let descriptor: number | undefined;
  try {
    descriptor = namelessFile();
    ballast ??= randomBytes(BALLAST_BYTES);
    await promisify(writeFile)(descriptor, ballast);
    return undefined;
  } catch (error) {
    return ["ENOSPC", "EDQUOT"].includes(Object(error).code) ? (error as Error) : undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
