import { posixWays } from "./posix.js";
import type { Host, ProcessEntry, System } from "./system.js";

const COLUMNS = ["-ww", "-o", "pid=,ppid=,pgid=,stat=,lstart=,command="];
const ROW = /^ *(\d+) +(\d+) +(\d+) +[^Z ]\S* +(\w+ +\w+ +\d+ [\d:]+ \d{4}) +(.*)$/gm;
/** `ps` gives a start in whole seconds. */
const PRECISION_MS = 1000;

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
    // A signal finds a zombie too, but costs nothing.
    isAlive: ({ pid, startedAt }) => host.kill(pid, 0) && list("-p", String(pid))[0]?.startedAt === startedAt,
    startOf: () => host.now(),
    ownStart: () => host.startedAt - PRECISION_MS,
  };
}
