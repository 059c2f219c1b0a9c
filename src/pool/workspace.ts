import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cleanUpByExit } from "../support/cleanup.js";

/** The temporary folders of one scenario. */
export class Workspace {
  /** For what the agent is not meant to see as its project. */
  readonly scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "acp-check-")));
  readonly remove = cleanUpByExit(() => rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 }));
  readonly cwd: string;
  private numbers = 0;

  constructor(usersFolder: string | undefined) {
    this.cwd = usersFolder === undefined ? this.folder("workspace") : realpathSync.native(usersFolder);
  }

  /** Numbers for the model's scripts and requests, which must not repeat among the processes that work here. */
  nextNumber(): number {
    return ++this.numbers;
  }

  folder(name: string): string {
    const path = join(this.scratch, name);
    mkdirSync(path, { recursive: true });
    return path;
  }
}
