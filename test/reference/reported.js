// reported.js FOLDER: plays the whole suite to an agent of FOLDER/cases, once for each of its faults.
import assert from "node:assert/strict";
import { join } from "node:path";
import { execa } from "execa";
import { BIN } from "../real-agents/agents.js";

const agent = [process.execPath, join(process.argv[2], "cases/reported-faults.mjs")];

// Faults from public reports, each with the rule and severity that the default suite must give it, and no other error or warning.
const REPORTED = {
  clean: [],
  "auth-any-method": ["warning auth/unknown-method"],
  "cancel-status-as-text": ["note turn/own-text"],
  "command-silent": ["warning turn/slash-command"],
  "dangling-tool-call": ["error model/tool-pairing"],
  "failed-as-completed": ["warning tool/status"],
  "image-bad-url": ["warning model/attachments"],
  "load-then-mute": ["warning turn/empty"],
  "mcp-tools-not-offered": ["warning mcp/tool"],
  "queued-answer-lost": ["warning turn/queued"],
  "subagent-flattened": ["warning subagent/text"],
  "thinking-as-message": ["warning turn/reasoning"],
  "usage-cumulative": ["warning turn/usage"],
};

async function compare(name, due) {
  const args = [BIN, "--scripted-model", "--json", "-", "--", ...agent, name];
  const { stdout, stderr } = await execa(process.execPath, args, { reject: false });
  const { findings, conclusive } = JSON.parse(stdout);
  const lines = new Set(findings.map(({ severity, rule }) => `${severity} ${rule}`));
  assert.deepEqual(
    [conclusive, [...lines].filter((line) => !line.startsWith("note") || due.includes(line))],
    [true, due],
    `${name}\n${stderr}`,
  );
  console.log(`${name}: ${due.join(", ") || "no finding"}`);
}

// Two at a time, since a run keeps less than one core busy.
const waiting = Object.entries(REPORTED);
async function takeTurns() {
  while (waiting.length > 0) await compare(...waiting.shift());
}
await Promise.all([takeTurns(), takeTurns()]);
