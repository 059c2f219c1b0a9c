import { readdirSync, readFileSync } from "node:fs";
import { posixWays } from "./posix.js";
import type { Host, ProcessEntry, System } from "./system.js";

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

export const linux = (host: Host): System => ({
  ...posixWays(host),
  name: "linux",
  listsQuickly: true,
  processes: () => readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) && readEntry(Number(name))) || []),
  isAlive: ({ pid, startedAt }) => readEntry(pid)?.startedAt === startedAt,
  startOf: (pid) => readEntry(pid)?.startedAt ?? 0,
  ownStart: () => readEntry(process.pid)?.startedAt ?? 0,
});
