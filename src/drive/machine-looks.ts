// What a scenario can see of an agent beside its messages: its processes and its files.
import { basename, join } from "node:path";
import { filesHolding, type StoredFile } from "../machine/agent/stored-files.js";
import { SYSTEM } from "../machine/system/index.js";
import type { Workspace } from "../machine/workspace.js";
import { comesTrue } from "../support/wait.js";
import { type DriveContext, throwsHomeAway } from "./context.js";
import type { Job } from "./job.js";
import { jobFinder } from "./job-watch.js";

/** @internal */
export class MachineLooks {
  /** Whether there are signals, modes of files and a quick list of processes. */
  readonly isPosix = SYSTEM.hasGroups;

  constructor(
    private readonly context: DriveContext,
    private readonly workspace: () => Workspace,
  ) {}

  /** Whether what the agent stores is thrown away with the scenario. */
  get hasNewHome(): boolean {
    return throwsHomeAway(this.context.settings);
  }

  /** Whether a process of a job is still there after some time. */
  async runsOn(job: Job, afterMs: number): Promise<boolean> {
    return !(await this.context.machine.idle(() => comesTrue(() => jobFinder()(job).length === 0, afterMs, 100)));
  }

  /** The files with this text that the agent has left in its new HOME, `~`, or in a new workspace, `.`. */
  storedWith(text: string): (StoredFile & { root: "~" | "." })[] {
    const { settings, surroundings } = this.context;
    const { home, path } = this.workspace();
    const inHome = filesHolding(text, home, surroundings.inHome);
    const inWorkspace = settings.workspace === undefined ? filesHolding(text, path, []) : [];
    return [
      ...inHome.map((file) => ({ ...file, root: "~" as const })),
      ...inWorkspace.map((file) => ({ ...file, root: "." as const })),
    ];
  }

  /** The paths of those that are named after a session, and are thrown away with the scenario. */
  filesOf(sessionId: string, text: string): string[] {
    const { home, path: workspace } = this.workspace();
    return (this.hasNewHome ? this.storedWith(text) : [])
      .filter(({ path }) => basename(path).includes(sessionId))
      .map(({ root, path }) => join(root === "~" ? home : workspace, path));
  }
}
