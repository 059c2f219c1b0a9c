// Finds the processes behind the commands that a scenario of the user's has had the scripted model call.
import type { ProcessEntry } from "../machine/system/system.js";
import type { Script } from "../model/script.js";
import { JOB_NAME } from "../trace/marks.js";
import type { AgentChannel } from "./channel.js";
import { commandsIn } from "./own-work.js";

export interface RunningCommands {
  /** By the command as it was asked for, the processes that run it and their descendants. */
  named: Map<string, ProcessEntry[]>;
  /** What else began during the calls. It may be a server or a shell that is meant to stay. */
  others: ProcessEntry[];
}

/** A shell holds the whole line, and one of its programs a part. A lone word may be any process's name. */
const runs = (line: string, command: string): boolean =>
  line === command ||
  (command.includes(" ") && line.includes(command)) ||
  (line.includes(" ") && command.includes(line)) ||
  line.endsWith(` -c ${command}`);

/** Of the calls whose results the model still awaits. A command that was left in the background has had its result. */
export function runningCommands(channel: AgentChannel, script: Script): RunningCommands {
  const asked = script.openCalls.flatMap(({ call }) =>
    (call.command === undefined ? commandsIn(call.input, undefined) : [call.command]).map((command) =>
      [command].flat().join(" ").trim(),
    ),
  );
  // A job shows by itself that it runs.
  const hasOwn = script.openCalls.length > 0 && !asked.some((command) => command.match(JOB_NAME));
  const left = new Set(hasOwn ? channel.processesSince(script.calledAt) : []);
  const named = new Map<string, ProcessEntry[]>();
  for (const command of asked.filter(Boolean)) {
    const own = new Set([...left].filter((entry) => runs(entry.command(), command)));
    for (const { pid } of own) for (const entry of left) if (entry.parent === pid) own.add(entry);
    for (const entry of own) left.delete(entry);
    if (own.size > 0) named.set(command, [...own]);
  }
  return { named, others: [...left] };
}
