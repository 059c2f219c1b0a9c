import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { FAULTS, REGISTRY_FAULTS } from "../../fixtures/faults/index.js";
import { check, lint } from "../../src/index.js";
import { faulty, folderWith, reportFrom, rulesOf, SAMPLE } from "../support/cli.js";

/** These scenarios measure time while nothing else works, which a run that shares our event loop cannot arrange. */
const TIMED = /^(cancel\/|desktop\/during-turn|session\/concurrent)/;

const asJson = (report) => JSON.parse(JSON.stringify(report));

async function play(name, shownBy, traceDir) {
  const isTimed = shownBy.only.some((id) => TIMED.test(id)) || FAULTS.get(name).trips.includes("cancel/latency");
  if (isTimed) return reportFrom(["demo", "--fault", name, "--trace-dir", traceDir]);
  const options = { scriptedModel: true, ...shownBy };
  if (options.snapshot) await check({ command: [...SAMPLE, "--model"], ...options, updateSnapshot: true });
  const report = await check({ command: [...faulty(name), "--model"], ...options, traceDir });
  return { report, screen: JSON.stringify([report.findings, report.notices], null, 2) };
}

// Those that take exploring are in explore.test.ts.
test.concurrent.for([...FAULTS].filter(([, { shownBy }]) => !shownBy.explore))(
  "%s trips exactly its rules, live and in its saved traces",
  async ([name, { trips, shownBy }], { expect }) => {
    const traces = join(folderWith(), "traces");
    const snapshot = shownBy.snapshot && join(folderWith(), shownBy.snapshot);
    const { report, screen } = await play(name, { ...shownBy, snapshot }, traces);
    expect(rulesOf(report), screen).toEqual(trips.toSorted());
    expect(asJson(await lint([traces], { snapshot }))).toEqual(asJson(report));
  },
);

test.concurrent.for([...REGISTRY_FAULTS])(
  "%s trips exactly its rules, and leaves no file behind",
  async ([name, { trips }], { expect }) => {
    const temporary = folderWith();
    const { report, screen } = await reportFrom(["demo", "--fault", name], { env: { TMPDIR: temporary } });
    expect(rulesOf(report), screen).toEqual(trips);
    expect(readdirSync(temporary)).toEqual([]);
  },
);
