// ordinary.js FOLDER: the correct habits of an agent of FOLDER/cases must be clean, alone, in pairs and all at once.
import assert from "node:assert/strict";
import { join } from "node:path";
import { check } from "../../dist/index.js";

const agent = [process.execPath, join(process.argv[2], "cases/ordinary.mjs")];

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
const waiting = [
  // Of two wrappings or two summaries, one would hide the other. These get the whole suite.
  { habits: allBut("json-prompt", "local-summary", "allowlist") },
  { habits: allBut("xml-prompt", "summarises", "allowlist") },
  ...HABITS.flatMap((habit, index) => [onSome(habit), ...HABITS.slice(0, index).map((other) => onSome(other, habit))]),
];

const unclean = [];
async function takeTurns() {
  while (waiting.length > 0) {
    const { habits, only } = waiting.shift();
    const { verdict, findings } = await check({
      command: [...agent, ...habits],
      only,
      repeat: only && 1,
      strict: true,
    });
    const faults = findings.filter(({ severity }) => severity !== "note").map(({ rule }) => rule);
    const line = `${habits.join(" ")}: ${[verdict, ...faults].join(", ")}`;
    console.log(line);
    if (verdict !== "pass" || faults.length > 0) unclean.push(line);
  }
}
// Two at a time, since a run keeps less than one core busy.
await Promise.all([takeTurns(), takeTurns()]);
assert.deepEqual(unclean, []);
