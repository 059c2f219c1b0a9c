import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export interface ProcessEntry {
  pid: number;
  parent: number;
  group: number;
  /** Tells a process from a later one with the same id. Zero where the system does not say. */
  startedAt: number;
  command(): string;
  /** Only Linux shows another process's environment. */
  hasVariable(name: string): boolean;
}

/** The living processes. Zombies are left out, and Windows gives none. */
export function listProcesses(): ProcessEntry[] {
  if (process.platform === "win32") return [];
  if (process.platform !== "linux") return listWithPs();
  return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) && readEntry(Number(name))) || []);
}

export function isAlive(pid: number): boolean {
  return process.platform === "linux" ? readEntry(pid) !== undefined : signal(pid, 0);
}

/** Returns whether there was such a process. A negative id names a group. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

function readProc(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, "utf8");
  } catch {
    // The process has gone, or belongs to someone else.
    return "";
  }
}

function readEntry(pid: number): ProcessEntry | undefined {
  const stat = readProc(pid, "stat");
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  if (stat === "" || fields[0] === "Z" || fields[0] === "X") return undefined;
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    startedAt: Number(fields[19]),
    command: () => readProc(pid, "cmdline").replaceAll("\0", " ").trim(),
    hasVariable: (name) => readProc(pid, "environ").includes(`${name}=`),
  };
}

function listWithPs(): ProcessEntry[] {
  const table = execFileSync("ps", ["-Aww", "-o", "pid=,ppid=,pgid=,stat=,command="], {
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
  });
  return [...table.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(.*)$/gm)].map(
    ([, pid, parent, group, command = ""]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
      startedAt: 0,
      command: () => command,
      hasVariable: () => false,
    }),
  );
}
