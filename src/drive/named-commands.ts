// Finds the processes behind the commands that a scenario of the user's has had the scripted model call.
import type { ProcessEntry } from "../machine/system/system.js";
import type { Script } from "../model/script.js";
import { JOB_NAME } from "../trace/marks.js";
import type { AgentChannel } from "./channel.js";
import { commandsIn } from "./own-work.js";

/** By the command as it was asked for, the processes that run it and their descendants. */
type Commands = Map<string, ProcessEntry[]>;

export interface RunningCommands {
  /** Of the calls whose results the model still awaits. */
  awaited: Commands;
  /** Of the turn's calls that have had their results. */
  inBackground: Commands;
  /** What else began during the open calls. It may be a server or a shell that is meant to stay. */
  others: ProcessEntry[];
}

/** The process table shows words as a shell has read them. */
const unquoted = (line: string): string =>
  line
    .replace(/["'\\]/g, "")
    .replace(/\s+/g, " ")
    .trim();

/** A shell holds the whole line, and one of its programs a part. A lone word may be any process's name. */
const runs = (line: string, command: string): boolean =>
  line === command ||
  (command.includes(" ") && line.includes(command)) ||
  (line.includes(" ") && command.includes(line)) ||
  line.endsWith(` -c ${command}`);

const commandsOf = (rounds: Script["rounds"]): string[] =>
  rounds
    .flatMap(({ calls }) => calls)
    .flatMap(({ command, input }) => (command === undefined ? commandsIn(input, undefined) : [command]))
    .map((command) => [command].flat().join(" ").trim());

const isJob = (command: string): boolean => command.match(JOB_NAME) !== null;

/** Takes them out of `left`. A job shows by itself that it runs. */
function claim(commands: string[], left: Set<ProcessEntry>): Commands {
  const found: Commands = new Map();
  for (const command of commands.filter(Boolean)) {
    const own = new Set([...left].filter((entry) => runs(unquoted(entry.command()), unquoted(command))));
    for (const { pid } of own) for (const entry of left) if (entry.parent === pid) own.add(entry);
    for (const entry of own) left.delete(entry);
    if (own.size > 0 && !isJob(command)) found.set(command, [...own]);
  }
  return found;
}

export function runningCommands(channel: AgentChannel, { rounds }: Script): RunningCommands {
  const startedIn = (part: Script["rounds"]): ProcessEntry[] => {
    const first = part.find(({ calls }) => calls.length > 0);
    const commands = commandsOf(part);
    const areAllJobs = commands.length > 0 && commands.every(isJob);
    return first && !areAllJobs ? channel.processesSince(first.at) : [];
  };
  const [open, earlier] = [rounds.slice(-1), rounds.slice(0, -1)];
  const recent = new Set(startedIn(open));
  const pids = new Set([...recent].map(({ pid }) => pid));
  const older = new Set(startedIn(earlier).filter(({ pid }) => !pids.has(pid)));
  const awaited = claim(commandsOf(open), recent);
  return { awaited, inBackground: claim(commandsOf(earlier), older), others: [...recent] };
}
