import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { parse, stringify } from "yaml";
import { check } from "../../src/index.js";
import { SCENARIOS } from "../../suites/index.js";
import { cli, faulty, folderWith, only, outcomeOf, reportFrom, SAMPLE } from "../support/cli.js";

const FILE = "acp-snapshot.yaml";
const RULE = "snapshot/changed";
const CHOSEN = only("turn/text", "tool/allow", "tool/reject");
const SOUND = ["--", ...SAMPLE, "--model"];
const CHANGED = ["--", ...faulty("lost-tool-kind"), "--model"];

const textIn = (cwd, name = FILE) => readFileSync(join(cwd, name), "utf8");

let accepted;
/** The sound agent's traces, and the changed one's. */
let sound;
let changed;

beforeAll(async () => {
  const cwd = folderWith();
  [sound, changed] = [join(cwd, "sound"), join(cwd, "changed")];
  const [{ stdout }] = await Promise.all([
    cli([...CHOSEN, "--update-snapshot", "--trace-dir", sound, ...SOUND], { cwd }),
    cli([...CHOSEN, "--trace-dir", changed, ...CHANGED], { cwd: folderWith() }),
  ]);
  expect(stdout).toMatch(/Snapshot +Wrote \d+ facts to acp-snapshot\.yaml/);
  accepted = textIn(cwd);
});

const withSnapshot = (files = {}) => folderWith({ [FILE]: accepted, ...files });

describe.concurrent("a run", () => {
  test("compares with the usual file, and says how much", async () => {
    const { report, screen, exitCode } = await reportFrom([...only("tool/allow"), ...SOUND], { cwd: withSnapshot() });
    expect([exitCode, outcomeOf(report, RULE)]).toEqual([0, "passed"]);
    expect(screen).toContain(`Compared ${report.snapshot.facts} facts with ${FILE}: nothing has changed.`);
  });

  test("does not exercise the rule without a snapshot, and writes none", async () => {
    const cwd = folderWith();
    const { report } = await reportFrom(["lint", sound], { cwd });
    expect([outcomeOf(report, RULE), existsSync(join(cwd, FILE))]).toEqual(["not-exercised", false]);
  });

  test("fails on a change, which its Rerun line shows again and its Fix accepts", async () => {
    const cwd = folderWith({ "our file.yaml": accepted });
    const run = () => reportFrom([...CHOSEN, "--snapshot", "our file.yaml", ...CHANGED], { cwd });
    const { report, exitCode } = await run();
    const [{ diff, location, scenarios, evidence, rerun, fix }] = report.findings;
    expect([exitCode, report.causes.length, scenarios]).toEqual([1, 1, ["tool/allow", "tool/reject"]]);
    expect(diff.join("\n")).toMatch(/^- .*execute.*\n\+ .*other/m);
    expect(accepted.split("\n")[location.line - 1]).toContain("execute");
    expect(evidence.map(({ text }) => text).join()).toContain("tool_call");
    const shell = async (line) => (await execa("sh", ["-c", line], { cwd, reject: false })).stdout;
    expect(await shell(rerun)).toContain(diff[2]);
    expect(await shell(fix.split("accept it with: ")[1])).toMatch(/Updated our file\.yaml.*other/s);
    expect((await run()).exitCode).toBe(0);
  });

  test("stops at a change with --bail", async () => {
    const { report } = await reportFrom([...CHOSEN, "--bail", "--jobs", "1", ...CHANGED], { cwd: withSnapshot() });
    expect(report).toMatchObject({ verdict: "fail", bailed: 1, findings: [{ rule: RULE }] });
  });

  test("that is inconclusive writes nothing, and says so", async () => {
    const cwd = withSnapshot();
    const args = ["--update-snapshot", "--scripted-model", ...only("turn/text"), "--", ...SAMPLE];
    const { report, exitCode } = await reportFrom(args, { cwd });
    expect([exitCode, report.snapshot.outcome, textIn(cwd)]).toEqual([3, "kept", accepted]);
    expect(report.notices.join()).toContain(`The snapshot ${FILE} was left as it was`);
  });

  test("that cannot get to the model is inconclusive, and finds no change", async () => {
    const { report } = await reportFrom([...CHOSEN, "--scripted-model", "--", ...SAMPLE], { cwd: withSnapshot() });
    expect([report.verdict, outcomeOf(report, RULE)]).toEqual(["inconclusive", "not-exercised"]);
  });

  test("writes the facts of an agent that has findings", async () => {
    const snapshot = join(folderWith(), FILE);
    const command = [...faulty("banner"), "--model"];
    const report = await check({ command, only: ["turn/text"], snapshot, updateSnapshot: true });
    expect([report.verdict, report.snapshot.outcome, existsSync(snapshot)]).toEqual(["fail", "written", true]);
  });

  test("finds the config's file beside it, and does not take it for a scenario", async () => {
    const config = { command: SOUND.slice(1), snapshot: "acp/facts.yaml", scenarios: "acp/*.yaml" };
    const cwd = folderWith({
      "sub/c.json": config,
      "sub/acp/facts.yaml": accepted,
      "sub/acp/hi.yaml": "steps:\n  - prompt: Hi\n",
    });
    const { report } = await reportFrom(["--config", "sub/c.json", ...only("ours/hi")], { cwd });
    expect(report.findings).toMatchObject([
      { message: "The snapshot lacks the conversation ours/hi.", location: { file: "sub/acp/facts.yaml" } },
    ]);
  });

  test("drops a deleted scenario, and says what it cannot judge for one that it left out", async () => {
    const edited = parse(accepted);
    Object.assign(edited.conversations, { "ours/deleted": "as usual" });
    const cwd = folderWith({ [FILE]: stringify(edited) });
    const skipped = SCENARIOS.filter(({ id }) => id !== "turn/text").flatMap(({ id }) => ["--skip", id]);
    const { report } = await reportFrom([...skipped, ...SOUND], { cwd });
    expect(report.findings.filter(({ rule }) => rule === RULE)).toMatchObject([
      { diff: ["  conversations:", "-   ours/deleted: as usual"], rerun: expect.stringContaining("--skip") },
    ]);
    expect(report.notices.join()).toMatch(/did not see \d+ lines .* did not play tool\/allow, tool\/reject/);
  });

  test.for([
    ["prompt", "Hi", "--scripted-model"],
    ["--explore", "1s"],
  ])("of %s sets the config's snapshot aside", async (args) => {
    const cwd = folderWith({ "acp-check.config.json": { command: SOUND.slice(1), snapshot: "none.yaml" } });
    const { report, exitCode } = await reportFrom(args, { cwd });
    expect([exitCode, report.snapshot]).toEqual([0, undefined]);
  });
});

