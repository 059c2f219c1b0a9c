// From a save to the word on the scenario that failed last, less the time that the agent is at work in that scenario.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { BIN } from "../real-agents/agents.js";
import { here, median, report, scratch } from "./measure.js";

const SCENARIO = "stop.max-tokens";
const script = (file, ...words) =>
  `#!/bin/sh\nexec "${process.execPath}" "${here(`../../dist/${file}`)}" ${words.join(" ")} --model\n`;

function agentsMs() {
  const events = readFileSync(join(scratch, `watched/${SCENARIO}.ndjson`), "utf8")
    .trimEnd()
    .split("\n")
    .map(JSON.parse);
  return events.findLast(({ line }) => line?.includes("stopReason")).t;
}

export async function watch() {
  const save = (text) => writeFileSync(join(scratch, "agent.sh"), text, { mode: 0o755 });
  const [faulty, sound] = [script("faulty-agent.js", "token-limit-as-end-turn"), script("sample-agent.js")];
  const times = [];
  for (let round = 0; round < 3; round++) {
    save(faulty);
    const words = [BIN, "--watch", "--trace-dir", "watched", "--skip", "cancel", "./agent.sh"];
    const child = spawn(process.execPath, words, { cwd: scratch, env: { PATH: process.env.PATH } });
    let savedAt;
    for await (const line of createInterface(child.stdout)) {
      if (line.startsWith("gone")) break;
      if (!line.startsWith("Watching")) continue;
      if (savedAt) throw new Error("The fault was not said to be gone.");
      savedAt = performance.now();
      save(sound);
    }
    const tookMs = performance.now() - savedAt;
    child.kill("SIGINT");
    child.stdout.resume();
    await once(child, "exit");
    times.push([tookMs, agentsMs()]);
  }
  const detail = `${median(times.map(([all]) => all)).toFixed(0)} ms in all`;
  report(
    "From a save to its result, beyond the agent's time",
    median(times.map(([all, own]) => all - own)),
    "ms",
    300,
    detail,
  );
}
