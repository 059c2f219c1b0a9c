import { sumOf } from "../../support/lists.js";
import { posixWays } from "./posix.js";
import type { Host, ProcessEntry, Sockets, System } from "./system.js";

const COLUMNS = ["-ww", "-o", "pid=,ppid=,pgid=,stat=,lstart=,command="];
const ROW = /^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(\w+ +\w+ +\d+ [\d:]+ \d{4}) +(.*)$/gm;
/** `ps` gives a start in whole seconds. */
const PRECISION_MS = 1000;

/** The open descriptors of some processes, each with its lines of fields. Nothing if `lsof` is missing or shows none. */
function openFiles(host: Host, pids: number[]): { pid: number; fields: string }[] | undefined {
  const processes = host
    .output("lsof", ["-nP", "-F", "pfPnT", "-p", pids.join(",")])
    .split(/^p/m)
    .slice(1);
  const files = processes.flatMap((lines) => {
    const [pid = "", ...rest] = lines.split(/^f/m);
    // It also lists a process's folder and its libraries, which have no number.
    return rest.filter((fields) => /^\d/.test(fields)).map((fields) => ({ pid: Number(pid), fields }));
  });
  return files.length > 0 ? files : undefined;
}

function socketsAmong(files: { pid: number; fields: string }[]): Sockets {
  const sockets = files.filter(({ fields }) => /^PTCP$/m.test(fields));
  const listening = sockets
    .filter(({ fields }) => /^TST=LISTEN$/m.test(fields))
    .map(({ pid, fields }) => ({ pid, address: /^n(.*)/m.exec(fields)?.[1]?.replace("*", "0.0.0.0") ?? "" }));
  return { listening, connections: sockets.length - listening.length };
}

/** Also serves any other system that has `ps` and no /proc. */
export function macos(host: Host, name = "darwin"): System {
  const list = (...which: string[]): ProcessEntry[] => {
    let withVariables: string[] | undefined;
    const environmentOf = (pid: string): string | undefined => {
      withVariables ??= host.output("ps", [...which, "-Eww", "-o", "pid=,command="]).split("\n");
      return withVariables.find((row) => row.trimStart().startsWith(`${pid} `));
    };
    return [...host.output("ps", [...which, ...COLUMNS]).matchAll(ROW)].map(
      ([, pid = "", parent, group, start, command = ""]) => ({
        pid: Number(pid),
        parent: Number(parent),
        group: Number(group),
        startedAt: Date.parse(`${start} UTC`),
        command: () => command,
        hasVariable: (variable) => environmentOf(pid)?.includes(` ${variable}=`) === true,
      }),
    );
  };
  return {
    ...posixWays(host),
    name,
    listsQuickly: true,
    processes: () => list("-A"),
    socketsOf(pids) {
      const files = openFiles(host, pids);
      return files && socketsAmong(files);
    },
    descriptorsOf: (pids) => openFiles(host, pids)?.length,
    memoryOf: (pids) =>
      1024 *
        sumOf(
          host
            .output("ps", ["-o", "rss=", "-p", pids.join(",")])
            .split("\n")
            .map(Number),
        ) || undefined,
    // A signal finds a zombie too, but costs nothing.
    isAlive: ({ pid, startedAt }) => host.kill(pid, 0) && list("-p", String(pid))[0]?.startedAt === startedAt,
    startOf: () => host.now(),
    ownStart: () => host.startedAt - PRECISION_MS,
  };
}
