// Each interface on a small input and on ten times as much, in acp-check's own CPU time.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BIN } from "../real-agents/agents.js";
import { here, odd, reportRatio, scratch, usageOf } from "./measure.js";

const SAMPLE = [process.execPath, here("../../dist/sample-agent.js"), "--model"];
const calls = (count) => [process.execPath, here("busy-agent.js"), "tool-calls", String(count)];

function write(name, text) {
  writeFileSync(join(scratch, name), text);
  return name;
}

function fresh(name) {
  rmSync(join(scratch, name), { recursive: true, force: true });
  return name;
}

/** A scenario file whose turns each have a session of their own. */
function turns(count) {
  const step = (index) => ({ prompt: `Question ${index}`, session: `s${index}`, model: { say: `Answer ${index}` } });
  const steps = Array.from({ length: count }, (_, index) => step(index));
  return ["--scenario", write("turns.json", JSON.stringify({ id: "ours/turns", steps })), "--only", "ours/turns"];
}

function traced(...words) {
  usageOf(BIN, "--trace-dir", fresh("traces"), ...words);
  return "traces";
}

function recorded(chunks) {
  const record = ["--import", here("../support/usage.js"), BIN, "record", "--out", fresh("recording.ndjson"), "--"];
  const env = { PATH: process.env.PATH, USAGE_FILE: join(scratch, "record.json") };
  const client = [here("floor-client.js"), process.execPath, ...record, ...odd("chunks", chunks)];
  execFileSync(process.execPath, client, { cwd: scratch, env });
  return JSON.parse(readFileSync(env.USAGE_FILE, "utf8"));
}

function api(count) {
  const script = `import { converse } from ${JSON.stringify(pathToFileURL(here("../../dist/index.js")))};
    await converse({ command: ${JSON.stringify(calls(1))} }, async (driver) => {
      const agent = await driver.start();
      for (let n = 0; n < ${count}; n++) await (await agent.newSession()).prompt("Hi");
    });`;
  return usageOf(write("api.mjs", script));
}

function compared(count) {
  const words = ["--snapshot", fresh("snapshot.yaml"), ...turns(count), "--", ...SAMPLE];
  usageOf(BIN, "--update-snapshot", ...words);
  return usageOf(BIN, ...words);
}

/** By interface and what grows: the larger count, and how to measure one. */
const INTERFACES = {
  "init, tool calls": [10_000, (count) => usageOf(BIN, "init", "--config", fresh("init.json"), "--", ...calls(count))],
  "prompt, tool calls": [10_000, (count) => usageOf(BIN, "prompt", "Hi", "--", ...calls(count))],
  "prompt, chunks": [500_000, (count) => usageOf(BIN, "prompt", "Hi", "--", ...odd("chunks", count))],
  "record, chunks": [500_000, recorded],
  "a scenario file, sessions": [500, (count) => usageOf(BIN, ...turns(count), "--", ...SAMPLE)],
  "lint, sessions": [500, (count) => usageOf(BIN, "lint", traced(...turns(count), "--", ...SAMPLE))],
  "--replay, sessions": [
    240,
    (count) =>
      usageOf(BIN, "--replay", join(traced(...turns(count), "--", ...SAMPLE), "ours.turns.ndjson"), "--", ...SAMPLE),
  ],
  "--explore, seconds": [20, (count) => usageOf(BIN, "--explore", `${count}s`, "--seed", "1", "--", ...SAMPLE)],
  "--html, tool calls": [
    10_000,
    (count) => usageOf(BIN, "--only", "turn/text", "--html", fresh("page.html"), ...calls(count)),
  ],
  "a snapshot, sessions": [500, compared],
  "the API, sessions": [5000, api],
};

export function interfaces() {
  for (const [what, [most, measure]] of Object.entries(INTERFACES))
    reportRatio(
      `CPU of ${what}: ${most} against ${most / 10}`,
      [most, most / 10].map((count) => measure(count).cpuMs),
      11,
    );
}
