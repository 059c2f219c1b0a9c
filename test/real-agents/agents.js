import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join, resolve } from "node:path";

export const AGENTS = ["claude", "codex", "gemini", "opencode"];
export const BIN = resolve(import.meta.dirname, "../../bin/acp-check.js");
export const FOLDER = resolve(import.meta.dirname, "../../fixtures/real-agents");

/** These are other people's programs, so they get no network to call home on. */
export function insistOnIsolation() {
  if (!existsSync(join(FOLDER, "node_modules"))) throw new Error("Run `npm run agents:install` first.");
  if (
    Object.values(networkInterfaces())
      .flat()
      .some(({ internal }) => !internal)
  ) {
    throw new Error("Run the real agents with loopback as the only network; docs/real-agents.md says how.");
  }
}

export function checkRealAgent(name) {
  insistOnIsolation();
  const startedAt = performance.now();
  const { stdout, stderr } = spawnSync(
    process.execPath,
    [BIN, "--config", join(FOLDER, `${name}.config.json`), "--json", "-"],
    { encoding: "utf8" },
  );
  if (!stdout) throw new Error(`No report for ${name}:\n${stderr}`);
  return { report: JSON.parse(stdout), screen: stderr, seconds: (performance.now() - startedAt) / 1000 };
}
