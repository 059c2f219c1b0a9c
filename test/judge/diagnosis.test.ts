import { describe, expect, test } from "vitest";
import { diagnose } from "../../src/judge/diagnosis/diagnosis.js";
import { TraceJudge } from "../../src/judge/engine/trace-judge.js";
import { reportOf } from "../../src/judge/verdict.js";
import { RULES } from "../../src/rules/index.js";
import { GREETING } from "../../src/trace/marks.js";
import { faultLines } from "../support/cli.js";
import * as t from "../support/traces.js";

const { OPEN, PLAIN, S, NEW, prompt, chunk, stop, error, ok, request } = t;
const SCRIPTED = { ...t.SCENARIO, scriptedModel: true };
const SERVED = [t.script(), prompt(), t.serves("text"), chunk(), stop()];
const NO_MODEL = { event: "no-model" };
const saying = (text) => request("session/prompt", { ...S, prompt: [{ type: "text", text }] });
const inRun = (...steps) => t.judge([steps, t.END], SCRIPTED);
const linesOf = ({ findings }) => findings.map(({ severity, rule, subject }) => `${severity} ${rule} ${subject}`);

function judged(steps, header = undefined, name = "test") {
  const judge = new TraceJudge(name, header, RULES, {});
  for (const event of t.eventsOf(steps)) judge.push(event);
  judge.finish();
  return judge;
}

const together = (traces, header = undefined) =>
  reportOf(
    traces.map((steps, index) => judged(steps, header, `trace${index + 1}`).result()),
    RULES,
    {},
  );

test.each([
  ["ok answered", [SERVED]],
  ["expected refused", [t.script(), prompt(), t.serves("http-500"), error(-32603)]],
  ["setup login", [prompt(), error(-32000)]],
  ["setup no-model", [prompt(), error(-32603, "fetch failed")]],
  ["harness client-wait", [SERVED, prompt(), t.permission(), t.timeout()]],
  ["harness other-copy", [SERVED, prompt(), error(-32603, "It is locked by another process")]],
  ["agent refused", [SERVED, prompt(), error(-32603, "fetch failed")]],
  ["agent hang", [SERVED, prompt(), t.timeout()]],
  ["agent crash", [SERVED, prompt(), { event: "exit", code: 1 }]],
  ["unknown bypass", [SERVED, t.script(), prompt(), chunk(), stop()]],
])("a turn is diagnosed, once, as %s", (due, steps) => {
  const { conversation } = judged([OPEN, steps, t.END], SCRIPTED);
  const turn = conversation.turns.at(-1);
  const diagnosis = diagnose(turn, conversation);
  expect(`${diagnosis.kind} ${diagnosis.reason}`).toBe(due);
  expect(diagnose(turn.request, conversation)).toBe(diagnosis);
});

test("doubts with one cause are one notice, though their times differ, and other errors are not", () => {
  const waiting = (waitedMs) => [OPEN, SERVED, prompt(), t.permission(), t.timeout({ waitedMs }), t.END];
  expect(together([waiting(5000), waiting(9000)], SCRIPTED).notices).toEqual([
    expect.stringMatching(/^In trace1(,| and) trace2: .*waiting for the client/),
  ]);
  expect(together(["One", "Two"].map((words) => [PLAIN, prompt(), error(-32603, words)])).notices).toHaveLength(2);
});

test("doubts whose words differ only in an id are one notice", () => {
  const saying = (id) => [OPEN, SERVED, t.script(), prompt(), chunk(`Saved as note-${id}`), stop(), t.END];
  expect(together(["29a97dce", "d4da3d4f"].map(saying), SCRIPTED).notices).toEqual([
    expect.stringMatching(/^In trace1(,| and) trace2: .*without asking/),
  ]);
});

test.each([
  ["compact", []],
  ["review", [expect.stringMatching(/^A slash command was answered with error/)]],
])("when /%s fails on the scripted model's words, turn/completes says %j", (name, messages) => {
  const offer = t.update("available_commands_update", { availableCommands: [{ name, description: "" }] });
  const steps = [OPEN, offer, SERVED, t.script(), saying(`/${name}`), t.serves("text"), error(-32603, "Too short")];
  const { findings } = inRun(steps);
  expect(findings.filter(({ rule }) => rule === "turn/completes").map(({ message }) => message)).toEqual(messages);
});

test("a misnamed tool leaves the run inconclusive, and is said once", () => {
  const steps = [OPEN, SERVED, { event: "misnamed-tool", kind: "shell", name: "sh", offered: ["bash", "edit"] }, t.END];
  expect(together([steps, steps], SCRIPTED)).toMatchObject({
    verdict: "inconclusive",
    notices: [expect.stringMatching(/^"modelTools" names "sh" .* It offers bash, edit\./)],
  });
});

