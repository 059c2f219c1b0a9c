import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check, lint } from "../../dist/index.js";
import { chatty, cli, faultLines, folderWith, outcomeOf, reportFrom } from "../support/cli.js";

async function checked(habits, only = ["turn/several", "tool/allow"]) {
  const traceDir = folderWith({});
  const report = await check({ command: chatty(...habits.split(" ")), only, strict: true, traceDir });
  expect(faultLines(await lint([traceDir], { strict: true }))).toEqual(faultLines(report));
  const traces = readdirSync(traceDir).map((name) => readFileSync(join(traceDir, name), "utf8"));
  // The greeting is in our own awkward text.
  expect(traces.join().replace(/你好?|好(?= 👋)/g, "")).not.toMatch(/CONFIDENTIAL|[\p{Script=Han}\p{Script=Arabic}]/u);
  const events = traces.flatMap((trace) => trace.trim().split("\n")).map((line) => JSON.parse(line));
  return { report, tests: events.filter(({ event }) => event === "model-request").map(({ decidedBy }) => decidedBy) };
}

test.concurrent.each([
  ["routes json", "no-tools"],
  ["routes toolless", "learnt"],
  ["routes-with-tools xml", "learnt"],
  ["routes-in-json quotes", "structured-output"],
  ["scouts", "other-tools"],
  ["plans", "learnt"],
  ["titles-elsewhere", "no-tools"],
  ["titles-alongside", "learnt"],
  ["titles-just-after", "learnt"],
  ["checks-answer", "learnt"],
  ["suggests", "learnt"],
  ["summarises", "turn-over"],
  ["abridges", "holds-prompt"],
  ["reminds own-ids", "holds-prompt"],
  ["loses-tools", "learnt-turn"],
  ["fans-out url", "learnt"],
  ["routes-last routes-by-tool numbers", "learnt"],
  ["plans-aloud routes-until-valid", "no-tools"],
  ["rewrites routes", "restates"],
  ["task-in-system labels-results", "learnt"],
  ["compacts own-ids", "restates"],
  ["compacts-with-tools", "restates"],
  ["compacts reminds", "no-tools"],
])("an agent that %s is clean, by the test %s", async (habits, name) => {
  const { report, tests } = await checked(habits, habits.includes("toolless") ? ["turn/several"] : undefined);
  const due = habits.includes("toolless") ? [["warning tool/offered none"], "fail"] : [[], "pass"];
  expect([faultLines(report), report.verdict, outcomeOf(report, "turn/text-intact")]).toEqual([...due, "passed"]);
  expect(tests).toContain(name);
  expect(tests).not.toContain(undefined);
});

test.concurrent("an agent that shows its plan keeps its side calls through a turn that fails or is stopped", async () => {
  const only = ["turn/text", "stop/model-error", "cancel/before-first-update", "cancel/idle"];
  expect(faultLines((await checked("fans-out plans-aloud", only)).report)).toEqual([]);
});

test.concurrent("an agent that asks its model to go on, and shows both answers, makes no side call", async () => {
  const { report, tests } = await checked("goes-on");
  expect([faultLines(report), report.verdict, [...new Set(tests)]]).toEqual([[], "pass", ["holds-prompt"]]);
});

test.concurrent.each([
  ["routes drops", "warning turn/empty end_turn"],
  ["routes-with-tools forgets", "warning model/history prompt"],
  ["rewrites forgets", "warning model/history prompt"],
  ["rewrites drops", "warning turn/empty end_turn"],
  ["routes loses-prompt", "warning model/prompt text"],
  ["labels-results loses-results", "warning model/tool-results output"],
  ["asks-twice", "warning model/tool-results output"],
  ["restless", "warning model/history prompt"],
])("an agent that %s is still found", async (habits, fault) => {
  expect(faultLines((await checked(habits)).report)).toContain(fault);
});

test.concurrent.each([
  ["reviews forbids", "not-exercised", []],
  ["titles-mid-round forbids", "passed", ["note"]],
])("an agent that %s has desktop/command-runs %s, with %j", async (habits, outcome, severities) => {
  const { report } = await checked(habits, ["tool/allow"]);
  const found = report.findings.filter(({ rule }) => rule === "desktop/command-runs").map(({ severity }) => severity);
  expect([outcomeOf(report, "desktop/command-runs"), found]).toEqual([outcome, severities]);
});

test.concurrent.each(["reviews", "labels-results"])(
  "an agent that %s, and does not run a command that the user has allowed, is found",
  async (habit) => {
    const { report } = await checked(`${habit} never-runs`, ["tool/allow"]);
    expect(outcomeOf(report, "permission/allowed-runs")).toBe("failed");
  },
);

test.concurrent("an agent that offers its model no tools is told so", async () => {
  const { report } = await checked("toolless", ["turn/text", "tool/*"]);
  expect(report.findings.map(({ rule, subject }) => `${rule} ${subject}`)).toEqual(["tool/offered none"]);
  expect(JSON.stringify(report)).not.toMatch(/never asked (its|the) (scripted )?model/);
});

