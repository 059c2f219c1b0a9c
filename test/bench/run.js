// Measures acp-check beside its yardsticks, in one run. docs/performance.md gives the method.
// With --real-agents it also times the real agents, and must then run with no network.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { AGENTS, BIN, checkRealAgent } from "../real-agents/agents.js";

const here = (path) => resolve(import.meta.dirname, path);
const scratch = mkdtempSync(join(tmpdir(), "acp-check-bench-"));
const odd = (...args) => [process.execPath, here("../agents/odd.js"), ...args.map(String)];
// Settings such as NODE_EXTRA_CA_CERTS slow every start of Node alike, which would flatter a ratio.
const env = { PATH: process.env.PATH, USAGE_FILE: join(scratch, "usage.json") };
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const now = () => performance.timeOrigin + performance.now();

function node(...args) {
  const startedAt = now();
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { env, cwd: scratch, encoding: "utf8" });
  return { stdout, stderr, status, startedAt, wallMs: now() - startedAt };
}

/** The CPU time and peak memory of the process itself, without its agent's. */
function usageOf(...args) {
  const { status, stdout, stderr } = node("--import", here("../support/usage.js"), ...args);
  if (status !== 0) throw new Error(`The measured run failed:\n${stdout}${stderr}`);
  return JSON.parse(readFileSync(env.USAGE_FILE, "utf8"));
}

let missed = 0;
function report(measure, value, unit, target, detail = "") {
  if (!(value <= target)) missed++;
  console.log(
    `${value <= target ? "ok    " : "MISSED"} ${measure.padEnd(44)} ${`${value.toFixed(2)} ${unit}`.padEnd(12)} at most ${`${target} ${unit}`.padEnd(10)} ${detail}`,
  );
}

function flood() {
  const turn = (chunks, ...flags) =>
    usageOf(BIN, "--only", "turn/text", "--timeout", "5m", ...flags, ...odd("chunks", chunks));
  const pairs = Array.from({ length: 3 }, () => [
    turn(2_000_000),
    usageOf(here("floor-client.js"), ...odd("chunks", 2_000_000)),
  ]);
  const [ours, floor] = [0, 1].map((side) => median(pairs.map((pair) => pair[side].cpuMs)));
  report(
    "CPU for 2,000,000 chunks, against the floor",
    ours / floor,
    "times",
    2.5,
    `${ours.toFixed(0)} ms against ${floor.toFixed(0)} ms`,
  );
  const atTenth = (usage) => `${usage.peakMb.toFixed(0)} MB at 200,000`;
  report("Peak memory there", Math.max(...pairs.map(([{ peakMb }]) => peakMb)), "MB", 200, atTenth(turn(200_000)));
  const linted = (chunks) => {
    turn(chunks, "--trace-dir", "traces");
    return usageOf(BIN, "lint", "traces");
  };
  report("Peak memory to lint that trace", linted(2_000_000).peakMb, "MB", 200, atTenth(linted(200_000)));
}

function manyTurns() {
  const lintCpuMs = (turns) => {
    writeFileSync(
      join(scratch, "turns.js"),
      `export const scenarios = [{ id: "own/turns", summary: "", async run(driver) {
        const session = await driver.open();
        for (let turn = 0; turn < ${turns}; turn++) await session.prompt("Hi");
      } }];`,
    );
    writeFileSync(join(scratch, "turns.json"), JSON.stringify({ modules: ["./turns.js"] }));
    usageOf(BIN, "--config", "turns.json", "--only", "own/turns", "--trace-dir", "turns", ...odd("instant"));
    return usageOf(BIN, "lint", "turns").cpuMs;
  };
  const [few, many] = [1900, 19_000].map(lintCpuMs);
  report(
    "CPU to lint 19,000 turns, against 1,900",
    many / few,
    "times",
    10,
    `${many.toFixed(0)} ms against ${few.toFixed(0)} ms`,
  );
}

function latencyError() {
  const delayMs = 200;
  const { stdout } = node(
    BIN,
    "--only",
    "cancel/mid-stream",
    "--repeat",
    "15",
    "--json",
    "-",
    ...odd("cancels-after", delayMs),
  );
  const errors = JSON.parse(stdout).cancellations.map(({ latencyMs }) => Math.abs(latencyMs - delayMs));
  report(
    "Error in a cancel latency, median",
    median(errors),
    "ms",
    5,
    `most ${Math.max(...errors).toFixed(1)} ms in ${errors.length} trials`,
  );
}

function startUp() {
  const stamp = join(scratch, "spawned");
  const pairs = Array.from({ length: 15 }, () => {
    const { startedAt } = node(BIN, "--", "sh", "-c", 'date +%s%N > "$0"', stamp);
    return [Number(readFileSync(stamp, "utf8")) / 1e6 - startedAt, node("-e", "0").wallMs];
  });
  const [ours, bare] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  report(
    "Start to the agent's spawn, against node -e 0",
    ours / bare,
    "times",
    6,
    `${ours.toFixed(0)} ms against ${bare.toFixed(0)} ms`,
  );
}

console.log(`Node ${process.version}, ${availableParallelism()} cores`);
try {
  flood();
  manyTurns();
  latencyError();
  startUp();
  report(
    "Default suite, agent that answers at once",
    median([1, 2, 3].map(() => node(BIN, ...odd("instant")).wallMs)) / 1000,
    "s",
    15,
  );
  if (process.argv.includes("--real-agents"))
    for (const name of AGENTS) {
      const run = checkRealAgent(name);
      report(`Default suite, ${name}`, run.seconds, "s", 120, `verdict: ${run.report.verdict}`);
    }
  else console.log("The real agents were left out; docs/performance.md says how to add them.");
} finally {
  rmSync(scratch, { recursive: true });
}
process.exitCode = missed > 0 ? 1 : 0;
