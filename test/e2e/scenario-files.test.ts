import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check, lint } from "../../src/index.js";
import { aiSdk, cli, faultLines, folderWith, outcomeOf, reportFrom, SAMPLE } from "../support/cli.js";

const MODELLED = [...SAMPLE, "--model"];

/** Runs each scenario of an object, by its name, and no other. */
function play(scenarios, command = MODELLED, flags = ["--scripted-model"]) {
  const cwd = folderWith(
    Object.fromEntries(
      Object.entries(scenarios).map(([name, steps]) => [`acp/${name}.json`, Array.isArray(steps) ? { steps } : steps]),
    ),
  );
  return reportFrom([...flags, "--scenario", "acp", "--only", "ours", "--", ...command], { cwd }).then((run) => ({
    ...run,
    cwd,
  }));
}

const HELD = { say: "One, two, three, four, five, six.", hold: "after-first-token" };
const DONE = { say: "Done." };

test.concurrent("every kind of step and expectation works", async () => {
  const { report, screen } = await play({
    files: [
      { file: "docs/notes.txt", text: "The price is open in {cwd}, not in {{cwd}}." },
      {
        prompt: [{ type: "text", text: "Read, then write. {mark}" }],
        model: [
          { read: "docs/notes.txt" },
          { write: { path: "a.txt", content: "hello" } },
          { write: { path: "b.txt", content: "" } },
          DONE,
        ],
        permission: ["allow", "reject"],
        watch: ["a.txt", "b.txt"],
        expect: {
          stopReason: "end_turn",
          error: false,
          permissionRequests: 2,
          text: "Done",
          modelSees: "open in {cwd}, not in {{cwd}}.",
          files: { "a.txt": "hello", "b.txt": false },
          updates: [{ locations: [{ path: "{cwd}/a.txt" }] }, { status: "completed" }, { status: "failed" }],
        },
      },
    ],
    sessions: [
      { open: "other", params: { _meta: { ours: 1 } } },
      {
        prompt: "Hi",
        model: HELD,
        during: { steps: [{ prompt: "Ho", session: "other", expect: { stopReason: "end_turn" } }] },
        cancel: { at: "held", times: 2 },
        expect: { stopReason: "cancelled", cancelWithin: "1m" },
      },
      { restart: "resume" },
      { set: { model: "sample-mini" } },
      { mode: "chat", session: "other" },
      { mode: "none", ifOffered: true },
      { prompt: "/status", expect: { text: "sample-mini, and the mode is ask" } },
      { prompt: "Again", session: "other", model: { fail: 400 }, expect: { error: { code: -32603 }, modelSees: "Ho" } },
      { notify: "_ours/note" },
      { wait: "10ms" },
      {
        request: "session/list",
        params: { cwd: "{cwd}" },
        expect: { result: { sessions: [{ sessionId: "{sessionId}" }] } },
      },
      { request: "_ours/unknown", expect: { error: { code: -32601 } } },
    ],
    moments: [
      "prompt",
      "thought",
      "tool:2",
      "permission:2",
      "permission-answer:2",
      "command-start",
      "command-end:2",
      "tool-end:2",
      "model-request:2",
      "text",
    ].map((cancel) => ({
      prompt: "Go {mark}",
      model: [{ think: "Hm.", job: ["brief", "brief"] }, HELD],
      permission: "allow",
      cancel,
      expect: { stopReason: "cancelled" },
    })),
  });
  expect([report.verdict, faultLines(report), outcomeOf(report, "expect/met")], screen).toEqual(["pass", [], "passed"]);
  expect(report.cancellations).toHaveLength(11);
});

