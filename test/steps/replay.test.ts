import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DESKTOP } from "../../src/client/profiles/desktop.js";
import { problemIn } from "../../src/drive/steps/check.js";
import { readRecording } from "../../src/features/replay/recording.js";
import { stepsFrom } from "../../src/features/replay/to-steps.js";
import { Redactor } from "../../src/trace/redaction/redact.js";
import { aiSdk, cli, faultLines, folderWith, ROOT, reportFrom, SAMPLE } from "../support/cli.js";
import * as t from "../support/traces.js";
import * as v2 from "../support/traces-v2.js";

async function replayed(trace, scriptedModel = true) {
  const recording = await readRecording(join(folderWith({ "t.ndjson": t.ndjson(trace) }), "t.ndjson"), new Redactor());
  const result = stepsFrom(recording, { scriptedModel, harmlessCommands: ["status"], clients: [DESKTOP] });
  expect(problemIn(result.steps)).toBeUndefined();
  return result;
}

const saying = (text, session = t.S) => t.request("session/prompt", { ...session, prompt: [{ type: "text", text }] });
const CANCEL = t.notify("session/cancel", t.S);
const RAN = [t.toolCall(), t.permission(), t.choose("yes"), t.toolUpdate({ status: "completed" })];
const SECOND = { toolCallId: "t2" };

test.each([
  ["with its prompt", [], "prompt", "before-first-token"],
  ["before any output", [t.wait(300)], { at: "prompt", after: "301ms", latest: "held" }, "before-first-token"],
  ["in mid-stream", [t.chunk()], { at: "held", after: "200ms" }, "before-last-token"],
  ["at a permission request", [t.toolCall(), t.permission()], { at: "permission", latest: "held" }],
  [
    "just after its dialog was withdrawn",
    [t.toolCall(), t.permission(), t.told({ result: { outcome: { outcome: "cancelled" } } })],
    { at: "permission", latest: "held" },
  ],
  [
    "at a second one",
    [RAN, t.toolCall(SECOND), t.asks("session/request_permission", { toolCall: SECOND }, "a2")],
    { at: "permission:2", latest: "held" },
  ],
  ["during a command", [t.toolCall({ status: "in_progress" })], { at: "command", latest: "held" }],
  ["after a tool", [RAN, t.wait(40)], { at: "tool-end", after: "41ms", latest: "held" }],
])("a cancel %s is sent at the same point", async (_, before, cancel, hold = "before-first-token") => {
  const { steps } = await replayed([t.OPEN, t.prompt(), before, CANCEL, t.chunk("Too late"), t.stop()]);
  expect([steps.length, steps[0].cancel, [steps[0].model].flat().at(-1).hold]).toEqual([1, cancel, hold]);
  expect(JSON.stringify(steps)).not.toContain("Too late");
});

test("rounds, answers and endings are rebuilt, in the new workspace", async () => {
  const thought = t.update("agent_thought_chunk", { content: { type: "text", text: "Hm" } });
  const rejected = [
    t.toolCall(SECOND),
    t.asks(
      "session/request_permission",
      { toolCall: SECOND, options: [{ optionId: "no", kind: "reject_always" }] },
      "a2",
    ),
    t.told({ result: { outcome: { outcome: "selected", optionId: "no" } } }, "a2"),
  ];
  const { steps } = await replayed([
    t.OPEN,
    saying("Fix /work/a.ts, not {cwd}"),
    thought,
    t.chunk("I w"),
    t.chunk("ill"),
    RAN,
    rejected,
    t.chunk("So"),
    t.stop("max_tokens"),
  ]);
  expect(steps).toEqual([
    {
      prompt: "Fix {cwd}/a.ts, not {{cwd}}",
      model: [{ think: "Hm", say: "I will", job: "quick" }, { job: "quick" }, { say: "So", end: "max-tokens" }],
      permission: ["allow", "reject"],
    },
  ]);
});

test("sessions, overlapping turns and restarts keep their order", async () => {
  const other = { sessionId: "s2" };
  const { steps } = await replayed([
    t.OPEN,
    t.newSession(other),
    saying("One"),
    saying("Two", other),
    t.chunk("2", other),
    t.stop(),
    t.chunk("1"),
    t.stop(),
    CANCEL,
    t.greeted(),
    t.request("session/load", { ...t.S, ...t.NEW }),
    t.ok(),
    saying("Three"),
    t.stop(),
  ]);
  expect(steps).toMatchObject([
    { open: "session-2" },
    {
      prompt: "One",
      model: { hold: "before-last-token" },
      during: { steps: [{ prompt: "Two", session: "session-2", model: { say: "2" } }] },
    },
    { notify: "session/cancel" },
    { restart: "load" },
    { prompt: "Three" },
  ]);
});

