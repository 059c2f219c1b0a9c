// What ten rules of a user's add to the CPU time of `lint`, when each has every listener and does nothing.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BIN } from "../real-agents/agents.js";
import { alternating, here, odd, passing, reportRatio, scratch, usageOf } from "./measure.js";

const EVENTS = 100_000;
const KINDS = ["plain", "async"];

const [, signals] = /SIGNALS\b.*?= \[(.*?)\]/s.exec(readFileSync(here("../../src/session/signals.ts"), "utf8"));

/** Each rule is written out, since V8 treats ten closures of one function better than ten functions. */
function idleRules(kind) {
  const listeners = signals.replaceAll(/"(\w+)"/g, `${kind === "async" ? "async " : ""}$1() {}`);
  const rule = (_, index) =>
    `{ id: "ours/idle-${index}", severity: "note", summary: "Nothing", fix: "Nothing.", create: () => ({${listeners}}) }`;
  return `import { defineRule } from "acp-check";
    export const rules = [${Array.from({ length: 10 }, rule)}].map(defineRule);`;
}

const FILES = {
  ...Object.fromEntries(KINDS.map((kind) => [`${kind}.mjs`, idleRules(kind)])),
  ...Object.fromEntries(KINDS.map((kind) => [`${kind}.json`, `{ "modules": ["./${kind}.mjs"] }`])),
  "none.mjs": "export const rules = [];",
  "none.json": "{}",
  // Only the call is counted, without the start of Node.
  "api.mjs": `import { lint } from "acp-check";
    const { rules } = await import("./" + process.argv[3] + ".mjs");
    const before = process.cpuUsage();
    await lint([process.argv[2]], { extraRules: rules });
    const { user, system } = process.cpuUsage(before);
    console.log((user + system) / 1000);`,
};

const command = (traces, rules) => usageOf(BIN, "lint", traces, "--config", `${rules}.json`).cpuMs;
const call = (traces, rules) => Number(passing("api.mjs", traces, rules).stdout);

function compare(input, cpuMsOf, traces) {
  const [none, ...withRules] = alternating(7, ...["none", ...KINDS].map((rules) => () => cpuMsOf(traces, rules)));
  for (const [index, kind] of KINDS.entries())
    reportRatio(`Ten idle rules, ${kind}: ${input}`, [withRules[index], none], 1.2);
}

/** Events that an agent can cause without end, each made from the message of a chunk. */
const updating = (update) => (message, index) => ({
  from: "agent",
  line: JSON.stringify({ ...message, params: { ...message.params, update: update(index) } }),
});
const FLOODS = {
  chunks: updating((index) => ({ sessionUpdate: "agent_message_chunk", content: { type: "text", text: `${index} ` } })),
  "tool updates": updating((index) => ({
    sessionUpdate: index === 0 ? "tool_call" : "tool_call_update",
    toolCallId: "t1",
    title: `Step ${index}`,
  })),
  "stdout logs": (_, index) => ({ from: "agent", line: `log ${index}` }),
  "stderr logs": (_, index) => ({ event: "stderr", text: `log ${index}` }),
};

/** Writes a copy of a trace with many more events ahead of its first chunk. */
function flooded(trace, eventOf) {
  const lines = readFileSync(join(scratch, trace), "utf8").split("\n");
  const at = lines.findIndex((line) => line.includes("agent_message_chunk"));
  const { t, line } = JSON.parse(lines[at]);
  const events = Array.from({ length: EVENTS }, (_, index) =>
    JSON.stringify({ t, ...eventOf(JSON.parse(line), index) }),
  );
  writeFileSync(join(scratch, "flood.ndjson"), lines.slice(0, at).concat(events, lines.slice(at)).join("\n"));
  return "flood.ndjson";
}

export function ownRules() {
  mkdirSync(join(scratch, "node_modules"));
  symlinkSync(here("../.."), join(scratch, "node_modules/acp-check"), "junction");
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(scratch, name), text);
  passing(BIN, "--trace-dir", "turn", "--only", "turn/text", ...odd("instant"));
  compare("one turn, command", command, "turn");
  for (const [name, eventOf] of Object.entries(FLOODS))
    compare(`${EVENTS.toLocaleString("en")} ${name}`, call, flooded("turn/turn.text.ndjson", eventOf));
  passing(BIN, "--trace-dir", "suite", "--", process.execPath, here("../../dist/sample-agent.js"), "--model");
  compare("default suite, command", command, "suite");
}
