// Builds a commit for the benchmark to compare with, once. That needs the network and the repository's history.
import { execFileSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";

const ROOT = resolve(import.meta.dirname, "../..");

export function binAt(revision) {
  const commit = execFileSync("git", ["rev-parse", "--verify", `${revision}^{commit}`], {
    cwd: ROOT,
    encoding: "utf8",
  }).trim();
  const folder = join(ROOT, ".cache", commit);
  if (!existsSync(join(folder, "dist/index.d.ts"))) {
    rmSync(folder, { recursive: true, force: true });
    execFileSync("git", ["clone", "--quiet", "--no-checkout", ROOT, folder]);
    execFileSync("git", ["checkout", "--quiet", commit], { cwd: folder });
    execFileSync("npm", ["ci", "--no-audit", "--no-fund"], { cwd: folder });
  }
  return join(folder, "bin/acp-check.js");
}
