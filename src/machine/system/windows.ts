import { win32 } from "node:path";
import { windowsLine } from "../../support/text.js";
import type { Environment, Host, System } from "./system.js";

const LISTING =
  "Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object { $_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds(), $_.CommandLine -join ' ' }";
const ROW = /^(\d+) (\d+) (\d+) ?([^\r\n]*)/gm;
/** The kernel's clock for starts ticks more slowly than ours. */
const PRECISION_MS = 50;

/** Names have no case here. Of two spellings the later was set last, though Node would pass on the one that sorts first. */
const byName = (env: Environment): Map<string, [string, string | undefined]> =>
  new Map(Object.entries(env).map((entry) => [entry[0].toUpperCase(), entry]));
const variable = (env: Environment, wanted: string): string | undefined => byName(env).get(wanted)?.[1];

export const windows = (host: Host): System => ({
  name: "windows",
  registryFolders: ["AppData/Roaming/Code/User"],
  hasGroups: false,
  listsQuickly: false,
  hidesMissingPrograms: true,
  quotesAnyText: false,
  processes: () =>
    [...host.output("powershell.exe", ["-NoProfile", "-NonInteractive", "-Command", LISTING]).matchAll(ROW)].map(
      ([, pid, parent, start, command = ""]) => ({
        pid: Number(pid),
        parent: Number(parent),
        startedAt: Number(start),
        command: () => command,
        hasVariable: () => false,
      }),
    ),
  isAlive: ({ pid }) => host.kill(pid, 0),
  startOf: () => host.now() + PRECISION_MS,
  ownStart: () => host.startedAt - PRECISION_MS,
  // Any signal ends a process at once.
  signal: (pid) => void host.kill(pid, "SIGKILL"),
  inOneSpelling: (env) => Object.fromEntries(byName(env).values()),
  locate(program, env, folder) {
    const known = (variable(env, "PATHEXT") ?? ".COM;.EXE;.BAT;.CMD").toLowerCase().split(";");
    const hasEnding = /\.\w+$/.test(program);
    const isPath = /[\\/]/.test(program);
    // npm puts a shell script of the same name, with no ending, beside each .cmd.
    const endings = hasEnding ? ["", ...known] : [...known, ...(isPath ? [""] : [])];
    const folders = [".", ...(isPath ? [] : (variable(env, "PATH") ?? "").replaceAll('"', "").split(";"))];
    return folders
      .flatMap((entry) => endings.map((ending) => win32.resolve(folder, entry, program) + ending))
      .find(host.isFile);
  },
  throughShell: (line) => ["cmd.exe", "/d", "/c", line],
  // cmd.exe and PowerShell disagree on how to quote a program's path, but both find a bare name. Git's bash drops backslashes.
  nodeLine: (script, args) => windowsLine(["node", script.replaceAll("\\", "/"), ...args]),
});
