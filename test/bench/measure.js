// What the benchmark's parts share: running Node, and reporting a figure against its target.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

export const here = (path) => resolve(import.meta.dirname, path);
export const scratch = mkdtempSync(join(tmpdir(), "acp-check-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export const odd = (...args) => [process.execPath, here("../agents/odd.js"), ...args.map(String)];
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

// Settings such as NODE_EXTRA_CA_CERTS slow every start of Node alike, which would flatter a ratio.
const env = { PATH: process.env.PATH, USAGE_FILE: join(scratch, "usage.json") };
const now = () => performance.timeOrigin + performance.now();

export function node(...args) {
  const startedAt = now();
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { env, cwd: scratch, encoding: "utf8" });
  return { stdout, stderr, status, startedAt, wallMs: now() - startedAt };
}

export function passing(...args) {
  const run = node(...args);
  if (run.status !== 0) throw new Error(`The measured run failed:\n${run.stdout}${run.stderr}`);
  return run;
}

/** The CPU time and peak memory of the process itself, without its agent's. */
export function usageOf(...args) {
  passing("--import", here("../support/usage.js"), ...args);
  return JSON.parse(readFileSync(env.USAGE_FILE, "utf8"));
}

/** Takes the measures in turn, so that a change in the machine's speed touches all alike, and gives each one's median. */
export function alternating(times, ...measures) {
  const rounds = Array.from({ length: times }, () => measures.map((measure) => measure()));
  return measures.map((_, index) => median(rounds.map((round) => round[index])));
}

/** A figure with no target is only shown. */
export function report(measure, value, unit, target, detail = "") {
  const isMissed = target !== undefined && !(value <= target);
  if (isMissed) process.exitCode = 1;
  const [mark, goal] = target === undefined ? ["", ""] : [isMissed ? "MISSED" : "ok", `at most ${target}`];
  console.log(
    `${mark.padEnd(6)} ${measure.padEnd(52)} ${`${value.toFixed(2)} ${unit}`.padEnd(12)} ${goal.padEnd(12)} ${detail}`,
  );
}

export function reportRatio(measure, [ours, theirs], target, unit = "ms") {
  report(
    measure,
    ours / theirs,
    "times",
    target,
    `${ours.toFixed(unit === "s" ? 1 : 0)} ${unit} against ${theirs.toFixed(unit === "s" ? 1 : 0)} ${unit}`,
  );
}
