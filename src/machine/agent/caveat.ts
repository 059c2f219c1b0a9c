import { isWindowsProgram } from "../../protocol/registry.js";
import { SYSTEM } from "../system/index.js";
import type { System } from "../system/system.js";
import type { Recipe } from "./launch.js";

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