test.concurrent("each unmet expectation is an error with expected and actual, in lint and JUnit too", async () => {
  const unmet = {
    stopReason: "refusal",
    error: true,
    permissionRequests: 1,
    text: "Bye",
    updates: [{ sessionUpdate: "plan" }],
    files: { "a.txt": true },
    modelSees: "secret plan",
  };
  const { report, cwd, exitCode } = await play(
    {
      bad: [{ prompt: "Hi" }, { prompt: "Ho", model: DONE, expect: unmet }, { prompt: "Never sent" }],
      good: [{ prompt: "Hi" }],
      reply: [{ request: "session/list", expect: { result: { sessions: [{}] } } }],
    },
    MODELLED,
    ["--scripted-model", "--trace-dir", "traces", "--junit", "acp.xml"],
  );
  expect(exitCode).toBe(1);
  expect(Object.fromEntries(report.findings.map(({ subject, message }) => [subject, message]))).toEqual({
    "ours/bad step 2 stopReason": 'Expected "refusal". Actual: "end_turn".',
    "ours/bad step 2 error": "Expected an error. Actual: no error.",
    "ours/bad step 2 permissionRequests": "Expected 1 permission request. Actual: 0 permission requests.",
    "ours/bad step 2 text": 'Expected a message that holds "Bye". Actual: "Done.".',
    "ours/bad step 2 updates": expect.stringMatching(
      /^Expected an update like {"sessionUpdate":"plan"}. Actual: none of that kind/,
    ),
    "ours/bad step 2 files": 'Expected "a.txt" to exist. Actual: there is no such file.',
    "ours/bad step 2 modelSees": expect.stringContaining('to hold "secret plan"'),
    "ours/reply step 1 result": 'Expected a result like {"sessions":[{}]}. Actual: {"sessions":[]}.',
  });
  expect(JSON.parse(JSON.stringify(await lint([join(cwd, "traces")])))).toEqual(report);
  expect(readFileSync(join(cwd, "traces/ours.bad.ndjson"), "utf8")).not.toContain("Never sent");
  const junit = readFileSync(join(cwd, "acp.xml"), "utf8");
  expect(junit).toMatch(/name="ours\/bad" time="[\d.]+">\s*<failure/);
  expect(junit).toMatch(/name="ours\/good" time="[\d.]+"\/>/);
  expect(report.findings[0].rerun).toMatch(
    /bin\/acp-check\.js --scenario acp\/bad.json --only ours\/bad --scripted-model -- /,
  );
});

test.concurrent.for([
  ["asks", aiSdk("checks"), "deploy", []],
  [
    "does not ask",
    aiSdk("checks", "unasked"),
    "deploy",
    [/Expected 1 permission request/, /"deployed.txt" not to exist/],
  ],
  ["has another name", aiSdk("checks"), "release", [/no tool "release"; it offers shell, deploy/]],
])("a tool of the agent's own that %s", async ([, command, name, messages]) => {
  const expectations = { permissionRequests: 1, files: { "deployed.txt": false } };
  const { report } = await play(
    { deploy: [{ prompt: "Ship it", model: [{ call: { name } }, DONE], expect: expectations }] },
    command,
  );
  expect(report.findings.filter(({ rule }) => rule === "expect/met").map(({ message }) => message)).toEqual(
    messages.map((message) => expect.stringMatching(message)),
  );
});

test.concurrent.for([
  [[{ prompt: "Hi", model: DONE }], SAMPLE, ["--real-model"], /needs the scripted model/],
  [
    [{ prompt: "Hi", model: HELD, cancel: "permission", expect: { stopReason: "cancelled" } }],
    MODELLED,
    undefined,
    /step 1 never came to the moment "permission"/,
  ],
  [[{ prompt: "Hi" }, { restart: "load" }], aiSdk("checks"), undefined, /needs loadSession/],
  [[{ prompt: "Hi", model: [{ plan: ["a"] }, DONE] }], aiSdk("checks"), undefined, /no plan tool/],
  [
    [{ prompt: "Hi", model: [{ call: { name: "deplyo" } }, DONE] }],
    aiSdk("checks"),
    undefined,
    /no tool "deplyo"; it offers shell, deploy/,
  ],
  [[{ mode: "yolo" }], SAMPLE, [], /no mode "yolo"; it has ask, chat/],
  [[{ prompt: "Hi", permission: "allow" }], SAMPLE, ["--permissions", "reject"], /never allows a tool/],
])("a file that could not be played is no pass (%#)", async ([steps, command, flags, notice]) => {
  const { report } = await play({ fine: [{ prompt: "Hi" }], test: steps }, command, flags);
  expect([report.verdict, faultLines(report), report.notices]).toEqual([
    "inconclusive",
    [],
    [expect.stringMatching(notice)],
  ]);
});

test.concurrent("a file does not apply to an agent that lacks what it lists as needed", async () => {
  const test = { needs: { features: ["loadSession"] }, steps: [{ prompt: "Hi" }, { restart: "load" }] };
  const { report } = await play({ fine: [{ prompt: "Hi" }], test }, aiSdk("checks"));
  expect([report.verdict, report.scenarios.map(({ status }) => status)]).toEqual(["pass", ["ran", "not-applicable"]]);
});

test.concurrent("an unmet expectation says what may be wrong with the call", async () => {
  const call = { name: "shell", arguments: { cmd: "true" } };
  const { report } = await play({ test: [{ prompt: "Hi", model: [{ call }, DONE], expect: { text: "Bye" } }] });
  expect(report.findings.find(({ rule }) => rule === "expect/met").message).toMatch(
    /lacks the required argument command.*last tool's result was .*command is missing/,
  );
});