describe.concurrent("lint", () => {
  test("writes the same bytes as the run", async () => {
    const cwd = folderWith();
    await cli(["lint", sound, "--update-snapshot"], { cwd });
    expect(textIn(cwd)).toBe(accepted);
  });

  test("of one trace updates its facts, and keeps the rest", async () => {
    const cwd = withSnapshot();
    const { stdout } = await cli(["lint", join(changed, "tool.allow.ndjson"), "--update-snapshot"], { cwd });
    const [was, now] = [accepted, textIn(cwd)].map((text) => parse(text));
    const added = now.tools.shell.filter((line) => !was.tools.shell.includes(line));
    expect(added).toEqual([expect.stringMatching(/^shown as other /)]);
    expect(now.tools.shell).toEqual([...was.tools.shell, ...added].sort());
    expect({ ...now, tools: was.tools }).toEqual(was);
    expect(stdout).toContain("Only a run of all its conversations can drop");
  });

  test("lets no baseline cover a change, and lets the config reweigh it", async () => {
    const cwd = withSnapshot({ "mild.json": { rules: { [RULE]: "warning" } } });
    const { exitCode } = await cli(["lint", changed, "--baseline", "b.json", "--update-baseline"], { cwd });
    expect([exitCode, JSON.parse(textIn(cwd, "b.json")).findings]).toEqual([1, []]);
    const { report } = await reportFrom(["lint", changed, "--config", "mild.json"], { cwd });
    expect(report).toMatchObject({ verdict: "pass", findings: [{ severity: "warning" }] });
  });

  test("shows the diff in every report, as text", async () => {
    const hostile = accepted.replaceAll("execute", "<img/src=x>```");
    const root = folderWith({ [`agent/${FILE}`]: hostile });
    const cwd = join(root, "agent");
    const env = { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: root, GITHUB_STEP_SUMMARY: join(cwd, "summary.md") };
    const { stdout } = await cli(["lint", changed, "--junit", "r.xml", "--html", "r.html"], { cwd, env });
    expect(stdout).toMatch(
      /^::error title=snapshot\/changed .*,file=agent\/acp-snapshot\.yaml,line=\d+::.*%0A- .*<img/m,
    );
    expect(textIn(cwd, "summary.md")).toMatch(/^```diff\n {2}\S.*\n- .*<img/m);
    expect(textIn(cwd, "r.xml")).toMatch(/^- .*&lt;img/m);
    expect(textIn(cwd, "r.html")).toMatch(/<del>- [^<]*<b>[^<]*&lt;img/);
    expect(textIn(cwd, "r.html")).not.toContain("<img/");
  });
});

test("a secret in a fact stays out of the file, live and in lint", async () => {
  const secret = "hunter2-Zq81xLp0v";
  const command = ["sh", "-c", '"$@" | sed -u "s/Use no tools/$OURS/"', "sh", ...SOUND.slice(1)];
  const cwd = folderWith({ "acp-check.config.json": { command, env: { OURS: "{OURS}" }, secrets: ["OURS"] } });
  const args = [...only("turn/text"), "--trace-dir", "traces", "--update-snapshot"];
  await cli(args, { cwd, env: { OURS: secret } });
  expect(textIn(cwd)).toContain("[redacted]");
  expect(textIn(cwd)).not.toContain(secret);
  expect((await reportFrom(["lint", "traces"], { cwd })).report.snapshot.outcome).toBe("same");
});

test("--watch is not started again by the snapshot that it writes", async () => {
  const cwd = folderWith();
  const child = cli(["--watch", "--watch-path", ".", "--update-snapshot", ...only("turn/text"), ...SOUND], { cwd });
  onTestFinished(() => child.kill());
  let screen = "";
  child.stdout.on("data", (text) => {
    screen += text;
  });
  await vi.waitFor(() => expect(screen).toContain("Watching"), 60_000);
  expect(screen.match(/^(Snapshot +\w+|Watching)/gm)).toEqual(["Snapshot  Wrote", "Watching"]);
});

test("init's config passes as it is, and its command writes the file that later runs are compared with", async () => {
  const cwd = folderWith();
  const { stdout } = await cli(["init", ...SOUND], { cwd });
  expect(stdout).toMatch(/write its snapshot.*\n {2}\S.* --update-snapshot$/m);
  expect(textIn(cwd, "acp-check.config.json")).toContain(`"snapshot": "${FILE}"`);
  const outcomes = [];
  for (const flags of [[], ["--update-snapshot"], []]) {
    const { report } = await reportFrom([...only("turn/text"), ...flags], { cwd });
    outcomes.push(`${report.verdict} ${report.snapshot?.outcome}`);
  }
  expect(outcomes).toEqual(["pass undefined", "pass written", "pass same"]);
});

describe.concurrent("a file as people save it", () => {
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;

  test("gives the same result, and an update that changes no fact leaves it alone", async () => {
    const reordered = stringify(JSON.parse(JSON.stringify(parse(accepted), reversed)), { indent: 4 });
    const saved = `\ufeff# Ours\n\n---\n${reordered}\n\n# The end`.replaceAll("\n", "\r\n");
    const cwd = folderWith({ [FILE]: saved });
    for (const flags of [[], ["--update-snapshot"]])
      expect((await reportFrom(["lint", sound, ...flags], { cwd })).report.snapshot.outcome).toBe("same");
    expect(textIn(cwd)).toBe(saved);
  });

  const bomb = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`).join("\n");
  test.for([
    ["a conflict", "acpCheckSnapshot: 1\n<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> x\n", /yaml:2: a merge conflict/],
    ["CR alone", "# Ours\racpCheckSnapshot: 1\r", /yaml:1: its lines end in CR alone/],
    ["a scenario", "steps:\n  - prompt: Hi\n", /is not a snapshot/],
    ["a newer format", "# Ours\nacpCheckSnapshot: 2\n", /yaml:2: .*format 2.*Upgrade acp-check/],
    ["a repeated key", "acpCheckSnapshot: 1\nmodel: 1\nmodel: 2\n", /yaml:3:1: the key "model" is given twice/],
    ["an alias bomb", `acpCheckSnapshot: 1\na0: &a0 [x]\n${bomb}\n`, /yaml:14: an alias .*Excessive/],
    ["a huge file", `acpCheckSnapshot: 1\n${"#".repeat(5e6)}`, /larger than the limit of 4 MiB/],
  ])("%s is refused before the agent starts, and never replaced", async ([, text, message]) => {
    const cwd = folderWith({ [FILE]: text });
    const { exitCode, stderr } = await cli(["--update-snapshot", "--", "touch", "started"], { cwd });
    expect([exitCode, textIn(cwd) === text, existsSync(join(cwd, "started"))]).toEqual([2, true, false]);
    expect(stderr).toMatch(message);
  });

  test("one that is missing or empty says how to write it", async () => {
    const cwd = folderWith();
    const complaint = async () => (await cli(["--snapshot", "s.yaml", "--", "touch", "started"], { cwd })).stderr;
    expect(await complaint()).toContain("There is no snapshot at s.yaml. To write it, add --update-snapshot.");
    expect([existsSync(join(cwd, "s.yaml")), existsSync(join(cwd, "started"))]).toEqual([false, false]);
    writeFileSync(join(cwd, "s.yaml"), "\n");
    expect(await complaint()).toContain("The snapshot s.yaml is empty. To write it, add --update-snapshot.");
  });
});
