import { existsSync, mkdirSync, mkdtempSync, realpathSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, sep } from "node:path";
import { removeFolder } from "../support/disk.js";
import { reasonOf, UsageError } from "../support/errors.js";
import { cleanUpByExit } from "./agent/leftovers.js";

/** A space breaks a path that is not quoted, and both break a URI that is not decoded. No system decomposes this letter. */
const NAME = "my wørkspace";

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
  /** The project, by a path with no links in it. */
  readonly path: string;
  /** A symbolic link to it, while the scenario at hand goes through one. */
  link: string | undefined;
  /** By real path, the text of each file that has unsaved edits in the client's editor. */
  readonly buffers = new Map<string, string>();

  constructor(usersFolder: string | undefined) {
    this.path = usersFolder === undefined ? this.folder(NAME) : realpathSync.native(usersFolder);
  }

  /** The project, as the agent is told of it. */
  get cwd(): string {
    return this.link ?? this.path;
  }

  /** Chooses how the next scenario reaches the project. */
  enter(throughLink = false): void {
    this.link = throughLink ? join(this.folder("linked"), NAME) : undefined;
    // On Windows, only a junction can be made without privileges.
    if (this.link && !existsSync(this.link)) symlinkSync(this.path, this.link, "junction");
  }

  /** An agent may name a file by the link's path or by the real one. This gives the real one for both. */
  withoutLink(path: string): string {
    const { link } = this;
    return link && `${path}${sep}`.startsWith(`${link}${sep}`) ? this.path + path.slice(link.length) : path;
  }

  folder(name: string): string {
    const path = join(this.scratch, name);
    mkdirSync(path, { recursive: true });
    return path;
  }
}
