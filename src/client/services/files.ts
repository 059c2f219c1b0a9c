import { existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { ERROR } from "../../protocol/jsonrpc.js";
import type { JsonObject } from "../../support/json.js";
import { LIMITS, showBytes } from "../../support/limits.js";
import { Refusal } from "../peer.js";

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

/** The offset that lies a number of lines after `start`. */
function afterLines(bytes: Buffer, start: number, lines: number): number {
  let offset = start;
  for (let left = lines; left >= 1 && offset < bytes.length; offset++) if (bytes[offset] === 0x0a) left--;
  return offset;
}

/** Serves `fs/*` from one folder and nowhere else. `root` has no links in it. */
export class WorkspaceFiles {
  constructor(private readonly root: string) {}

  read({ path, line, limit }: JsonObject): JsonObject {
    const file = this.confine(path);
    if (!existsSync(file)) throw new Refusal(ERROR.notFound, "Resource not found");
    if (statSync(file).size > LIMITS.servedFileBytes) {
      throw new Refusal(
        ERROR.internal,
        `The file is larger than acp-check's limit of ${showBytes(LIMITS.servedFileBytes)}`,
      );
    }
    const bytes = readFileSync(file);
    const start = typeof line === "number" ? afterLines(bytes, 0, line - 1) : 0;
    return {
      content: bytes.toString("utf8", start, typeof limit === "number" ? afterLines(bytes, start, limit) : undefined),
    };
  }

  write({ path, content }: JsonObject): JsonObject {
    const file = this.confine(path);
    if (typeof content !== "string") throw new Refusal(ERROR.invalidParams, "content must be a string");
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return {};
  }

  private confine(path: unknown): string {
    if (typeof path !== "string" || !isAbsolute(path)) throw new Refusal(ERROR.invalidParams, "path must be absolute");
    const file = destinationOf(path);
    if (file === undefined || !isInside(this.root, file))
      throw new Refusal(ERROR.invalidParams, "path is outside the workspace");
    // Opening a named pipe would block the harness.
    if (existsSync(file) && !statSync(file).isFile()) throw new Refusal(ERROR.invalidParams, "path is not a file");
    return file;
  }
}