describe("what only an illegal client could bring about", () => {
  const UNADVERTISED = request("session/list", {}, "unadvertised-method");
  const INCOMPLETE = request("session/new", {}, "missing-parameter");

  test.each([
    ["a wrong code", [UNADVERTISED, error(-32603)]],
    ["no reply", [INCOMPLETE, t.timeout()]],
  ])("is a note: %s", (_, steps) => {
    const report = inRun(OPEN, SERVED, steps);
    expect([report.verdict, report.findings.map(({ severity }) => severity)]).toEqual(["pass", ["note"]]);
  });

  test("is an error if the agent crashes", () =>
    expect(faultLines(inRun(OPEN, SERVED, INCOMPLETE, { event: "exit", code: 1 }))).toEqual([
      "error process/crash session/new",
    ]));

  test("does not cover a session that a legal client may still hold", () =>
    expect(
      faultLines(inRun(OPEN, SERVED, request("session/prompt", { sessionId: "old", prompt: [] }), error(-32603))),
    ).toEqual(["warning jsonrpc/error-code unknown-session"]));

  test("includes the failure of a prompt that overtook its session's load", () => {
    const overtaken = [request("session/load", { ...S, ...NEW }), t.script(), prompt(), error(-32603), ok()];
    const report = inRun(t.opened({ loadSession: true }), SERVED, overtaken);
    expect(report.findings.map(({ rule }) => rule)).not.toContain("turn/completes");
    expect(report.conclusive).toBe(true);
  });
});

test.each([
  ["an error", [error(-32603)], []],
  ["an answer", [chunk("Hi", { sessionId: "invented" }), stop()], ["warning session/invented-id unknown-session"]],
])("a prompt for an invented session that was resumed is still a probe: %s", (_, reply, more) => {
  const invented = { sessionId: "invented" };
  const report = inRun(
    t.opened({ sessionCapabilities: { resume: {} } }),
    SERVED,
    [request("session/resume", { ...invented, ...NEW }, "unknown-session"), ok()],
    [request("session/prompt", { ...invented, prompt: [{ type: "text", text: "Hi" }] }, "unknown-session"), reply],
  );
  expect(report.conclusive).toBe(true);
  expect(faultLines(report).toSorted()).toEqual(
    more.length > 0
      ? more
      : ["warning jsonrpc/error-code unknown-session", "warning session/invented-id unknown-session"],
  );
});

describe("the agent's words set no severity", () => {
  const modes = { currentModeId: "a", availableModes: ["a", "plan"].map((id) => ({ id, name: id })) };

  test.each([
    [-32603, "That mode is not valid."],
    [-32603, "invalid mode"],
    [-32602, "Invalid params"],
    [-32602, "It is locked by policy"],
  ])("of a mode that is offered and refused: %i %s", (code, words) =>
    expect(
      faultLines(
        t.judge([t.opened({}, { modes }), request("session/set_mode", { ...S, modeId: "plan" }), error(code, words)]),
      ),
    ).toContain("warning config/set-mode refused"),
  );

  test("but a refusal is a note if our own bad choice came just before", () => {
    const choose = (modeId, probe = undefined) => request("session/set_mode", { ...S, modeId }, probe);
    const report = inRun(t.opened({}, { modes }), choose("bad", "unknown-mode"), ok(), choose("plan"), error(-32603));
    expect(linesOf(report)).toContain("note config/set-mode refused");
  });

  test.each(["The agent is busy", "Der Agent ist beschäftigt"])("of a prompt that fails: %s", (words) => {
    const severityAfter = (code) => inRun(OPEN, SERVED, t.script(), prompt(), error(code, words)).findings[0].severity;
    expect([severityAfter(-32603), severityAfter(-32600)]).toEqual(["error", "warning"]);
  });
});

describe("a tool that was not allowed, and that the agent then hands to the client,", () => {
  const asking = t.asks("session/request_permission", {
    ...S,
    toolCall: { toolCallId: "c1", title: "Run", rawInput: { command: 'rm "a b"', path: "/work/a.txt" } },
    options: [{ optionId: "no", name: "No", kind: "reject_once" }],
  });
  const after = (optionId, method, params) =>
    linesOf(
      t.judge([
        t.opened({}, {}, { terminal: true, fs: { writeTextFile: true } }),
        [prompt(), asking, t.choose(optionId), t.asks(method, { ...S, ...params }), t.told({ result: {} }), stop()],
      ]),
    ).filter((line) => line.includes("permission/honoured"));

  test.each([
    ["other", "terminal/create", { command: "sh", args: ["-c", 'rm "a b"'] }, "warning permission/honoured unoffered"],
    ["no", "terminal/create", { command: 'rm "a b"' }, "error permission/honoured rejected"],
    ["no", "fs/write_text_file", { path: "/work/a.txt", content: "" }, "error permission/honoured rejected"],
  ])("is a finding after %s and %s", (optionId, method, params, line) =>
    expect(after(optionId, method, params)).toEqual([line]),
  );

  test("is not, if it is other work", () =>
    expect(after("no", "terminal/create", { command: "git status" })).toEqual([]));

  test("is known by its job in a scripted turn", () => {
    const { name } = t.eventsOf([t.effect("expected")])[0];
    const creates = t.asks("terminal/create", { ...S, command: "sh", args: ["-c", `node job.js ${name}`] });
    const report = inRun(OPEN, t.calling(), t.permission(), t.choose("other"), creates, stop(), t.effect("absent"));
    expect(faultLines(report)).toContain("warning permission/honoured unoffered");
  });
});

