import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import type { Workspace } from "../../machine/workspace.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import type { JsonObject } from "../../support/json.js";
import { LIMITS, showBytes } from "../../support/limits.js";
import { withLineFeeds } from "../../support/text.js";
import { Refusal } from "../peer.js";
import type { FileTrouble, FileWays } from "../profiles/profile.js";
import { noFile, outsideWorkspace } from "../profiles/usual-ways.js";

/** Where a path leads once links are followed, even if its end does not exist yet. Nothing for a dangling link. */
function destinationOf(path: string): string | undefined {
  if (existsSync(path)) return realpathSync.native(path);
  const parent = dirname(path) === path ? undefined : destinationOf(dirname(path));
  if (parent === undefined) return undefined;
  const destination = join(parent, basename(path));
  if (existsSync(destination)) return realpathSync.native(destination);
  return lstatSync(destination, { throwIfNoEntry: false }) ? undefined : destination;
}

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

const formatted = (text: string): string =>
  text &&
  `${text
    .split("\n")
    .map((line) => line.trimEnd())
    .join("\n")
    .trimEnd()}\n`;

/** Serves `fs/*` in one client's ways, and never beyond the scenario's own folders. */
export class WorkspaceFiles {
  constructor(
    private readonly workspace: Pick<Workspace, "path" | "scratch" | "buffers">,
    private readonly ways: FileWays,
  ) {}

  read({ path, line, limit }: JsonObject): JsonObject {
    const { dropsCarriageReturns, joinsLines } = this.ways;
    const text = this.textOf(path);
    const lines = (dropsCarriageReturns ? withLineFeeds(text) : text).split("\n");
    const start = typeof line === "number" ? Math.max(0, line - 1) : 0;
    const end = typeof limit === "number" ? start + Math.max(0, limit) : lines.length;
    if (start >= lines.length) this.refuseFor("past-end", path, lines.length);
    const hasLastBreak = !joinsLines && start < end && end < lines.length;
    return { content: lines.slice(start, end).join("\n") + (hasLastBreak ? "\n" : "") };
  }

  write({ path, content }: JsonObject): JsonObject | null {
    const file = this.confine(path, "write-outside");
    if (typeof content !== "string")
      throw new Refusal({ code: ERROR.invalidParams, message: "content must be a string" });
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, this.ways.formats ? formatted(content) : content);
    this.workspace.buffers.delete(file);
    return this.ways.writeResult;
  }

  private textOf(path: unknown): string {
    const file = this.confine(path, "read-outside");
    const unsaved = this.ways.readsBuffers ? this.workspace.buffers.get(file) : undefined;
    if (unsaved !== undefined) return unsaved;
    if (!existsSync(file)) {
      this.refuseFor("missing", path);
      return "";
    }
    if (statSync(file).size > LIMITS.servedFileBytes) {
      const message = `The file is larger than acp-check's limit of ${showBytes(LIMITS.servedFileBytes)}`;
      throw new Refusal({ code: ERROR.internal, message });
    }
    const text = readFileSync(file, "utf8");
    if (text.includes("\0")) this.refuseFor("binary", path);
    return text;
  }

  private confine(path: unknown, outside: FileTrouble): string {
    if (typeof path !== "string" || !isAbsolute(path))
      throw new Refusal({ code: ERROR.invalidParams, message: "path must be absolute" });
    const file = destinationOf(path);
    if (file === undefined || !isInside(this.workspace.path, file)) {
      this.refuseFor(outside, path);
      if (file === undefined || !isInside(this.workspace.scratch, file)) throw new Refusal(outsideWorkspace());
    }
    // Opening a named pipe would block the harness.
    if (existsSync(file) && !statSync(file).isFile())
      throw new Refusal((this.ways.errors["no-file"] ?? noFile)(path, 0));
    return file;
  }

  /** Returns if the client serves such a request. */
  private refuseFor(trouble: FileTrouble, path: unknown, lines = 0): void {
    const error = this.ways.errors[trouble]?.(String(path), lines);
    if (error) throw new Refusal(error);
  }
}
