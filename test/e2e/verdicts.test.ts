// Live runs on agents that must not pass, and on agents that must not be blamed.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check, converse, lint } from "../../src/index.js";
import {
  cli,
  faultLines,
  folderWith,
  odd,
  only,
  outcomeOf,
  quirky,
  reportFrom,
  SAMPLE,
  unfamiliar,
} from "../support/cli.js";

const newPath = () => join(folderWith(), "state");
const SOME = only("turn/text", "turn/several", "cancel/idle");

describe.concurrent("no pass for", () => {
  test.for([
    ["errors after the first turn", [...SOME, ...quirky("fails-after-first", newPath())], 3, /items is not iterable/],
    [
      "the same under the scripted model",
      ["--scripted-model", ...SOME, ...unfamiliar("fails-later")],
      1,
      /error {2}turn\/completes/,
    ],
    [
      "stalls after the first turn",
      ["--timeout", "3s", ...SOME, ...quirky("stalls-after-first", newPath())],
      3,
      /not answered a prompt after 3 s/,
    ],
    [
      "the same under the scripted model",
      ["--scripted-model", "--timeout", "3s", ...only("turn/several"), ...unfamiliar("stalls-later")],
      1,
      /error {2}process\/hang/,
    ],
    [
      "a rate limit after the first turn",
      [...SOME, ...quirky("limited-after-first", newPath())],
      3,
      /"429 rate limit reached"/,
    ],
    [
      "an agent whose only good turns are cancelled",
      ["--real-model", ...only("cancel/immediate"), "--repeat", "1", ...quirky("fails-unless-cancelled")],
      3,
      /Not seen to work: a whole prompt turn/,
    ],
    [
      "silence after a cancel",
      ["--timeout", "3s", ...only("turn/text", "cancel/mid-stream"), ...quirky("mute-after-cancel")],
      1,
      /error {2}cancel\/next-turn/,
    ],
    [
      "a deadlock on a second session",
      ["--timeout", "4s", ...only("turn/text", "session/concurrent"), ...quirky("stuck-with-two-sessions")],
      1,
      /error {2}session\/isolation.*\n {2}A second session was prompted[\s\S]*→ session\/new/,
    ],
    [
      "a scripted model that is never asked",
      ["--scripted-model", ...only("turn/text"), ...quirky("none")],
      3,
      /never asked the scripted model/,
    ],
    [
      "a named scenario that finds no tool to cancel",
      [...only("cancel/tool"), ...quirky("none")],
      3,
      /cancel\/tool was asked for by name/,
    ],
    ["a named scenario in which no tool is called", [...only("tool/allow"), ...quirky("none")], 3, /called no tool/],
    [
      "a named scenario that needs the scripted model",
      [...only("turn/text", "stop/refusal"), ...quirky("none")],
      3,
      /never called the scripted model/,
    ],
    [
      "a named cancel that is only a race",
      [...only("cancel/immediate"), "--repeat", "1", ...odd("instant")],
      3,
      /may have ended before its cancel/,
    ],
    [
      "an ending that is never served",
      ["prompt", "Hi", "--model-ends", "refusal", "--", ...quirky("none")],
      3,
      /INCONCLUSIVE/,
    ],
    [
      "a cancel that is never due",
      ["prompt", "Hi", "--cancel-at", "tool", "--", ...quirky("none")],
      3,
      /not running when its cancel was due/,
    ],
    ["a rejected tool that ran", ["demo", "--fault", "runs-when-refused"], 1, /error {2}permission\/honoured/],
  ])("%s", async ([, args, exitCode, text], { expect }) => {
    const result = await cli(args);
    expect(result.stdout).toMatch(text);
    expect(result.exitCode).toBe(exitCode);
  });

  test("a crash that the baseline knows only from another scenario", async ({ expect }) => {
    const flags = [
      "--baseline",
      join(folderWith(), "known.json"),
      ...only("turn/text", "turn/several", "turn/content"),
    ];
    expect((await cli([...flags, "--update-baseline", ...quirky("dies-on-link")])).exitCode).toBe(0);
    expect((await cli([...flags, ...quirky("dies-on-link")])).exitCode).toBe(0);
    const { report } = await reportFrom([...flags, ...quirky("dies-on-second-turn")]);
    expect(report).toMatchObject({
      verdict: "fail",
      findings: [{ rule: "process/crash", scenarios: ["turn/several", "turn/content"] }],
    });
  });
});

test("a crash on a request ahead of initialize is a warning", async () => {
  const { report } = await reportFrom([...only("turn/text", "handshake/early-request"), ...quirky("dies-when-early")]);
  expect([report.verdict, faultLines(report)]).toEqual(["pass", ["warning process/crash before-initialize"]]);
});

