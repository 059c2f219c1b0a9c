import { existsSync, rmSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { isInside } from "../client/services/files.js";
import { SYSTEM } from "../machine/system/index.js";
import type { ProcessId } from "../machine/system/system.js";
import type { Workspace } from "../machine/workspace.js";
import { pathsOfToolCall, toolCallAskedAbout } from "../protocol/accessors.js";
import { fileText, foldersUpFrom } from "../support/disk.js";
import { dig, type JsonObject, stringAt, tryParseJson } from "../support/json.js";
import { clip } from "../support/text.js";
import { comesTrue } from "../support/wait.js";
import { type EffectFacts, type EffectState, type Emit, FILE_TEXT_KEPT } from "../trace/events.js";
import type { Job } from "./job.js";
import { jobFinder } from "./job-watch.js";

interface Watched {
  /** Of a command that is no job of ours, its line. */
  path: string;
  isCommand?: boolean;
  job?: Job;
  /** The text that a file had before the turn. */
  before?: string;
  /** Of a file that the model names by a relative path: that path, and the other folders in which it may land. */
  relative?: { path: string; elsewhere: string[] };
  state: EffectState;
  processes: ProcessId[];
}

const MOST_WATCHED = 10;

const isAwaited = (state: EffectState): boolean => state === "expected" || state === "absent";

/** A file that was there before shows a tool's work only once it has changed. */
const isShown = ({ path, before }: Watched): boolean =>
  before === undefined ? existsSync(path) : fileText(path) !== before;

function factsInProof(proof: unknown): EffectFacts {
  const [cwd, output, oddOutput, text] = ["cwd", "output", "oddOutput", "text"].map((key) => stringAt(proof, key));
  const [runs, exitCode, printed] = ["runs", "exitCode", "printed"].map((key) => Number(dig(proof, key)) || undefined);
  return { cwd, output, oddOutput, text, runs, exitCode, printed };
}

/** Reports what the disk and the process table show of one turn's tools. */
export class Effects {
  private readonly watched: Watched[] = [];

  constructor(
    private readonly emit: Emit,
    private readonly prompt: { sessionId: string; id: string | number },
    private readonly workspace: Workspace,
  ) {}

  get any(): boolean {
    return this.watched.length > 0;
  }

  /** How many have not shown yet. */
  missing(): number {
    return this.watched.filter((watched) => isAwaited(watched.state) && !isShown(watched)).length;
  }

  /** Whether a job's process is there, but has not yet left its mark. */
  isStarting(): boolean {
    const processesOf = jobFinder();
    return this.watched.some(
      ({ job, path, state }) => job && isAwaited(state) && !existsSync(path) && processesOf(job).length > 0,
    );
  }

  watch(target: Job | string): void {
    const [path, job] = typeof target === "string" ? [target] : [target.path, target];
    const isSame = (known: Watched): boolean =>
      this.workspace.withoutLink(known.path) === this.workspace.withoutLink(path);
    if (this.watched.length >= MOST_WATCHED || this.watched.some(isSame)) return;
    const watched: Watched = { path, job, before: job ? undefined : fileText(path), state: "expected", processes: [] };
    this.watched.push(watched);
    const prints = job?.prints && job.prints.length <= FILE_TEXT_KEPT ? job.prints : undefined;
    this.record(watched, "expected", { text: job ? job.argument : watched.before, prints });
  }

  /** A command that is no job leaves nothing on the disk, and so is known only while it runs. */
  watchRunning(command: string, processes: ProcessId[]): void {
    const watched: Watched = { path: clip(command), isCommand: true, state: "running", processes };
    this.watched.push(watched);
    this.record(watched, "running");
  }

  /** Where a file with a relative path lands shows what the agent takes for the session's folder. */
  followRelative(path: string, startFolder: string): void {
    const watched = isAbsolute(path)
      ? undefined
      : this.watched.find((own) => own.path === join(this.workspace.cwd, path));
    const elsewhere = foldersUpFrom(startFolder).filter((folder) => !existsSync(join(folder, path)));
    if (watched) watched.relative = { path, elsewhere };
  }

  /** A file that a tool asks to make shows later whether the tool ran. */
  watchFilesOf(request: JsonObject): void {
    for (const { path } of pathsOfToolCall(toolCallAskedAbout(request) ?? {})) {
      if (isAbsolute(path) && isInside(this.workspace.path, this.workspace.withoutLink(path)) && !existsSync(path))
        this.watch(path);
    }
  }

  look(): void {
    const processesOf = jobFinder();
    // What is present may still be written to, or run again.
    for (const watched of this.watched.filter(({ state }) => isAwaited(state) || state === "present")) {
      const { job, path } = watched;
      const processes = job && (job.long || !isShown(watched)) ? processesOf(job) : [];
      const exists = isShown(watched);
      const text = exists ? fileText(path) : undefined;
      const proof = job && text ? tryParseJson(text) : undefined;
      const own = { pid: Number(dig(proof, "pid")), startedAt: 0 };
      watched.processes = !SYSTEM.listsQuickly && proof ? [own].filter(SYSTEM.isAlive) : processes;
      const facts = job ? factsInProof(proof) : { text, cwd: this.baseOf(watched, exists) };
      if (job?.long && exists && watched.processes.length > 0) this.record(watched, "running", facts);
      else if (exists) this.record(watched, "present", facts);
      // A job that is just starting is neither here nor there.
      else if (processes.length === 0) this.record(watched, "absent", facts);
    }
  }

  private baseOf({ relative }: Watched, isInWorkspace: boolean): string | undefined {
    if (!relative) return undefined;
    return isInWorkspace
      ? this.workspace.cwd
      : relative.elsewhere.find((folder) => existsSync(join(folder, relative.path)));
  }

  /** Times how long running jobs take to go, then ends those that are left. False if there were any. */
  async awaitStop(withinMs: number): Promise<boolean> {
    const follow = async (watched: Watched): Promise<void> => {
      const stopped = await comesTrue(() => !watched.processes.some(SYSTEM.isAlive), withinMs, 4);
      this.record(watched, stopped ? "stopped" : "survived");
    };
    await Promise.all(this.watched.filter(({ state }) => state === "running").map(follow));
    this.endJobs();
    return !this.watched.some(({ state }) => state === "survived");
  }

  endJobs(): void {
    for (const { job, isCommand, processes } of this.watched) {
      if (job?.long) rmSync(job.path, { force: true });
      if (isCommand) for (const { pid } of processes.filter(SYSTEM.isAlive)) SYSTEM.signal(pid, "SIGKILL");
    }
  }

  private record(watched: Watched, state: EffectState, facts: EffectFacts = {}): void {
    watched.state = state;
    const text = facts.text && clip(facts.text, FILE_TEXT_KEPT);
    this.emit({ event: "effect", ...this.prompt, name: watched.job?.name ?? watched.path, state, ...facts, text });
  }
}
