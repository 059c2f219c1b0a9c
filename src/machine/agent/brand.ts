// Starts an agent so that its descendants can be told from all other processes.

import { randomInt } from "node:crypto";
import { accessSync, closeSync, constants, openSync, readSync } from "node:fs";
import { resolve } from "node:path";
import { SYSTEM } from "../system/index.js";
import type { Launch } from "./launch.js";

const LEAST_BRAND = 2 ** 52;
const FIRST_LINE_BYTES = 256;

/** Throws unless the file may be run, and so may the interpreter that it names. */
function checkRunnable(file: string, folder: string): void {
  accessSync(file, constants.X_OK);
  const [descriptor, start] = [openSync(file, "r"), Buffer.alloc(FIRST_LINE_BYTES)];
  try {
    readSync(descriptor, start);
  } finally {
    closeSync(descriptor);
  }
  const interpreter = /^#![ \t]*([^ \t\n\0]+)/.exec(start.toString())?.[1];
  if (interpreter) accessSync(resolve(folder, interpreter), constants.X_OK);
}

function canStart({ command: [program = ""], env, folder }: Launch): boolean {
  try {
    checkRunnable(SYSTEM.locate(program, env, folder) ?? "", folder);
    return true;
  } catch {
    return false;
  }
}

/** A command that may not start is left as it is, so that the system's refusal does not pass for the agent's exit. */
export function branded(launch: Launch): { command: string[]; brand?: number } {
  const brand = LEAST_BRAND + randomInt(2 ** 48 - 1);
  const words = SYSTEM.branding?.(brand);
  return words && canStart(launch) ? { command: [...words, ...launch.command], brand } : { command: launch.command };
}
