import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { FAULTS } from "../../fixtures/faults/index.js";
import { allSteps } from "../../src/drive/steps/step-facts.js";
import { explore } from "../../src/features/explore/explore.js";
import { SeededConversations } from "../../src/features/explore/generate/seeded.js";
import { lint } from "../../src/index.js";
import { published } from "../../src/report/json.js";
import { ABLE } from "../support/abilities.js";
import { cli, faultLines, faulty, folderWith, reportFrom, SAMPLE } from "../support/cli.js";

/** Bounded by a count and not by time, so that a slow machine finds the same. */
const exploring = (command, most, more = {}) =>
  explore(
    { command: [...command, "--model"], scriptedModel: true, jobs: 2, ...more },
    { seed: 1, timeMs: 600_000, most },
  );

test.for([...FAULTS].filter(([, { shownBy }]) => shownBy.explore))(
  "%s is found and shrunk, and its file fails on that agent alone",
  { timeout: 400_000 },
  async ([name, { trips }]) => {
    const traceDir = join(folderWith(), "traces");
    const { exploration, ...report } = await exploring(faulty(name), 14, { traceDir });
    expect([...new Set(exploration.found.map(({ rule }) => rule))]).toEqual(trips);
    expect(await lint([traceDir])).toEqual(published(report));
    const [{ text, steps, isMinimal, recurrences, rule, subject }] = exploration.found;
    expect([steps <= 4, isMinimal, recurrences], text).toEqual([true, true, 5]);
    const cwd = folderWith({ "found.yaml": text });
    const run = async (command) =>
      (
        await reportFrom(
          ["--scripted-model", "--scenario", "found.yaml", "--only", "found", "--", ...command, "--model"],
          { cwd },
        )
      ).report;
    expect(faultLines(await run(faulty(name)))).toEqual([`error ${rule} ${subject}`]);
    expect((await run(SAMPLE)).verdict).toBe("pass");
  },
);

test("the sample agent passes, and a known finding is not shrunk", async () => {
  const { verdict, findings, exploration } = await exploring(SAMPLE, 8);
  expect([verdict, findings, exploration.found]).toEqual(["pass", [], []]);
  const steps = allSteps(
    Array.from({ length: 8 }, (_, index) =>
      new SeededConversations({ ...ABLE, choices: [] }, 1).steps(index + 1),
    ).flat(),
  );
  expect(exploration.covered.turns).toBe(1 + steps.filter(({ prompt }) => prompt).length);
  const known = await exploring(faulty("dotted-tool-name"), 0);
  const baseline = known.findings.map(({ rule, subject }) => ({ rule, subject }));
  expect([
    known.exploration.found.length,
    (await exploring(faulty("dotted-tool-name"), 0, { baseline })).exploration.found,
  ]).toEqual([1, []]);
});

test("Ctrl-C keeps what was found", async () => {
  const cwd = folderWith();
  const running = cli(["--explore", "10m", "--save-scenarios", "acp", "--", ...faulty("dotted-tool-name"), "--model"], {
    cwd,
  });
  for await (const line of running.iterable()) if (line.includes("model/request-form")) running.kill("SIGINT");
  const { stdout, exitCode } = await running;
  expect([exitCode, readdirSync(join(cwd, "acp"))]).toEqual([
    130,
    [expect.stringMatching(/^model-request-form.*yaml$/)],
  ]);
  expect(stdout).toMatch(/not run again; saved as acp.*Explored \d+ conversations? with --seed \d+.*INTERRUPTED/s);
});

test("an agent that never asks the model gets one prompt, and no pass", async () => {
  const { report } = await reportFrom(["--explore", "10m", "--", ...SAMPLE]);
  expect([report.verdict, report.scenarios.map(({ prompts }) => prompts)]).toEqual(["inconclusive", [1]]);
});

test("a fault that only one client brings out is saved as a file for that client", async () => {
  const { exploration } = await exploring(faulty("shell-line-as-command"), 3, { client: ["desktop", "zed"] });
  expect(exploration.found).toMatchObject([
    { rule: "terminal/command", client: "zed", text: expect.stringMatching(/^client: zed$/m) },
  ]);
});
