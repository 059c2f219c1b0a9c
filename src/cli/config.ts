import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { CheckOptions } from "../run/options.js";
import { UsageError } from "../support/errors.js";
import { problemWithOptions } from "../support/option-check.js";

export const DEFAULT_CONFIG = "acp-check.config.json";

/** What a config file or the flags can say. */
export interface Choices extends Partial<Omit<CheckOptions, "baseline">> {
  config?: string;
  agent?: string;
  registry?: string;
  json?: string;
  junit?: string;
  html?: string;
  baseline?: string;
  updateBaseline?: boolean;
  verbose?: boolean;
  watch?: boolean;
  watchPath?: string[];
  modules?: string[];
  /** From flags, and so from the current folder. The config's are `scenarios`. */
  scenario?: string[];
  explore?: string;
  seed?: number;
  replay?: string;
  saveScenarios?: string;
}

/** Lays the flags over the config file. Paths from the file come out absolute. */
export async function withConfig(flags: Choices): Promise<Choices> {
  const path = flags.config ?? (existsSync(DEFAULT_CONFIG) ? DEFAULT_CONFIG : undefined);
  if (path === undefined) return flags;
  const file = await readConfig(path);
  // A choice made by flag replaces the whole of the file's choice.
  if (flags.only) [file.skip, file.include] = [undefined, undefined];
  if (flags.command || flags.agent) [file.command, file.agent] = [undefined, undefined];
  const merged = {
    ...file,
    ...flags,
    config: path,
    env: { ...file.env, ...flags.env },
    set: { ...file.set, ...flags.set },
  };
  const [program = "", ...args] = flags.command ?? [];
  if (/[\\/]/.test(program) && existsSync(program)) merged.command = [resolve(program), ...args];
  return merged;
}

async function readConfig(path: string): Promise<Choices> {
  const { contentOf, readSettingsFile } = await import("../support/settings-file.js");
  const content = contentOf(readSettingsFile(path, "config"), path);
  const problem = problemWithOptions("config", content, "the config");
  if (problem) throw new UsageError(`${path}: ${problem}`);
  const choices = content as Choices;
  const folder = resolve(dirname(path));
  for (const key of ["only", "skip", "include", "watchPath", "modules", "scenarios"] as const)
    choices[key] &&= [choices[key]].flat();
  for (const key of ["watchPath", "modules"] as const)
    choices[key] &&= choices[key].map((entry) => resolve(folder, entry));
  for (const key of ["registry", "json", "junit", "html", "baseline", "traceDir"] as const) {
    if (choices[key] && choices[key] !== "-") choices[key] = resolve(folder, choices[key]);
  }
  return { ...choices, folder };
}
