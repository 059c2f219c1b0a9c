import { accessSync, constants, existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, isAbsolute, join } from "node:path";
import { SYSTEM } from "../../machine/system/index.js";
import type { Environment, System } from "../../machine/system/system.js";
import type { Launcher } from "../../protocol/registry.js";
import { UsageError } from "../../support/errors.js";

export function platformKey(): string {
  const architecture = ({ arm64: "aarch64", x64: "x86_64" } as Record<string, string>)[process.arch] ?? process.arch;
  return `${SYSTEM.name}-${architecture}`;
}

/** The registries that exist in Desktop's usual places. */
export function usualRegistries(): string[] {
  const places = SYSTEM.registryFolders.map((folder) => join(homedir(), folder, "acp", "registry.json"));
  const found = places.filter((place) => existsSync(place));
  if (found.length === 0)
    throw new UsageError(`There is no local registry at ${places.join(" or ")}. Name the file if it is elsewhere.`);
  return found;
}

/** Desktop is reported to look a relative `cmd` up on PATH by its file name. */
export const programOf = (cmd: string): string => (isAbsolute(cmd) || cmd.startsWith("~") ? cmd : basename(cmd));

/** The file that a `cmd` starts, or else why it cannot be started, as the end of a sentence about it. */
export function lookUpProgram(cmd: string, own: Environment, system: System = SYSTEM): Launcher["lookup"] {
  if (/^~|\$\{?\w|%\w+%/.test(cmd))
    return { problem: "needs a shell to expand it, and Desktop is not known to use one" };
  const file = system.locate(programOf(cmd), { ...process.env, ...own }, ".");
  if (!file) {
    if (isAbsolute(cmd)) return { problem: existsSync(cmd) ? "is a folder" : "does not exist" };
    return { problem: cmd === programOf(cmd) ? "is not on PATH" : "is a relative path whose file name is not on PATH" };
  }
  try {
    accessSync(file, constants.X_OK);
    return { file };
  } catch {
    return { file, problem: "is not executable; run chmod +x on it" };
  }
}