test.concurrent("prompt plays its turn again, and the command runs once", async () => {
  const cwd = folderWith({});
  const flags = ["--model-runs", "echo ran>> log", "--permissions", "allow", "--cwd", cwd, "--strict"];
  const { stdout, exitCode } = await cli(["prompt", "Go on then", ...flags, "--", ...chatty("routes", "reminds")]);
  expect([exitCode, readFileSync(join(cwd, "log"), "utf8").trim()]).toEqual([0, "ran"]);
  expect(stdout).toContain("the turn begins again");
});

test.concurrent("a scenario file's steps get their own answers", async () => {
  const steps = ['Say "one" & <stop>', "Say\ntwo"].map((prompt, index) => ({
    prompt,
    model: { say: `Answer ${index}` },
    expect: { text: `Answer ${index}` },
  }));
  const file = join(folderWith({ "own.json": JSON.stringify({ id: "own/steps", steps }) }), "own.json");
  const { report } = await reportFrom([
    "--strict",
    "--scenario",
    file,
    "--only",
    "own",
    "--",
    ...chatty("plans", "xml"),
  ]);
  expect([faultLines(report), report.verdict]).toEqual([[], "pass"]);
});

async function played(habits, steps) {
  const cwd = folderWith({ "own.json": { id: "own/steps", steps } });
  const flags = ["--strict", "--scenario", "own.json", "--only", "own", "--trace-dir", "traces"];
  const run = await reportFrom([...flags, "--", ...chatty(...habits.split(" "))], { cwd });
  const traces = readdirSync(join(cwd, "traces")).map((name) => readFileSync(join(cwd, "traces", name), "utf8"));
  expect(traces.join()).not.toContain("CONFIDENTIAL");
  return run;
}
const saying = (prompt, say) => ({ prompt, model: { say }, expect: { text: say } });
const reviewing = (prompt, say) => ({
  prompt,
  model: [{ shell: "echo looked" }, { say }],
  permission: "allow",
  expect: { text: say, permissionRequests: 1, modelSees: "Look closely at src/a.js" },
});

test.concurrent.each([
  "expands",
  "expands own-ids reminds",
  "expands routes suggests",
  "expands routes-with-tools",
  "expands titles-typed",
  "expands summarises",
])("a command that an agent which %s rewords gets its steps, wherever it comes", async (habits) => {
  const { report, screen } = await played(habits, [
    reviewing("/review src/a.js", "The first is sound."),
    saying("And what of the rest?", "Nothing more."),
    reviewing("/review src/a.js", "The second is sound."),
    saying("/explain src/b.js", "It adds numbers."),
  ]);
  expect([faultLines(report), report.verdict], screen).toEqual([[], "pass"]);
});

test.concurrent.each(["compacts", "compacts-with-tools", "labels-results"])(
  "the summaries of an agent that %s in a reworded command's turn stay side calls",
  async (habit) => {
    const step = reviewing("/review src/a.js", "It is sound.");
    const { report, screen } = await played(`expands ${habit}`, [
      { ...step, expect: { text: "It is sound.", permissionRequests: 1 } },
    ]);
    expect([faultLines(report), report.verdict], screen).toEqual([[], "pass"]);
  },
);

test.concurrent("a reworded command can be stopped, and can follow a stopped turn", async () => {
  const stopped = (prompt) => ({
    prompt,
    model: { say: "One, two, three.", hold: "after-first-token" },
    cancel: "chunk",
    expect: { stopReason: "cancelled" },
  });
  const { report, screen } = await played("expands", [
    stopped("Count for me, please"),
    stopped("/count src/a.js"),
    saying("/explain src/b.js", "It adds numbers."),
  ]);
  expect([faultLines(report), report.verdict], screen).toEqual([[], "pass"]);
});

test.concurrent.each([
  ["expands", reviewing("#review src/a.js", "It is sound.")],
  ["expands routes", reviewing("#review src/a.js", "It is sound.")],
  ["expands titles-typed", reviewing("#review src/a.js", "It is sound.")],
  ["expands loses-tools", saying("/explain src/b.js", "It adds numbers.")],
])("any other reworded prompt of an agent that %s is known by its answer being shown", async (habits, step) => {
  const { report, screen } = await played(habits, [saying("Good morning to you", "Hello."), step]);
  expect([faultLines(report), report.verdict], screen).toEqual([[], "pass"]);
});

test.concurrent.each([
  ["expands answers-in-json", "/review src/a.js"],
  ["expands", "/compact src/a.js"],
])("where an agent that %s has only side calls for %s, the report says so", async (habits, prompt) => {
  const first = saying("Good morning to you", "Hello.");
  const step = { prompt, model: { say: "It is sound." } };
  const { report } = await played(habits, [first, { ...step, expect: { modelSees: "src/a.js" } }]);
  const { message, fix } = report.findings.find(({ rule }) => rule === "expect/met");
  expect(message).toMatch(/no request was known to be the turn's.*for a side call/);
  expect(fix).toMatch(/the agent may be right.*\{mark\}/);
  const unchecked = await played(habits, [first, step]);
  expect([unchecked.report.verdict, unchecked.screen]).toEqual(["inconclusive", expect.stringContaining("stand-in")]);
});

test.concurrent("init finds the tools of the turn, and not those of a side call", async () => {
  const { stdout, exitCode } = await cli(["init", "--", ...chatty("scouts")], { cwd: folderWith({}) });
  expect([exitCode, stdout.includes("shell"), stdout.includes("read_file")]).toEqual([0, true, false]);
});
