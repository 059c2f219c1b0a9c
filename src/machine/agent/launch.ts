import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { isWindowsProgram } from "../../protocol/registry.js";
import { reasonOf, UsageError } from "../../support/errors.js";
import { show } from "../../support/text.js";
import { SYSTEM } from "../system/index.js";
import type { Environment, System } from "../system/system.js";
import { moveHome, type NewHome } from "./home.js";
import type { HomeCopy } from "./home-copies.js";

/** How the user wants the agent started. Any of its texts may hold `{modelUrl}`. */
export interface Recipe {
  command: string[];
  folder: string;
  env: Record<string, string>;
  /** Files of a new HOME, by relative path. Without it, the agent has the user's own. */
  home?: Record<string, string>;
  copies?: HomeCopy[];
}

export interface Launch {
  command: string[];
  folder: string;
  env: Environment;
}

export const MODEL_URL = "{modelUrl}";

export function textsOf({ command, env, home = {} }: Omit<Recipe, "folder">): string[] {
  return [...command, ...Object.entries(env).flat(), ...Object.values(home)];
}

/** Fills in a recipe for one process, and writes its HOME if it has one. */
export function prepareLaunch(recipe: Recipe, inherited: Environment, home: NewHome, modelUrl = ""): Launch {
  const fill = (text: string): string => text.replaceAll(MODEL_URL, modelUrl);
  const files = Object.entries(recipe.home ?? {}).map(([path, text]): [string, string] => [path, fill(text)]);
  const env = recipe.home ? moveHome(inherited, home, files, recipe.copies) : { ...inherited };
  for (const [name, value] of Object.entries(recipe.env)) env[name] = fill(value);
  return { command: recipe.command.map(fill), folder: recipe.folder, env };
}

/** Where a shell would start in place of a program that is missing, that must not pass for a crash of the agent. */
export function refuseIfMissing(launch: Launch, system: System = SYSTEM): void {
  const { command, env, folder } = launch;
  if (system.hidesMissingPrograms && !system.locate(command[0] ?? "", env, folder))
    throw startFailure(launch, { code: "ENOENT" });
}

/** Explains why a command did not start. */
export function startFailure({ command: [program = ""], folder }: Launch, error: unknown): UsageError {
  const { code } = error as NodeJS.ErrnoException;
  const path = resolve(folder, program);
  const isPath = /[\\/]/.test(program);
  let why = reasonOf(error);
  if (isPath && existsSync(path)) {
    if (statSync(path).isDirectory()) why = "it is a folder";
    else if (code === "EACCES") why = "it is not executable. Run chmod +x on it, or name its interpreter first";
    else if (code === "ENOENT")
      why = "the interpreter in its #! line was not found. Check that line, and that it does not end in CRLF";
  } else if (code === "ENOENT") {
    why = isPath ? `there is no ${path}` : "it is not on PATH";
    if (/\s/.test(program)) why += ". Give the command and its arguments as separate words; no shell is used";
    else if (!isPath && existsSync(path)) why += `. For the file in this folder, write ./${program}`;
  }
  return new UsageError(`Cannot start ${show(program, 300)}: ${why}.`);
}

/** What the user should know of a command that starts here, but would not in Desktop. */
export function caveatOn(
  { command: [program = ""], env, folder }: Recipe,
  system: System = SYSTEM,
): string | undefined {
  if (system.name !== "windows") return undefined;
  const file = system.locate(program, { ...process.env, ...env }, folder);
  // Desktop starts these two itself, in a way that is not known.
  if (!file || isWindowsProgram(file) || /^(npx|uvx)$/.test(program)) return undefined;
  return `The command is ${file}, which is no .exe. It runs here, but Desktop is reported to use no shell, and to fail silently on such a file. In Desktop's registry, name the .exe or the interpreter.`;
}