test("a mark of the user's own silences no rule", async () => {
  const { report } = await converse({ command: quirky("dies-on-link") }, async (driver) => {
    const session = await driver.open();
    await session.prompt("Hi");
    await session.request(
      "session/prompt",
      { prompt: Array(2).fill({ type: "text", text: "Hi" }) },
      { probe: "after-lunch" },
    );
  });
  expect(faultLines(report)).toEqual(["error process/crash session/prompt"]);
});

describe.concurrent("no blame for", () => {
  test.for([
    ["the harness standing still", ["--timeout", "3s", ...only("turn/text"), ...quirky("freezes-client", "4000")]],
    ["reading a large file line by line", ["--timeout", "8s", ...only("turn/text"), ...quirky("reads-line-by-line")]],
    ["deleting only sessions that are closed", [...only("session/delete"), ...quirky("keeps-active-sessions")]],
  ])("%s", async ([, args], { expect }) => {
    const { report } = await reportFrom(args);
    expect([report.verdict, report.findings]).toEqual(["pass", []]);
  });

  test("a lock that is held while starting, but a warning that says so", async ({ expect }) => {
    const traceDir = folderWith();
    const scenarios = ["turn/text", "turn/several", "turn/content", "session/new", "cancel/idle"];
    const report = await check({
      command: quirky("locks-while-starting", newPath()),
      only: scenarios,
      jobs: 6,
      isolate: true,
      traceDir,
    });
    expect([report.verdict, faultLines(report)]).toEqual(["pass", ["warning process/first-try beside-others"]]);
    expect(report.findings[0]).toMatchObject({
      message: expect.stringContaining("Tried again alone"),
      rerunNeeds: expect.stringContaining("--jobs 1"),
    });
    expect(report.scenarios.map(({ status }) => status)).toEqual(scenarios.map(() => "ran"));
    expect(await lint([traceDir])).toEqual(report);
  });

  const AFTER_BAD_MODE = { only: ["turn/text", "config/options", "cancel/idle"], jobs: 1 };

  test("a process that took a bad probe, which is not passed on", async ({ expect }) => {
    const traceDir = folderWith();
    const report = await check({ ...AFTER_BAD_MODE, command: quirky("spoilt-by-bad-mode"), traceDir });
    expect([report.verdict, faultLines(report)]).toEqual(["pass", []]);
    expect(readFileSync(join(traceDir, "cancel.idle.ndjson"), "utf8")).not.toContain("takeover");
  });

  test("a process that a probe spoilt unseen, but a warning that names the scenario", async ({ expect }) => {
    const report = await check({
      only: ["turn/text", "session/list", "cancel/idle"],
      jobs: 1,
      command: quirky("spoilt-by-bad-cursor"),
    });
    expect([report.verdict, faultLines(report)]).toEqual(["pass", ["warning process/first-try used-process"]]);
    expect(report.findings[0].message).toContain("In a process that had run turn/text, session/list");
  });

  test("offering only options that hold for good: the turn is cancelled, as a user would", async ({ expect }) => {
    const traceDir = folderWith();
    const { result, report } = await converse({ command: quirky("offers-only-always"), traceDir }, async (driver) =>
      (await driver.open()).prompt("Hi", { permission: "allow" }),
    );
    const trace = readFileSync(join(traceDir, readdirSync(traceDir)[0]), "utf8");
    expect(trace).toMatch(/session\/cancel[\s\S]*outcome\\":\\"cancelled/);
    expect([result.stopReason, outcomeOf(report, "cancel/stop-reason")]).toEqual(["cancelled", "passed"]);
  });
});

test("a failed assertion in a user's scenario is a finding, and every report is written", async () => {
  const module = `import assert from "node:assert/strict";
    export const scenario = { id: "ours/words", summary: "", async run(driver) {
      assert.equal((await (await driver.open()).prompt("Hi")).text, "Hello"); } };`;
  const cwd = folderWith({ "checks.mjs": module, "acp-check.config.json": { command: SAMPLE, modules: "checks.mjs" } });
  const { report, exitCode } = await reportFrom(["--only", "ours", "--junit", "junit.xml"], { cwd });
  expect([exitCode, faultLines(report)]).toEqual([1, ["error expect/met ours/words"]]);
  expect(readFileSync(join(cwd, "junit.xml"), "utf8")).toContain("An assertion failed");
});

test("a failed assertion in a conversation is passed on to its caller", () =>
  expect(converse({ command: SAMPLE }, async () => assert.fail("mine"))).rejects.toThrow("mine"));
