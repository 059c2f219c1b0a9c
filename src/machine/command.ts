import { once } from "node:events";
import { Latch, settlesWithin } from "../support/wait.js";
import type { Launch } from "./agent/launch.js";
import { cleanUpByExit } from "./agent/leftovers.js";
import { DRAIN_MS, type MarkedChild, spawnMarked } from "./agent/marked-spawn.js";
import { ProcessTree, type TreeIdentity } from "./agent/process-tree.js";
import type { ProcessEntry } from "./system/system.js";

const TERM_GRACE_MS = 1500;

/** A command that runs for the agent or the user. Nothing that it starts outlives the run. */
export class RunningCommand {
  /** Opens once it has exited, and its output has been read. */
  readonly ended = new Latch();
  exit: { code: number | null; signal: string | null } | undefined;
  private readonly tree: ProcessTree;
  private readonly killAll: () => void;

  /** `keepsInput` leaves its stdin open, since some servers take the end of that as the sign to stop. */
  static start(launch: Launch, onOutput: (text: string) => void, keepsInput = false): Promise<RunningCommand> {
    return spawnMarked(launch, (child, marks) => new RunningCommand(child, marks, onOutput, keepsInput));
  }

  private constructor(
    private readonly child: MarkedChild,
    marks: TreeIdentity,
    onOutput: (text: string) => void,
    keepsInput: boolean,
  ) {
    this.tree = new ProcessTree(marks);
    this.killAll = cleanUpByExit(marks, () => this.tree.kill());
    child.stdin.on("error", () => {});
    if (!keepsInput) child.stdin.end();
    const closed = [child.stdout, child.stderr].map((pipe) =>
      once(pipe.setEncoding("utf8").on("data", onOutput), "close").catch(() => {}),
    );
    child.once("exit", async (code, signal) => {
      await settlesWithin(Promise.all(closed), DRAIN_MS);
      this.exit = { code, signal };
      this.ended.open();
    });
  }

  processes(): ProcessEntry[] {
    return this.tree.members();
  }

  /** Ends it and all that it started, and waits for that. */
  async kill(signal: "SIGTERM" | "SIGKILL"): Promise<void> {
    if (signal === "SIGTERM" && !this.ended.isOpen) {
      this.tree.signal(signal);
      await settlesWithin(this.ended.opened, TERM_GRACE_MS);
    }
    this.killAll();
    await settlesWithin(this.ended.opened, TERM_GRACE_MS);
    for (const pipe of [this.child.stdin, this.child.stdout, this.child.stderr]) pipe.destroy();
  }
}
