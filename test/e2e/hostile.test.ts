import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test, vi } from "vitest";
import { SYSTEM } from "../../src/machine/system/index.js";
import { shellLine } from "../../src/support/text.js";
import { BIN, folderWith, odd, ROOT, reportFrom } from "../support/cli.js";

const running = (token) =>
  SYSTEM.processes()
    .map((entry) => entry.command())
    .filter((command) => command.includes(token) && !command.includes(BIN));

/** Starts a whole default run in which the temporary folder, the memory and the agent's processes can be watched. */
function watchedRun(commandFor, flags) {
  const [folder, tmp, token] = [folderWith(), folderWith(), randomUUID()];
  const args = [
    "--import",
    join(ROOT, "test/support/usage.js"),
    BIN,
    "--json",
    "report.json",
    ...flags,
    "--",
    ...commandFor(token),
  ];
  const child = execa(process.execPath, args, {
    cwd: folder,
    reject: false,
    env: { TMPDIR: tmp, USAGE_FILE: join(folder, "usage.json") },
  });
  const outcome = child.then(({ exitCode, stdout, stderr }) => {
    expect(stderr).toBe("");
    expect(stdout.split("\n").length).toBeLessThan(250);
    expect(JSON.parse(readFileSync(join(folder, "usage.json"), "utf8")).peakMb).toBeLessThan(400);
    expect(readdirSync(tmp)).toEqual([]);
    expect(running(token)).toEqual([]);
    return { exitCode, stdout, report: JSON.parse(readFileSync(join(folder, "report.json"), "utf8")) };
  });
  return { child, token, outcome };
}

test.concurrent.for([
  ["endless-line", 3, /longer than the limit of 32 MiB/],
  ["endless-turn", 1, /process\/hang/],
  ["binary-noise", 1, /transport\/utf8/],
  ["deep-json", 3, /deeper than the limit of 500 levels/],
  ["endless-stderr", 1, /process\/hang/],
  ["request-flood", 3, /limit of 10000 requests/],
  ["never-reads", 1, /initialize had no reply/],
  ["closes-stdout", 1, /closed its stdout while session\/prompt was awaited/],
  ["dies-mid-line", 1, /was ended by SIGKILL while session\/prompt was awaited/],
  ["ignores-sigterm", 1, /process\/hang/],
])("%s ends with a verdict, a short report and nothing left behind", async ([name, exitCode, text]) => {
  const result = await watchedRun((token) => odd(name, token), ["--timeout", "10s", "--startup-timeout", "10s"])
    .outcome;
  expect(result.stdout).toMatch(text);
  expect(result.exitCode).toBe(exitCode);
});

test("a million different faults make a short report that names the limit", async () => {
  const { report } = await watchedRun(
    (token) => odd("million-faults", token),
    ["--only", "turn/text", "--timeout", "100s"],
  ).outcome;
  expect(report.findings).toHaveLength(21);
  expect(report.findings.at(-1)).toMatchObject({ count: 999_980, message: expect.stringContaining("limit of 20") });
});

test("a wrapper script's grandchild in a new group, holding the pipes, is reported and ended", async () => {
  const wrapper = (token) => [
    join(folderWith({ "run.sh": `#!/bin/sh\n${shellLine(odd("runaway-child", token))}\necho done >&2\n` }), "run.sh"),
  ];
  const { report } = await watchedRun(wrapper, ["--only", "turn/text"]).outcome;
  expect(report.findings).toMatchObject([{ rule: "process/no-orphans" }]);
});

test("a hung agent is waited for once", async () => {
  const { report } = await reportFrom(["--timeout", "4s", "--", ...odd("hangs")]);
  expect(report.findings.filter(({ severity }) => severity === "error")).toMatchObject([
    { rule: "process/hang", count: 1 },
  ]);
  expect(report.scenarios.filter(({ prompts }) => prompts > 0)).toHaveLength(1);
});

test.each([
  ["SIGINT", 130],
  ["SIGTERM", 143],
])("%s stops everything and writes the report so far", async (signal, code) => {
  const { child, token, outcome } = watchedRun((marker) => odd("ignores-sigterm", marker), []);
  await vi.waitFor(() => expect(running(token)).not.toEqual([]), 20_000);
  process.kill(child.pid, signal);
  expect(await outcome).toMatchObject({ exitCode: code, report: { interrupted: true, verdict: "inconclusive" } });
});
