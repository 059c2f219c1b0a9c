import { mkdirSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ScriptedTexts } from "../model/scripted-texts.js";
import { StoredReplies } from "../model/stored-replies.js";
import { reasonOf, UsageError } from "../support/errors.js";
import { removeFolder } from "../support/folders.js";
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
  /** A provider remembers across the agent's restarts. */
  readonly storedReplies = new StoredReplies();
  readonly scriptedTexts = new ScriptedTexts();
  /** So does a session: the message ids that each has given to prompts. */
  readonly receipts = new Map<unknown, Set<unknown>>();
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
