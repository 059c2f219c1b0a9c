import { posix } from "node:path";
import { shellLine } from "../../support/text.js";
import type { Host, System } from "./system.js";

type ProcessTable = "name" | "listsQuickly" | "processes" | "isAlive" | "startOf" | "ownStart";

/** What Linux and macOS have in common. */
export const posixWays = (host: Host): Omit<System, ProcessTable> => ({
  registryFolders: [".windsurf", ".windsurf-next", ".windsurf-insiders", ".windsurf-airgap", ".devin", ".devin-next"],
  hasGroups: true,
  hidesMissingPrograms: false,
  quotesAnyText: true,
  signal: (pid, name) => void host.kill(pid, name),
  locate(program, { PATH = "" }, folder) {
    const folders = program.includes("/") ? ["."] : PATH.split(posix.delimiter);
    return folders.map((entry) => posix.resolve(folder, entry, program)).find(host.isFile);
  },
  throughShell: (line) => ["sh", "-c", line],
  nodeLine: (script, args) => shellLine([process.execPath, script, ...args]),
});
