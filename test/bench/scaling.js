// How CPU time grows with the length of a conversation, live and in lint.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { BIN } from "../real-agents/agents.js";
import { here, odd, reportRatio, scratch, usageOf } from "./measure.js";

const busy = (...args) => [process.execPath, here("busy-agent.js"), ...args.map(String)];
const SCRIPTED = ["--scripted-model", "--", ...busy("model")];

/** By what grows: the larger count, the body of a scenario that has that many, and the words that start its agent. */
const LOADS = {
  turns: [19_000, (count) => [`for (let n = 0; n < ${count}; n++) await session.prompt("Hi");`, odd("instant")]],
  "tool calls": [19_000, (count) => ['await session.prompt("Hi");', busy("tool-calls", count)]],
  "model requests, one a turn": [
    4900,
    (count) => [`for (let n = 0; n < ${count}; n++) await session.prompt("Hi " + driver.mark());`, SCRIPTED],
  ],
  "model requests in one turn": [
    4900,
    (count) => [
      `await session.prompt("Hi", { model: [...Array(${count}).fill({ call: { name: "look" } }), { say: "Done." }] });`,
      SCRIPTED,
    ],
  ],
};

function cpuMsOf([body, agent]) {
  writeFileSync(
    join(scratch, "load.js"),
    `export const load = { id: "own/load", summary: "", async run(driver) { const session = await driver.open(); ${body} } };`,
  );
  writeFileSync(join(scratch, "load.json"), JSON.stringify({ modules: ["./load.js"], timeout: "5m" }));
  const live = usageOf(BIN, "--config", "load.json", "--only", "own/load", "--trace-dir", "load", ...agent);
  return { run: live.cpuMs, lint: usageOf(BIN, "lint", "load").cpuMs };
}

export function scaling() {
  for (const [what, [most, loadOf]] of Object.entries(LOADS)) {
    const [many, few] = [most, most / 10].map((count) => cpuMsOf(loadOf(count)));
    for (const how of ["run", "lint"]) reportRatio(`CPU to ${how} ${most} ${what}`, [many[how], few[how]], 11);
  }
}