test.concurrent("a file that --only leaves out is named", async () => {
  const { report } = await play({ a: [{ prompt: "Hi" }], b: { id: "found/b", steps: [{ prompt: "Hi" }] } });
  expect(report.notices).toEqual([expect.stringContaining("left out found/b")]);
});

test.concurrent("a short prompt is not mistaken for words of the agent's own", async () => {
  const steps = [
    { prompt: "ok" },
    {
      prompt: [
        { type: "text", text: "Go on" },
        { type: "text", text: "Have a look." },
      ],
      model: { say: "Second." },
      expect: { text: "Second." },
    },
  ];
  expect((await play({ short: steps })).report.verdict).toBe("pass");
});

test.concurrent("the config's globs are from its folder, and the API takes them too", async () => {
  const files = {
    "p/acp/a.yaml": "steps: [{ prompt: Hi }]",
    "p/acp/deep/b.yml": "steps: [{ prompt: Hi }]",
    "p/acp/notes.txt": "",
  };
  const options = { command: SAMPLE, scenarios: "acp/**/*.{yaml,yml}", only: "ours" };
  const cwd = folderWith({ ...files, "p/config.json": options });
  const idsOf = ({ scenarios }) => scenarios.map(({ id }) => id);
  const { report } = await reportFrom(["--config", "p/config.json", "--scenario", "p/acp/a.yaml"], { cwd });
  expect(idsOf(report)).toEqual(["ours/a", "ours/b"]);
  expect(idsOf(await check({ ...options, folder: join(cwd, "p") }))).toEqual(["ours/a", "ours/b"]);
  expect((await cli(["scenarios", "--config", "p/config.json"], { cwd })).stdout).toContain("ours/b");
});

test.concurrent.for([
  [["--scenario", "none.yaml"], /no scenario file at none.yaml/],
  [["--scenario", "bad.yaml"], /^acp-check: bad.yaml:2: /],
  [["--scenario", "a.yaml", "--scenario", "same"], /a.yaml and same\/a.yaml both have the id ours\/a/],
  [["--scenario", "taken.yaml"], /Two scenarios have the id turn\/text/],
  [["--scenario", "a.yaml", "--json", "a.yaml"], /which is an input/],
  [["--explore", "60"], /explore must be a time with a unit/],
  [["--explore", "1s", "--seed", "x"], /whole number/],
  [["--explore", "1s", "--only", "cancel"], /--only does not go with it/],
  [["--explore", "1s", "--replay", "a.yaml"], /not both/],
  [["--explore", "1s", "--save-scenarios", "a.yaml"], /Cannot write --save-scenarios/],
  [["--seed", "1"], /--seed needs --explore/],
  [["--save-scenarios", "out"], /needs --explore <time>, --replay <trace> or --ui/],
  [["--replay", "none.ndjson"], /Cannot read the trace/],
  [["--replay", "a.yaml"], /a.yaml:1: not a trace line/],
  [["prompt", "Hi", "--cancel-at", "tool-ends"], /no moment "tool-ends". Did you mean `tool-end`/],
  [["prompt", "Hi", "--cancel-at", "command"], /--permissions allow/],
])("%j is refused before any agent starts", async ([flags, message]) => {
  const steps = "steps: [{ prompt: Hi }]";
  const cwd = folderWith({
    "a.yaml": steps,
    "same/a.yaml": steps,
    "bad.yaml": "steps:\n  - promt: Hi",
    "taken.yaml": `id: turn/text\n${steps}`,
  });
  const { stderr, exitCode } = await cli([...flags, "--", "touch", "started"], { cwd });
  expect([exitCode, stderr, existsSync(join(cwd, "started"))]).toEqual([2, expect.stringMatching(message), false]);
});

test.concurrent("tools that go with a mode which a step chose are no fault; the configured mode is judged", async () => {
  const run = async (steps, config) => {
    const cwd = folderWith({
      "acp-check.config.json": { ...config, expect: { tools: { shell: true } } },
      "acp/test.json": { steps: [...steps, { prompt: "Hi", model: DONE }] },
    });
    const flags = ["--scripted-model", "--scenario", "acp", "--only", "ours", "--", ...MODELLED];
    const { report } = await reportFrom(flags, { cwd });
    return report.findings.map(({ rule, subject }) => `${rule} ${subject}`);
  };
  const request = { request: "session/set_mode", params: { sessionId: "{sessionId}", modeId: "chat" } };
  expect(await run([{ mode: "chat" }])).toEqual([]);
  expect(await run([request])).toEqual([]);
  expect(await run([], { mode: "chat" })).toEqual(["expect/met tools: shell"]);
});
