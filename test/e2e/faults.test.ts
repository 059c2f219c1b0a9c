import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "vitest";
import { FAULTS, REGISTRY_FAULTS } from "../../fixtures/faults/index.js";
import { lint } from "../../src/index.js";
import { folderWith, reportFrom, rulesOf } from "../support/cli.js";

// Those that take exploring are in explore.test.ts.
test.concurrent.for([...FAULTS].filter(([, { shownBy }]) => !shownBy.explore))(
  "%s trips exactly its rules, live and in its saved traces",
  async ([name, { trips }], { expect }) => {
    const traces = join(folderWith(), "traces");
    const { report, screen } = await reportFrom(["demo", "--fault", name, "--trace-dir", traces]);
    expect(rulesOf(report), screen).toEqual(trips.toSorted());
    expect(JSON.parse(JSON.stringify(await lint([traces])))).toEqual(report);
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
