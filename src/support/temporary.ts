import { randomBytes, randomUUID } from "node:crypto";
import { closeSync, openSync, rmSync, writeFile } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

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