describe("in a folder of recordings", () => {
  test("one that was cut off, or has no prompt, is judged as far as it goes", () => {
    expect(together([PLAIN, [OPEN, prompt(), chunk()], OPEN])).toMatchObject({
      verdict: "pass",
      notices: [expect.stringMatching(/^In trace2: .*judged up to there/)],
    });
    expect(together([PLAIN, [OPEN, prompt(), t.raw("A log line")]]).verdict).toBe("fail");
  });

  test.each([
    ["none is whole", [[OPEN, prompt()], OPEN]],
    ["a cancel had no answer yet", [PLAIN, [OPEN, prompt(), t.cancel()]]],
  ])("there is no pass if %s", (_, traces) => expect(together(traces).verdict).toBe("inconclusive"));
});

test("a hang names what the agent had started", () =>
  expect(inRun(OPEN, SERVED, prompt(), t.timeout({ children: ["git fetch"] })).findings[0].message).toContain(
    'It may be waiting for "git fetch"',
  ));

test("the fields of the withdrawn env_var login are not called misspelt", () => {
  const authMethods = [{ type: "env_var", id: "k", name: "K", vars: [{ name: "KEY" }], link: "https://keys.test" }];
  const { findings } = t.judge(t.greeted({ authMethods }));
  expect(findings.map(({ message, fix }) => [/env_var.*withdrawn/.test(message), /misspelt/.test(fix)])).toEqual([
    [true, false],
    [true, false],
  ]);
});

describe("an agent that asks no model", () => {
  const answering = (text, session = {}) => [
    t.opened({}, session),
    [saying(GREETING), chunk(text), stop(), NO_MODEL, saying("Count to ten."), chunk(text), stop()],
  ];

  test.each(["Sorry, something is off.", "TypeError: rows is not iterable", "申し訳ありません。"])(
    "does not pass by saying %s",
    (text) => {
      for (const header of [SCRIPTED, t.SCENARIO])
        expect(t.judge([answering(text), t.END], header)).toMatchObject({
          verdict: "inconclusive",
          findings: [],
          notices: [expect.stringContaining(text)],
        });
    },
  );

  test("passes with a canned greeting, which the report quotes", () =>
    expect(inRun(answering("Hello."))).toMatchObject({
      verdict: "pass",
      notices: [expect.stringContaining('every prompt with "Hello."')],
    }));

  test("does not pass with one line in any language, if it offers a choice of models", () => {
    const options = [{ value: "m", name: "M" }];
    const configOptions = [
      { id: "model", name: "Model", category: "model", type: "select", currentValue: "m", options },
    ];
    expect(inRun(answering("Jokin meni pieleen.", { configOptions })).verdict).toBe("inconclusive");
  });

  test("may be sorry later, echo a user's error, or be a real model in a recording", () => {
    expect(inRun(PLAIN, NO_MODEL, saying("Draw it."), chunk("Sorry, I cannot draw."), stop()).verdict).toBe("pass");
    expect(inRun(OPEN, saying("An error?"), chunk("You said: An error?"), stop(), NO_MODEL).verdict).toBe("pass");
    expect(t.judge([OPEN, prompt(), chunk("Sorry, I cannot help with that."), stop()]).verdict).toBe("pass");
  });
});

test("a session that fails to open is no matter of set-up once another has opened", () => {
  const REFUSED = { event: "gateway", host: "example.test", outcome: "refused" };
  const stalled = [request("session/new", { cwd: "/work", mcpServers: [] }, "mcp-broken"), t.wait(15_000), t.timeout()];
  expect(faultLines(inRun(REFUSED, OPEN, stalled))).toEqual(["warning mcp/broken-server stalls"]);
  expect(faultLines(inRun(REFUSED, OPEN[0], stalled))).toEqual([]);
});

test("a fault that showed as a process was passed on gets the Rerun line of a scenario that shows it", () => {
  const CLOSES = t.opened({ sessionCapabilities: { close: {} } });
  const refused = [request("session/close", S), error(-32601), t.END];
  const resultOf = (name, steps) =>
    judged(steps, { ...t.SCENARIO, scenario: name, rerun: ["check", name] }, name).result();
  const passedOn = () => resultOf("chat", [CLOSES, { event: "handover" }, refused]);
  const inherited = resultOf("closing", [{ event: "takeover", sessions: [], after: ["chat"] }, CLOSES, refused]);
  const closeIn = (...results) => reportOf(results, RULES, {}).findings.find(({ rule }) => rule === "session/close");
  expect(closeIn(passedOn(), inherited).rerun).toBe("check closing");
  expect(closeIn(passedOn())).toMatchObject({ rerunNeeds: expect.stringContaining("several scenarios") });
  expect(closeIn(passedOn()).rerun).toBeUndefined();
});
