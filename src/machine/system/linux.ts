import { readdirSync, readFileSync } from "node:fs";
import { sumOf } from "../../support/lists.js";
import { descriptorNamesOf, peersOf, socketsOf } from "./linux-sockets.js";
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

// The brand is the limit on file locks. Every descendant inherits it and anyone can read it, but Linux does not apply it.
const limiting = (brand: number): string[] => [`--locks=${brand}:`, "--"];
const showsBrand = (limits: string, brand: number): boolean =>
  /^Max file locks +(\d+)/m.exec(limits)?.[1] === `${brand}`;

/** Node cannot set a limit. Some systems lack the program that can, and some sandboxes show no limits. */
function findLimiter(host: Host): string | undefined {
  const program = posixWays(host).locate("prlimit", { PATH: `/usr/bin:/bin:${process.env.PATH}` }, "/");
  const brand = Number.MAX_SAFE_INTEGER;
  const limits = program && host.output(program, [...limiting(brand), "cat", "/proc/self/limits"]);
  return limits && showsBrand(limits, brand) ? program : undefined;
}

const TICK_MS = 10;

/** The fields that follow its name, as far as its start. */
function statOf(pid: number): string[] {
  const stat = readProc(pid, "stat");
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ", 20);
}

function readEntry(pid: number): ProcessEntry | undefined {
  const fields = statOf(pid);
  if (!fields[0] || fields[0] === "Z" || fields[0] === "X") return undefined;
  return {
    pid,
    parent: Number(fields[1]),
    group: Number(fields[2]),
    startedAt: Number(fields[19]),
    command: () => readProc(pid, "cmdline").replaceAll("\0", " ").trim(),
    hasVariable: (name) => readProc(pid, "environ").includes(`${name}=`),
    hasBrand: (brand) => showsBrand(readProc(pid, "limits"), brand),
  };
}

/** No id comes round again as soon as this. */
const STARTS_KEPT_MS = 1000;

/** Most of a machine's processes are older than the run, and are not read at every look. */
function processLister(): System["processes"] {
  const starts = new Map<number, number>();
  let listedAt = Number.NEGATIVE_INFINITY;
  return (since = 0) => {
    const pids = readdirSync("/proc").map(Number).filter(Boolean);
    const isStale = performance.now() - listedAt > STARTS_KEPT_MS;
    if (isStale) starts.clear();
    if (isStale) listedAt = performance.now();
    const entries = pids.flatMap((pid) => ((starts.get(pid) ?? since) >= since && readEntry(pid)) || []);
    for (const { pid, startedAt } of entries) starts.set(pid, startedAt);
    return entries;
  };
}

export function linux(host: Host): System {
  let ownStart: number | undefined;
  let limiter: { program?: string } | undefined;
  return {
    ...posixWays(host),
    name: "linux",
    listsQuickly: true,
    tickMs: TICK_MS,
    peersOf,
    socketsOf,
    descriptorsOf(pids) {
      const lists = pids.map(descriptorNamesOf);
      return lists.includes(undefined) ? undefined : lists.flat().length;
    },
    memoryOf: (pids) =>
      1024 * sumOf(pids.map((pid) => Number(/^VmRSS:\s*(\d+)/m.exec(readProc(pid, "status"))?.[1] ?? 0))) || undefined,
    cpuOf: (pids) => TICK_MS * sumOf(pids.flatMap((pid) => statOf(pid).slice(11, 15).map(Number))),
    processes: processLister(),
    isAlive: ({ pid, startedAt }) => readEntry(pid)?.startedAt === startedAt,
    startOf: (pid) => readEntry(pid)?.startedAt ?? 0,
    ownStart: () => (ownStart ??= readEntry(process.pid)?.startedAt ?? 0),
    branding(brand) {
      limiter ??= { program: findLimiter(host) };
      return limiter.program ? [limiter.program, ...limiting(brand)] : undefined;
    },
  };
}
