// ordinary.js FOLDER [faults|habits]: each fault of an agent of FOLDER/cases must be found, though it is legal ACP.
// Its correct habits must be clean, alone, in pairs and all at once.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { check } from "../../dist/index.js";

const [, , folder, part] = process.argv;
const agent = [process.execPath, join(folder, "cases/ordinary.mjs")];

// Each with the scenario that shows it, the finding that it is due, and any options that this takes.
const FAULTS = {
  "auto-still-asks": ["tool/modes", "warning config/mode-applies"],
  "ignores-persona": ["config/flags", "warning config/mode-applies", { flags: [["--persona=Be terse."]] }],
  "no-tools": ["turn/text", "warning tool/offered"],
  "hides-replayed-calls": ["session/load", "warning session/replay-content"],
  "drops-tool-history": ["session/load", "warning model/history"],
  "load-drops-new": ["session/load", "error session/load-replay"],
  "list-empty": ["session/list", "warning session/list"],
  "garbles-prompt": ["turn/content", "warning model/text-intact"],
  "cuts-prompt": ["turn/streaming", "warning model/text-intact"],
  "trims-chunks": ["turn/content", "warning turn/text-intact"],
  "eats-newlines": ["turn/content", "warning turn/text-intact"],
  "eats-markup": ["turn/content", "warning turn/text-intact"],
  "misleading-permission": ["tool/allow", "warning permission/names-work"],
  "allows-after-wait": ["tool/error", "warning permission/waits"],
  "once-is-always": ["tool/allow", "warning permission/once"],
  "reject-sticks": ["tool/reject", "warning permission/once"],
  "plan-still-writes": ["tool/modes", "note config/mode-applies"],
  "forgets-old": ["session/long", "warning model/history"],
  "stamps-prompt": ["session/long", "warning model/cache"],
  "opens-port": ["turn/text", "note process/ports"],
};

// With any habits, it mishandles a call whose arguments are malformed.
const KNOWN = JSON.parse(readFileSync(join(import.meta.dirname, "ordinary.baseline.json"), "utf8")).findings;

const HABITS = [
  "router",
  "title-ja",
  "planner",
  "summarises",
  "local-summary",
  "reminder",
  "xml-prompt",
  "json-prompt",
  "allowlist",
];
// Between them: a history, rounds of tools, a rejection, a new process, a failed request and a cancel.
const SOME = ["turn/several", "tool/rounds", "tool/reject", "session/load", "stop/model-error", "cancel/mid-stream"];

/** A scenario that is named must be exercised, and an agent that forbids the command asks nobody about it. */
const onSome = (...habits) => ({
  habits,
  only: habits.includes("allowlist") ? SOME.filter((id) => id !== "tool/reject") : SOME,
});
const allBut = (...habits) => HABITS.filter((habit) => !habits.includes(habit));
const MIXES = [
  // Of two wrappings or two summaries, one would hide the other. These get the whole suite.
  { habits: allBut("json-prompt", "local-summary", "allowlist") },
  { habits: allBut("xml-prompt", "summarises", "allowlist") },
  ...HABITS.flatMap((habit, index) => [onSome(habit), ...HABITS.slice(0, index).map((other) => onSome(other, habit))]),
];

const wrong = [];
function record(line, isRight) {
  console.log(line);
  if (!isRight) wrong.push(line);
}

async function findingsWith(switches, scenario, options) {
  const { findings } = await check({ command: [...agent, ...switches], only: [scenario], repeat: 1, ...options });
  return [...new Set(findings.map(({ severity, rule }) => `${severity} ${rule}`))];
}

async function checkFault([name, [scenario, due, options]]) {
  const found = await findingsWith([name], scenario, options);
  record(`${name}: ${found.join(", ") || "no finding"}`, found.includes(due));
}

/** Shows that a fault's finding is the fault's doing. */
async function checkWithoutFault([scenario, options]) {
  const found = await findingsWith([], scenario, options);
  const dues = Object.values(FAULTS).map(([, due]) => due);
  record(`no fault, in ${scenario}: ${found.join(", ") || "no finding"}`, !found.some((line) => dues.includes(line)));
}

async function checkHabits({ habits, only }) {
  const { verdict, findings } = await check({
    command: [...agent, ...habits],
    only,
    repeat: only && 1,
    strict: true,
    baseline: KNOWN,
  });
  const faults = findings.filter(({ severity, known }) => severity !== "note" && !known).map(({ rule }) => rule);
  record(`${habits.join(" ")}: ${[verdict, ...faults].join(", ")}`, verdict === "pass" && faults.length === 0);
}

const scenarios = new Map(Object.values(FAULTS).map(([scenario, , options]) => [scenario, options]));
const PARTS = {
  faults: [
    ...Object.entries(FAULTS).map((fault) => () => checkFault(fault)),
    ...[...scenarios].map((scenario) => () => checkWithoutFault(scenario)),
  ],
  habits: MIXES.map((mix) => () => checkHabits(mix)),
};
const waiting = part === undefined ? Object.values(PARTS).flat() : PARTS[part];
assert.ok(waiting, `The parts are ${Object.keys(PARTS).join(" and ")}.`);

async function takeTurns() {
  while (waiting.length > 0) await waiting.shift()();
}
// Two at a time, since a run keeps less than one core busy.
await Promise.all([takeTurns(), takeTurns()]);
assert.deepEqual(wrong, []);
