import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../dist/index.js";
import { cli, faultLines, faulty, folderWith, isAlive, only, reportFrom, SAMPLE } from "../support/cli.js";

const statusesOf = ({ scenarios }) => Object.fromEntries(scenarios.map(({ id, status }) => [id, status]));

test("the first failure ends the run, and lint says the same of its traces", async () => {
  const unseen = { rule: "schema/valid", subject: "never seen", scenario: "tool/allow" };
  const cwd = folderWith({ "known.json": { version: 1, findings: [unseen] } });
  const flags = ["--baseline", "known.json"];
  const live = await reportFrom(["--bail", ...flags, "--trace-dir", "traces", ...faulty("banner"), "--model"], { cwd });
  const { report } = live;
  const left = report.scenarios.length - 1;
  expect(live.exitCode).toBe(1);
  expect(left).toBeGreaterThan(50);
  expect(report).toMatchObject({ bailed: left, interrupted: false, conclusive: false, staleBaseline: [] });
  expect(faultLines(report)).toEqual([expect.stringContaining("error transport/stdout-json")]);
  expect(report.scenarios.filter(({ prompts }) => prompts > 0).map(({ id }) => id)).toEqual(["turn/text"]);
  expect(live.screen).toContain(`${left} of ${left + 1} scenarios were cut off or not begun`);
  expect(live.screen).not.toMatch(/interrupted/i);
  expect((await reportFrom(["lint", "traces", ...flags], { cwd })).report).toEqual(report);

  const alone = await reportFrom(["lint", "traces/tool.allow.ndjson"], { cwd });
  expect(alone.report).toMatchObject({ verdict: "inconclusive", bailed: 1, findings: [] });
});

test("a scenario under way is ended at once, is not judged, and leaves no process or folder", async () => {
  const folder = folderWith();
  const pids = join(folder, "pids");
  const never = new Promise(() => {});
  let isHeld: (value?: unknown) => void;
  const held = new Promise((resolve) => (isHeld = resolve));
  const scenario = (id, run) => ({ id, summary: id, run });
  const report = await check({
    command: ["sh", "-c", 'echo $$ >> "$0"; exec "$@"', pids, ...SAMPLE, "--model"],
    bail: true,
    only: ["turn/text", "ours"],
    traceDir: folder,
    extraScenarios: [
      scenario("ours/waits", async (driver) => {
        const session = await driver.open();
        await session.prompt("Hello");
        isHeld();
        await never;
      }),
      scenario("ours/fails", async (driver) => {
        await driver.open();
        await held;
        expect("this").toBe("that");
      }),
    ],
  });
  expect(statusesOf(report)).toEqual({ "turn/text": "ran", "ours/waits": "not-exercised", "ours/fails": "ran" });
  expect(report).toMatchObject({ verdict: "fail", bailed: 1, interrupted: false });
  expect(report.findings.filter(({ severity }) => severity !== "note")).toMatchObject([{ rule: "expect/met" }]);
  expect(readFileSync(pids, "utf8").trim().split("\n").map(Number).map(isAlive)).toEqual([false, false, false]);
  const { home } = JSON.parse(readFileSync(join(folder, "ours.waits.ndjson"), "utf8").split("\n")[1]);
  expect(() => readdirSync(home)).toThrow("ENOENT");
});

const STDOUT = "transport/stdout-json";

test.concurrent.each([
  ["a warning", { rules: { [STDOUT]: "warning" } }, "pass", undefined],
  ["a warning under strict", { rules: { [STDOUT]: "warning" }, strict: true }, "fail", 1],
  ["a rule that is off", { rules: { [STDOUT]: "off" } }, "pass", undefined],
])("only what fails the run stops it: %s", async (_, policy, verdict, bailed) => {
  const command = [...faulty("banner"), "--model"];
  const report = await check({ command, only: ["turn/text", "tool/allow"], bail: true, ...policy });
  expect([report.verdict, report.bailed]).toEqual([verdict, bailed]);
});

test("a config's bail is set aside to write a baseline, and a known finding stops nothing", async () => {
  const config = { command: [...faulty("banner"), "--model"], bail: true, baseline: "known.json" };
  const cwd = folderWith({ "acp-check.config.json": config });
  for (const flags of [["--update-baseline"], []]) {
    const { report } = await reportFrom([...only("turn/text", "tool/allow"), ...flags], { cwd });
    expect([report.verdict, statusesOf(report)]).toEqual(["pass", { "turn/text": "ran", "tool/allow": "ran" }]);
  }
});

test("a difference from the snapshot stops the run, and nothing that was not played is called gone", async () => {
  const cwd = folderWith();
  const flags = [...only("turn/text", "tool/allow", "tool/write"), "--snapshot", "facts.yaml"];
  expect((await cli([...flags, "--update-snapshot", ...SAMPLE, "--model"], { cwd })).exitCode).toBe(0);
  const path = join(cwd, "facts.yaml");
  writeFileSync(path, readFileSync(path, "utf8").replace("loadSession", "loadNothing"));
  const { report } = await reportFrom([...flags, "--bail", "--trace-dir", "traces", ...SAMPLE, "--model"], { cwd });
  expect(report).toMatchObject({ verdict: "fail", bailed: 2 });
  const changed = report.findings.flatMap(({ diff = [] }) => diff).filter((line) => /^[-+]/.test(line));
  expect(changed.length).toBeGreaterThan(0);
  expect(changed.filter((line) => !/load(Session|Nothing)/.test(line))).toEqual([]);
  const linted = await reportFrom(["lint", "traces", "--snapshot", "facts.yaml"], { cwd });
  expect(faultLines(linted.report)).toEqual(faultLines(report));
});

test.each([[["--baseline", "known.json", "--update-baseline"]], [["--update-snapshot"]], [["--explore", "1s"]]])(
  "--bail does not go with %s",
  async (flags) =>
    expect(await cli(["--bail", ...flags, ...SAMPLE], { cwd: folderWith() })).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("--bail does not go with it"),
    }),
);
