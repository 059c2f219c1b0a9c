// What ten rules of a user's add to the CPU time of `lint`, when each listens to everything and does nothing.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BIN } from "../real-agents/agents.js";
import { alternating, here, odd, passing, reportRatio, scratch, usageOf } from "./measure.js";

const LISTENERS = "message update toolCall agentRequest request settled modelRequest observation turn process end";

const FILES = {
  "idle.mjs": `export const rules = Array.from({ length: 10 }, (_, index) => ({
    id: "ours/idle-" + index, severity: "note", summary: "Nothing", fix: "Nothing.",
    create: () => ({ ${LISTENERS.replaceAll(/\w+/g, "$&() {},")} }),
  }));`,
  "own.json": '{ "modules": ["./idle.mjs"] }',
  "none.json": "{}",
  // Only the call is counted, without the start of Node.
  "api.mjs": `import { lint } from "${pathToFileURL(here("../../dist/index.js"))}";
    import { rules } from "./idle.mjs";
    const before = process.cpuUsage();
    await lint([process.argv[2]], { extraRules: process.argv[3] === "own" ? rules : [] });
    const { user, system } = process.cpuUsage(before);
    console.log((user + system) / 1000);`,
};

const ROUTES = {
  CLI: (traces, rules) => usageOf(BIN, "lint", traces, "--config", `${rules}.json`).cpuMs,
  API: (traces, rules) => Number(passing("api.mjs", traces, rules).stdout),
};

const flood = (chunks) => ["--only", "turn/text", "--timeout", "5m", ...odd("chunks", chunks)];
const INPUTS = {
  "one short turn": flood(3),
  "20,000 chunks": flood(20_000),
  "500,000 chunks": flood(500_000),
  "a default run": ["--", process.execPath, here("../../dist/sample-agent.js"), "--model"],
};

export function ownRules() {
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(scratch, name), text);
  for (const [input, words] of Object.entries(INPUTS)) {
    passing(BIN, "--trace-dir", input, ...words);
    for (const [route, cpuMsOf] of Object.entries(ROUTES)) {
      const measures = ["own", "none"].map((rules) => () => cpuMsOf(input, rules));
      reportRatio(`Ten idle rules, ${route}, ${input}`, alternating(7, ...measures), 1.2);
    }
  }
}
