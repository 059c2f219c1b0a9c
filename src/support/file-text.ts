import { existsSync, readFileSync, statSync } from "node:fs";
import { LIMITS } from "./limits.js";

/** Nothing for what is no file, or is past the limit. */
export function fileText(path: string): string | undefined {
  const stats = existsSync(path) ? statSync(path) : undefined;
  return stats?.isFile() && stats.size <= LIMITS.servedFileBytes ? readFileSync(path, "utf8") : undefined;
}
