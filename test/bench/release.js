// Builds the release that the benchmark compares with, once. That needs the network and the repository's history.
import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";

export const RELEASE = "36bc645";
const ROOT = resolve(import.meta.dirname, "../..");
const FOLDER = join(ROOT, ".cache", RELEASE);

export function releaseBin() {
  if (!existsSync(join(FOLDER, "dist/types"))) {
    rmSync(FOLDER, { recursive: true, force: true });
    execFileSync("git", ["clone", "--quiet", "--no-checkout", ROOT, FOLDER]);
    execFileSync("git", ["checkout", "--quiet", RELEASE], { cwd: FOLDER });
    execFileSync("npm", ["ci", "--no-audit", "--no-fund"], { cwd: FOLDER });
  }
  return join(FOLDER, "bin/acp-check.js");
}
