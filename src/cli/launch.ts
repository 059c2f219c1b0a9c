import { statSync } from "node:fs";
import { resolve } from "node:path";
import { UsageError } from "../support/errors.js";
import type { Choices } from "./config.js";

/** The agent's command and variables, from the command line, the config or Desktop's registry. */
export async function launchOf({
  command,
  agent,
  registry,
  env,
}: Choices): Promise<{ command: string[]; env?: Record<string, string> }> {
  if (agent === undefined) {
    if (command) return { command, env };
    throw new UsageError(
      "No agent to check. Give its command, as in `acp-check ./my-agent`, or try `acp-check demo`. --help lists the options.",
    );
  }
  if (command) throw new UsageError("Give either an agent's id in the registry or a command, not both.");
  const registered = (await import("../client/registry/launch.js")).registeredLaunch(agent, registry);
  return { command: registered.command, env: { ...registered.env, ...env } };
}

/** Where each word of the agent's command leads, if it names a file, from the agent's folder or from this one. */
export function filesOf(command: string[], { folder = "." }: Choices): string[] {
  return command
    .flatMap((word) => [word, word.replace(/^--?[\w-]+=/, "")])
    .flatMap((word) => [word, resolve(folder, word)]);
}

const REPEATED_FLAGS = [
  "config",
  "agent",
  "registry",
  "scriptedModel",
  "realModel",
  "ownHome",
  "copyHome",
  "allowHost",
  "modelPort",
  "timeout",
  "startupTimeout",
  "cancelBudget",
  "repeat",
  "permissions",
  "authMethod",
  "mode",
] as const;

export function checkWorkspace(cwd: string | undefined): void {
  if (cwd !== undefined && !statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`--cwd ${cwd} is not a folder.`);
}

export const flagOf = (key: keyof Choices): string => `--${key.replace(/[A-Z]/g, "-$&").toLowerCase()}`;

/** These of the flags, as they were typed. */
export const flagWords = (flags: Choices, keys: readonly (keyof Choices)[]): string[] =>
  keys.flatMap((key) =>
    [flags[key] ?? []].flat().flatMap((one) => (one === true ? [flagOf(key)] : [flagOf(key), String(one)])),
  );

/** The words that follow `acp-check` to start the same agent in the same way again. */
export function launchWords(flags: Choices): string[] {
  const words = flagWords(flags, REPEATED_FLAGS);
  const pairs = (["env", "set"] as const).flatMap((key) =>
    Object.entries(flags[key] ?? {}).flatMap(([name, value]) => [`--${key}`, `${name}=${value}`]),
  );
  return [...words, ...pairs, ...(flags.command ? ["--", ...flags.command] : [])];
}
