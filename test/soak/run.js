// Whole default runs, too many for every commit: run.js clean | lost-prompt | faults [NAME...]. docs/architecture.md says what each shows.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { FAULTS } from "../../dist/faults.js";
import { check } from "../../dist/index.js";

const SAMPLE = [process.execPath, resolve(import.meta.dirname, "../../dist/sample-agent.js")];
const sample = (scriptedModel) => (scriptedModel ? [...SAMPLE, "--model"] : SAMPLE);
const faultsOf = ({ findings }) =>
  findings
    .filter(({ severity }) => severity !== "note")
    .map(({ severity, rule, scenarios }) => `${severity} ${rule} in ${scenarios}`);

async function clean() {
  for (let run = 0; run < 20; run++) {
    const hogs = Array.from({ length: run < 10 ? 0 : availableParallelism() }, () =>
      spawn(process.execPath, ["-e", "while (performance.now() < 600000);"]),
    );
    const scriptedModel = run % 4 !== 3;
    const report = await check({ command: sample(scriptedModel), scriptedModel }).finally(() => {
      for (const hog of hogs) hog.kill();
    });
    console.log(run + 1, hogs.length > 0 ? "busy" : "idle", report.verdict, ...faultsOf(report), ...report.notices);
    assert.deepEqual([report.verdict, faultsOf(report)], ["pass", []]);
  }
}

async function lose(nth, action) {
  const counter = mkdtempSync(join(tmpdir(), "acp-check-soak-"));
  // A run with no model sends fewer prompts.
  const scriptedModel = nth > 70 || nth % 2 === 0;
  const meddler = [
    process.execPath,
    resolve(import.meta.dirname, "../agents/meddler.js"),
    counter,
    "prompt",
    String(nth),
    action,
  ];
  try {
    const report = await check({ command: [...meddler, ...sample(scriptedModel)], scriptedModel, timeout: "10s" });
    console.log(
      action,
      nth,
      scriptedModel ? "scripted" : "no model",
      report.verdict,
      ...faultsOf(report),
      ...report.notices,
    );
    assert.ok(existsSync(join(counter, "done")), `The run had no prompt ${nth}.`);
    assert.notEqual(report.verdict, "pass");
  } finally {
    rmSync(counter, { recursive: true });
  }
}

async function lostPrompt() {
  for (let nth = 1; nth <= 197; nth += 7) await Promise.all(["kill", "swallow"].map((action) => lose(nth, action)));
}

/** The tests play only the scenarios that show a fault. Here it must be found among all, in used processes and in a crowd. */
async function faults(names) {
  const isInSuite = ({ only, snapshot }) => only && !snapshot;
  const missed = [];
  for (const name of names.length > 0
    ? names
    : [...FAULTS.keys()].filter((one) => isInSuite(FAULTS.get(one).shownBy))) {
    const { trips, shownBy } = FAULTS.get(name);
    const { only, repeat, ...options } = shownBy;
    const command = [process.execPath, resolve(import.meta.dirname, "../../dist/faulty-agent.js"), name, "--model"];
    const { findings } = await check({ command, scriptedModel: true, ...options, include: only });
    const found = findings.map(({ rule }) => rule);
    const lacking = trips.filter((rule) => !found.includes(rule));
    console.log(name, lacking.length > 0 ? `MISSED ${lacking}; found ${found}` : "found");
    if (lacking.length > 0) missed.push(name);
  }
  assert.deepEqual(missed, []);
}

const [part, ...names] = process.argv.slice(2);
if (part === "faults") await faults(names);
else
  for (const [name, run] of Object.entries({ clean, "lost-prompt": lostPrompt }))
    if (part === undefined || [part, ...names].includes(name)) await run();
