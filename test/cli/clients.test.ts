import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { PROFILES } from "../../src/client/profiles/index.js";
import { converse } from "../../src/index.js";
import { cli, faultLines, faulty, folderWith, only, reportFrom, SAMPLE } from "../support/cli.js";
import * as t from "../support/traces.js";

const agent = (command) => ["--", ...command, "--model"];
const as = (...clients) => clients.flatMap((client) => ["--client", client]);
const textOf = (...path) => readFileSync(join(...path), "utf8");

test.concurrent("a fault of one client names it in every report, and in a Rerun line that shows it again", async () => {
  const cwd = folderWith();
  const env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: join(cwd, "summary.md") };
  const flags = [...as("desktop", "codecompanion"), ...only("turn/text", "client/login"), "--junit", "acp.xml"];
  const { stdout, exitCode } = await cli([...flags, ...agent(faulty("login-not-implemented"))], { cwd, env });
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/^error +client\/login .* only in CodeCompanion/m);
  expect(stdout).toMatch(/^Clients\n.*\n {2}Desktop +pass .*\n {2}CodeCompanion +fail +1 /im);
  expect(stdout).toMatch(/Rerun .*--only client\/login --client codecompanion -- /);
  expect(textOf(cwd, "summary.md")).toMatch(/\| Desktop \| pass \|.*\n\| CodeCompanion \| fail \| 1 \|/i);
  expect(textOf(cwd, "acp.xml")).toMatch(/<failure[^>]*CodeCompanion/);
});

test.concurrent("a baseline's entry covers only its client, and one with none covers Desktop", async () => {
  const stored = { version: 1, findings: [{ rule: "transport/stdout-json", subject: "not-a-message" }] };
  const cwd = folderWith({ "known.json": JSON.stringify(stored) });
  const noisy = ["--", "sh", "-c", 'echo Starting; exec "$@"', "sh", ...SAMPLE, "--model"];
  const run = async (...flags) =>
    (await reportFrom(["--baseline", "known.json", ...only("turn/text"), ...flags, ...noisy], { cwd })).report;
  const verdicts = ({ clients }) => clients.map(({ verdict }) => verdict);
  expect(verdicts(await run(...as("desktop", "acpx")))).toEqual(["pass", "fail"]);
  expect((await run(...as("acpx"), "--update-baseline")).clients).toMatchObject([{ verdict: "pass", known: 1 }]);
  expect(JSON.parse(textOf(cwd, "known.json")).findings.map(({ client }) => client)).toEqual([undefined, "acpx"]);
  expect(verdicts(await run(...as("desktop", "zed", "acpx")))).toEqual(["pass", "fail", "pass"]);
});

test.concurrent("a snapshot has a part for each client, and an update leaves the others' alone", async () => {
  const cwd = folderWith();
  const run = (command, ...flags) => reportFrom([...only("tool/allow"), ...flags, ...agent(command)], { cwd });
  await run(SAMPLE, "--update-snapshot");
  const [file] = readdirSync(cwd);
  const ofDesktop = textOf(cwd, file);
  const { report: unheld } = await run(SAMPLE, ...as("zed"));
  expect([faultLines(unheld), unheld.notices.join(" ")]).toEqual([[], expect.stringMatching(/Zed.*--update-snapshot/)]);
  await run(SAMPLE, ...as("zed"), "--update-snapshot");
  expect(textOf(cwd, file).startsWith(ofDesktop)).toBe(true);
  const { report } = await run(faulty("shell-line-as-command"), ...as("desktop", "zed"));
  const changes = report.findings.filter(({ rule }) => rule === "snapshot/changed");
  expect(new Set(changes.flatMap(({ clients }) => clients))).toEqual(new Set(["zed"]));
});

test.concurrent("a scenario file is played as the client that it names, or else as each of the run's", async () => {
  const steps = "steps: [{ prompt: Hello }]";
  const cwd = folderWith({ "acp/named.yaml": `client: acpx\n${steps}`, "acp/any.yaml": steps });
  const { report } = await reportFrom(
    ["--scenario", "acp", ...only("ours"), ...as("desktop", "zed"), ...agent(SAMPLE)],
    {
      cwd,
    },
  );
  expect([report.verdict, report.scenarios.map(({ id }) => id)]).toEqual([
    "pass",
    ["ours/any", "ours/any@zed", "ours/named@acpx"],
  ]);
});

test.concurrent("a recording is judged and replayed as its client, with the prompt that overlapped", async () => {
  const { info: clientInfo, capabilities: clientCapabilities } = PROFILES.zed;
  const recording = t.ndjson([
    t.request("initialize", { protocolVersion: 1, clientInfo, clientCapabilities }),
    [t.ok(t.AGENT), t.newSession()],
    t.request("session/prompt", { ...t.S, prompt: [{ type: "text", text: "Go on" }] }, undefined, "stopped"),
    [t.chunk(), t.cancel(), t.prompt(), t.error(-32600, "The agent is busy")],
    t.says({ id: "stopped", result: { stopReason: "cancelled" } }),
  ]);
  const cwd = folderWith({ "zed.ndjson": recording });
  const run = async (...args) => faultLines((await reportFrom(args, { cwd })).report);
  const REFUSED = ["warning client/prompt-behind-stop refused"];
  expect(await run("lint", "zed.ndjson")).toEqual(REFUSED);
  expect(await run("--replay", "zed.ndjson", "--save-scenarios", "acp", ...agent(SAMPLE))).toEqual([]);
  expect(textOf(cwd, "acp", readdirSync(join(cwd, "acp"))[0])).toMatch(/^client: zed$.*behindCancel:/ms);
  expect(await run("--scenario", "acp", ...only("found"), ...agent(faulty("busy-after-stop")))).toEqual(REFUSED);
});

test.concurrent.for(["held", "prompt"])("a prompt behind a cancel at %s never comes too late", async (cancel) => {
  const step = { prompt: "Go on", model: [{ say: "One", hold: "after-first-token" }], cancel };
  const steps = Array.from({ length: 20 }, () => ({ ...step, behindCancel: [{ prompt: "Instead" }] }));
  const cwd = folderWith({ "behind.yaml": JSON.stringify({ id: "mine/behind", client: "zed", steps }) });
  const flags = ["--scenario", "behind.yaml", ...only("mine"), "--trace-dir", "traces"];
  await cli([...flags, ...agent(faulty("busy-after-stop"))], { cwd });
  const [trace] = readdirSync(join(cwd, "traces")).filter((name) => name.includes("behind"));
  expect(textOf(cwd, "traces", trace).match(/The agent is busy/g)).toHaveLength(steps.length);
});

describe("is a usage error", () => {
  test.each([
    [as("Zed"), /Did you mean `zed`/],
    [as("zed,acpx"), /repeat --client/],
    [[...as("zed"), "--protocol", "2"], /Zed is played only in protocol v1/],
    [["prompt", "Hello", ...as("all")], /one client/],
    [only("client/login"), /--client codecompanion/],
  ])("%j", async (flags, message) => {
    const { stderr, exitCode } = await cli([...flags, ...agent(SAMPLE)]);
    expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
  });

  test("an offer that cannot be served", () =>
    expect(converse({ command: SAMPLE }, (driver) => driver.open({ capabilities: { nes: {} } }))).rejects.toThrow(
      /cannot serve the client capability nes/,
    ));
});
