import { accessSync, constants, mkdirSync } from "node:fs";
import { reasonOf, UsageError } from "../support/errors.js";

export function prepareTraceDir(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw new UsageError(`Cannot write traces to ${folder}: ${reasonOf(error)}.`);
  }
}
