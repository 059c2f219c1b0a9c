import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removeFolder } from "../support/disk.js";
import { reasonOf, UsageError } from "../support/errors.js";
import { cleanUpByExit } from "./agent/leftovers.js";

function makeScratch(): string {
  try {
    return realpathSync.native(mkdtempSync(join(tmpdir(), "acp-check-")));
  } catch (error) {
    throw new UsageError(
      `Cannot make a temporary folder in ${tmpdir()}: ${reasonOf(error)}. Set TMPDIR to one that can be written.`,
    );
  }
}

/** The temporary folders of one scenario. */
export class Workspace {
  /** For what the agent is not meant to see as its project. */
  readonly scratch = makeScratch();
  readonly remove = cleanUpByExit({ folder: this.scratch }, () => removeFolder(this.scratch));
  /** Made only for an agent that gets a new HOME. */
  readonly home = join(this.scratch, "home");
  readonly cwd: string;

  constructor(usersFolder: string | undefined) {
    this.cwd = usersFolder === undefined ? this.folder("workspace") : realpathSync.native(usersFolder);
  }

  folder(name: string): string {
    const path = join(this.scratch, name);
    mkdirSync(path, { recursive: true });
    return path;
  }
}
