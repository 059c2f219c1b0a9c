import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { MODEL_URL } from "../machine/agent/launch.js";
import type { CheckOptions } from "../run/options.js";
import { UsageError } from "../support/errors.js";
import { problemWithOptions } from "../support/option-check.js";

export const DEFAULT_CONFIG = "acp-check.config.json";

/** What a config file or the flags can say. */
export interface Choices extends Partial<Omit<CheckOptions, "baseline">> {
  config?: string;
  /** Flags that stand for `scriptedModel`, `home` and `allowHosts`. */
  realModel?: boolean;
  ownHome?: boolean;
  allowHost?: string[];
  /** The clients that the flags name, whatever the config says. */
  clientByFlag?: CheckOptions["client"];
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
  serveModel?: boolean;
  ui?: boolean;
  cwd?: string;
}

export function inConfigWords(flags: Choices): Choices {
  const { realModel, ownHome, allowHost } = flags;
  return {
    ...flags,
    ...(flags.client && { clientByFlag: flags.client }),
    ...(realModel && { scriptedModel: false }),
    ...(ownHome && { home: false }),
    ...(allowHost && { allowHosts: allowHost }),
  };
}

const joined = (first?: string[], second?: string[]): string[] | undefined =>
  first && second ? [...first, ...second] : (first ?? second);

/** Takes out what a config says for the sake of the scripted model. */
function setModelAside(file: Choices): void {
  [file.expect, file.modelPort, file.snapshot] = [undefined, undefined, undefined];
  file.budgets &&= { ...file.budgets, firstToken: undefined };
  file.env &&= Object.fromEntries(Object.entries(file.env).filter(([, value]) => !value.includes(MODEL_URL)));
}

/** Lays the flags over the config file. Paths from the file come out absolute. */
export async function withConfig(given: Choices): Promise<Choices> {
  const flags = inConfigWords(given);
  const path = flags.config ?? (existsSync(DEFAULT_CONFIG) ? DEFAULT_CONFIG : undefined);
  if (path === undefined) return flags;
  const file = await readConfig(path);
  // A choice made by flag replaces the whole of the file's choice.
  if (flags.only) [file.skip, file.include] = [undefined, undefined];
  if (flags.command || flags.agent) [file.command, file.agent] = [undefined, undefined];
  if (flags.ownHome || flags.realModel) [file.home, file.copyHome] = [undefined, undefined];
  if (flags.copyHome && file.home === false) file.home = undefined;
  if (flags.realModel) setModelAside(file);
  if (flags.updateBaseline || file.updateBaseline || flags.updateSnapshot) file.bail = undefined;
  const merged = {
    ...file,
    ...flags,
    config: path,
    env: { ...file.env, ...flags.env },
    set: { ...file.set, ...flags.set },
    copyHome: joined(file.copyHome, flags.copyHome),
    allowHosts: joined(file.allowHosts, flags.allowHosts),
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
  for (const key of ["registry", "json", "junit", "html", "baseline", "snapshot", "traceDir"] as const) {
    if (choices[key] && choices[key] !== "-") choices[key] = resolve(folder, choices[key]);
  }
  return { ...choices, folder };
}
