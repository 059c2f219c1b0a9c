import { accessSync, constants, existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, isAbsolute, join, resolve } from "node:path";
import { UsageError } from "../../support/errors.js";

const ON_WINDOWS = process.platform === "win32";

export function platformKey(): string {
  const architecture = ({ arm64: "aarch64", x64: "x86_64" } as Record<string, string>)[process.arch] ?? process.arch;
  return `${ON_WINDOWS ? "windows" : process.platform}-${architecture}`;
}

/** The registries that exist in Desktop's usual places. */
export function usualRegistries(): string[] {
  const folders = ON_WINDOWS ? ["AppData/Roaming/Code/User"] : [".windsurf", ".windsurf-next"];
  const places = folders.map((folder) => join(homedir(), folder, "acp", "registry.json"));
  const found = places.filter((place) => existsSync(place));
  if (found.length === 0)
    throw new UsageError(`There is no local registry at ${places.join(" or ")}. Name the file if it is elsewhere.`);
  return found;
}

/** Where a program is: at its path if it has one, or else on PATH. */
export function locateProgram(program: string, searchPath = process.env.PATH ?? "", folder = "."): string | undefined {
  const endings = ON_WINDOWS ? ["", ".exe", ".cmd"] : [""];
  const places = /[\\/]/.test(program)
    ? [resolve(folder, program)]
    : searchPath.split(delimiter).map((entry) => resolve(entry, program));
  return places
    .flatMap((place) => endings.map((ending) => place + ending))
    .find((place) => existsSync(place) && statSync(place).isFile());
}

/** Desktop is reported to look a relative `cmd` up on PATH by its file name. */
export const programOf = (cmd: string): string => (isAbsolute(cmd) || cmd.startsWith("~") ? cmd : basename(cmd));

/** Why a `cmd` cannot be started, as the end of a sentence about it. */
export function problemWithProgram(cmd: string, searchPath: string | undefined): string | undefined {
  if (/^~|\$\{?\w|%\w+%/.test(cmd)) return "needs a shell to expand it, and Desktop is not known to use one";
  const found = locateProgram(programOf(cmd), searchPath);
  if (!found) {
    if (isAbsolute(cmd)) return existsSync(cmd) ? "is a folder" : "does not exist";
    return cmd === programOf(cmd) ? "is not on PATH" : "is a relative path whose file name is not on PATH";
  }
  try {
    accessSync(found, constants.X_OK);
    return undefined;
  } catch {
    return "is not executable; run chmod +x on it";
  }
}
