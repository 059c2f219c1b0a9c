import { existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { reasonOf, UsageError } from "../support/errors.js";
import { show } from "../support/text.js";

export type Environment = Record<string, string | undefined>;

/** How the user wants the agent started. Any of its texts may hold `{modelUrl}`. */
export interface Recipe {
  command: string[];
  folder: string;
  env: Record<string, string>;
  /** Files of a new HOME, by relative path. */
  home?: Record<string, string>;
}

export interface Launch {
  command: string[];
  folder: string;
  env: Environment;
}

export const MODEL_URL = "{modelUrl}";

/** Fills in a recipe for one process, and writes its HOME if it has one. */
export function prepareLaunch(recipe: Recipe, inherited: Environment, homeFolder: string, modelUrl = ""): Launch {
  const fill = (text: string): string => text.replaceAll(MODEL_URL, modelUrl);
  const env = { ...inherited };
  if (recipe.home) {
    mkdirSync(homeFolder, { recursive: true });
    for (const [path, text] of Object.entries(recipe.home)) {
      mkdirSync(dirname(join(homeFolder, path)), { recursive: true });
      writeFileSync(join(homeFolder, path), fill(text));
    }
    // These would lead the agent back to the user's own settings.
    for (const name of Object.keys(env)) if (/^XDG_\w+_HOME$/.test(name)) delete env[name];
    Object.assign(env, { HOME: homeFolder, USERPROFILE: homeFolder });
  }
  for (const [name, value] of Object.entries(recipe.env)) env[name] = fill(value);
  return { command: recipe.command.map(fill), folder: recipe.folder, env };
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
