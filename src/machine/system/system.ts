export type Environment = Record<string, string | undefined>;

/** Not Node's own type, which users of the API may lack. */
export type Signal = `SIG${string}`;

/** A process. Its start tells it from a later one with the same id. */
export interface ProcessId {
  pid: number;
  /** On the system's own clock. */
  startedAt: number;
}

export interface ProcessEntry extends ProcessId {
  parent: number;
  /** Absent where there are no groups. */
  group?: number;
  command(): string;
  /** False where another process's environment cannot be read. */
  hasVariable(name: string): boolean;
  /** Whether it descends from a command that was given this brand. */
  hasBrand?(brand: number): boolean;
}

/** The TCP sockets of some processes. */
export interface Sockets {
  listening: { pid: number; address: string }[];
  /** How many others they have. */
  connections: number;
}

/** All in which Linux, macOS and Windows differ for us. */
export interface System {
  /** As Desktop's registry spells it. */
  name: string;
  /** The folders under the user's home in which Desktop keeps its registry, best known first. */
  registryFolders: string[];
  /** An agent can lead a group of its own, and be signalled with all that it started. */
  hasGroups: boolean;
  /** A look at the process table is cheap enough to take during a measurement. */
  listsQuickly: boolean;
  /** The unit of a process's `startedAt`, if that is not a millisecond. */
  tickMs?: number;
  /** Spawning a program that does not exist seems to succeed. */
  hidesMissingPrograms: boolean;
  /** The living processes. Zombies are left out, and so may be those that started before `since`. */
  processes(since?: number): ProcessEntry[];
  isAlive(process: ProcessId): boolean;
  /** For a process that has just been spawned, a time no earlier than its start. */
  startOf(pid: number): number;
  /** A time no later than this process's own start. */
  ownStart(): number;
  /**
   * Words to put before a program, so that all its descendants bear this number, whatever they let go of.
   * Nothing where there is no way to.
   */
  branding?(brand: number): string[] | undefined;
  /** The TCP addresses that these processes have open, other than each other's. Absent where that cannot be seen cheaply. */
  peersOf?(pids: number[]): string[];
  /** What these processes hold together. Each is absent, or gives nothing, where that cannot be seen of them all. */
  socketsOf?(pids: number[]): Sockets | undefined;
  descriptorsOf?(pids: number[]): number | undefined;
  /** Their resident memory, in bytes. */
  memoryOf?(pids: number[]): number | undefined;
  /** The CPU time that they and their ended children have used, in milliseconds. */
  cpuOf?(pids: number[]): number;
  /** Where names have no case, keeps of each variable only the spelling that was set last. */
  inOneSpelling?(env: Environment): Environment;
  /** A negative id names a group. A process that has gone is no error. */
  signal(pid: number, name: Signal): void;
  /** The file that a command's first word would start. */
  locate(program: string, env: Environment, folder: string): string | undefined;
  /** The words that run a line in the system's shell. */
  throughShell(line: string): string[];
  /** A line that runs a Node script in any shell that an agent may use here. */
  nodeLine(script: string, args: string[]): string;
  /** Whether any text can be quoted alike for each of those shells. */
  quotesAnyText: boolean;
}

/** What a system's code asks of the machine. Tests put a fake in its place. */
export interface Host {
  /** A program's output, or nothing if it fails. */
  output(program: string, args: string[]): string;
  /** Returns whether there was such a process. */
  kill(pid: number, signal: Signal | 0): boolean;
  isFile(path: string): boolean;
  now(): number;
  /** When this process started. */
  startedAt: number;
}