test("in v2, a whole message is replayed in the place of its chunks", async () => {
  const text = (words) => ({ type: "text", text: words });
  const piece = (messageId, words) => t.update("agent_message_chunk", { messageId, content: text(words) });
  const whole = t.update("agent_message", { messageId: "m1", content: [text("X")] });
  const { steps } = await replayed([v2.OPEN, saying("Go"), piece("m1", "A"), piece("m2", "B"), whole]);
  expect(steps).toEqual([{ prompt: "Go", model: { say: "XB" } }]);
});

const RISKY = [
  t.greeted(),
  t.request("session/new", {
    ...t.NEW,
    mcpServers: [{ name: "x", command: "rm", args: [], env: [{ name: "API_KEY", value: "hunter2hunter2" }] }],
  }),
  t.ok(t.S),
  [t.request("session/set_mode", { ...t.S, modeId: "yolo" }), t.ok()],
  [t.request("logout"), t.ok()],
  [saying("/reset all"), t.stop(), saying("/status"), t.stop()],
  [saying("My key is hunter2hunter2"), RAN, t.stop()],
];

test("what could do harm is left out, and named", async () => {
  const { steps, remarks } = await replayed(RISKY, false);
  expect(steps).toEqual([{ prompt: "/status" }, { prompt: "My key is [redacted]" }]);
  expect(remarks.join("\n")).toMatch(
    /every tool is rejected.*MCP servers.*changes of mode.*"logout".*\/reset.*A secret/s,
  );
});

test.each([
  [[t.OPEN], /holds no prompt/],
  [[t.greeted({ protocolVersion: 7 }), t.TURN], /neither protocol v1 nor v2/],
  [[t.OPEN, Array(500).fill(t.TURN)], /limit of 500/],
])("a recording that cannot be replayed is refused (%#)", async (trace, message) => {
  const { stderr, exitCode } = await cli(["--replay", "t.ndjson", "--", ...SAMPLE], {
    cwd: folderWith({ "t.ndjson": t.ndjson(trace) }),
  });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test.concurrent.for([
  [["--scripted-model"], [...SAMPLE, "--model"], "pass"],
  [["--scripted-model"], SAMPLE, "inconclusive"],
  [[], SAMPLE, "pass"],
])("a recorded command is never run (%#)", async ([flags, command, verdict]) => {
  const cwd = folderWith();
  const line = `touch '${cwd}/ran'`;
  const call = t.toolCall({ title: line, kind: "execute", rawInput: { command: line } });
  writeFileSync(join(cwd, "t.ndjson"), t.ndjson([t.OPEN, saying(`Run \`${line}\``), call, RAN.slice(1), t.stop()]));
  const { report } = await reportFrom([...flags, "--replay", "t.ndjson", "--", ...command], { cwd });
  expect([report.verdict, existsSync(join(cwd, "ran"))]).toEqual([verdict, false]);
});

test.concurrent.for([
  ["in the next reply", [RAN, t.chunk("It ran")]],
  ["just after a tool", [RAN, t.wait(20)]],
])("a Stop %s that lint calls a race becomes proof, and a file", async ([, before]) => {
  const cwd = folderWith({ "Stop bug.ndjson": t.ndjson([t.OPEN, t.prompt(), before, CANCEL, t.stop()]) });
  const run = async (...args) => (await reportFrom(args, { cwd })).report;
  expect((await run("lint", "Stop bug.ndjson")).cancellations).toMatchObject([{ outcome: "raced" }]);
  const replay = await run(
    "--scripted-model",
    "--replay",
    "Stop bug.ndjson",
    "--save-scenarios",
    "acp",
    "--",
    ...aiSdk("catches"),
  );
  expect(faultLines(replay)).toEqual([expect.stringMatching(/^error cancel\/stop-reason/)]);
  const fromFile = (manner) =>
    run("--scripted-model", "--scenario", "acp/stop-bug.yaml", "--only", "found/stop-bug", "--", ...aiSdk(manner));
  expect([(await fromFile("catches")).verdict, (await fromFile("checks")).verdict]).toEqual(["fail", "pass"]);
});

test.concurrent("a saved file that has been edited is kept", async () => {
  const cwd = folderWith({ "t.ndjson": t.ndjson(t.PLAIN), "acp/t.yaml": "mine" });
  for (const _ of [1, 2]) await cli(["--replay", "t.ndjson", "--save-scenarios", "acp", "--", ...SAMPLE], { cwd });
  expect(readdirSync(join(cwd, "acp"))).toEqual(["t-2.yaml", "t.yaml"]);
  expect(["t.yaml", "t-2.yaml"].map((name) => readFileSync(join(cwd, "acp", name), "utf8"))).toEqual([
    "mine",
    expect.stringContaining("id: found/t-2\n"),
  ]);
});

test.concurrent.for(["cancel.mid-stream", "desktop.during-turn", "session.load", "tool.allow"])(
  "the first release's trace %s replays",
  async (name) => {
    const path = join(ROOT, "test/stored/traces", `${name}.ndjson`);
    const { report, screen } = await reportFrom(["--scripted-model", "--replay", path, "--", ...SAMPLE, "--model"]);
    expect([report.verdict, faultLines(report)], screen).toEqual(["pass", []]);
  },
);
