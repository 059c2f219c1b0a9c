import { describe, expect, test } from "vitest";
import { faultLines, outcomeOf } from "../support/cli.js";
import * as t from "../support/traces.js";

const { OPEN, PLAIN, S, NEW, prompt, chunk, stop, cancel, error, ok, request, wait } = t;
const MINUTE = 60_000;
const LEFT = { event: "stdin-closed" };
const S2 = { sessionId: "s2" };
const SCRIPTED_TURN = [t.script(), prompt(), t.serves("text"), chunk(), stop()];
const log = (text) => ({ event: "stderr", text });
const inScenario = (...steps) => t.judge([steps, t.END], t.SCENARIO);

describe("a recording", () => {
  test.each([
    ["a prompt and its cancel", [prompt(), cancel(), wait(10 * MINUTE)], "cancel/stop-reason"],
    ["a silent turn", [prompt(), wait(10 * MINUTE)], "process/hang"],
    ["a request", [request("session/new", NEW), wait(2 * MINUTE)], "process/hang"],
  ])("fails for %s left unanswered for minutes", (_, steps, rule) => {
    const report = t.judge([PLAIN, steps, LEFT]);
    expect([report.verdict, t.faultsOf(report)]).toEqual(["fail", [rule]]);
    expect(outcomeOf(report, "process/hang")).not.toBe("passed");
  });

  test.each([
    ["a short wait", [prompt(), cancel(), wait(2000)]],
    ["a tool that is still running", [prompt(), t.toolCall(), wait(10 * MINUTE)]],
    [
      "a permission request that the user never answered",
      [prompt(), t.toolCall(), t.permission(), cancel(), wait(10 * MINUTE)],
    ],
    ["one failed prompt among good ones", [prompt(), error(-32603), t.TURN]],
    [
      "a prompt that fails long after a session list",
      [prompt(), request("session/list"), ok({ sessions: [] }), wait(9000), error(-32603)],
    ],
  ])("is neither a pass nor a finding with %s", (_, steps) => {
    const report = t.judge([PLAIN, steps, LEFT]);
    expect([report.verdict, report.findings]).toEqual(["inconclusive", []]);
  });

  test.each([
    [
      "a login after the first session was refused",
      [
        t.greeted({ authMethods: [{ id: "k", name: "K" }] }),
        request("session/new", NEW),
        error(-32000),
        request("authenticate", { methodId: "k" }),
        ok(),
        t.newSession(),
        t.TURN,
      ],
    ],
    [
      "a stored session that is gone",
      [t.opened({ loadSession: true }), request("session/load", { ...S2, ...NEW }), error(-32002), t.TURN],
    ],
    ["an extension that is turned down", [PLAIN, request("_own/thing"), error(-32601)]],
  ])("passes with %s", (_, steps) => expect(t.judge(steps)).toMatchObject({ verdict: "pass", findings: [] }));
});

describe("words on stderr", () => {
  test("excuse a hang only if they came during the turn", () => {
    expect(inScenario(log("fetch failed"), PLAIN, prompt(), t.timeout()).verdict).toBe("fail");
    expect(inScenario(PLAIN, prompt(), log("fetch failed"), t.timeout()).verdict).toBe("inconclusive");
  });

  test("excuse nothing once the scripted model has served a turn", () => {
    expect(inScenario(OPEN, SCRIPTED_TURN, prompt(), log("fetch failed"), t.timeout()).verdict).toBe("fail");
    expect(
      inScenario({ event: "spawn", proven: "model" }, t.hello(), log("Not logged in"), { event: "exit", code: 1 })
        .verdict,
    ).toBe("fail");
  });
});

test.each([
  ["a link", [prompt([{ type: "resource_link", uri: "file:///a", name: "a" }])], "turn/prompt-content"],
  ["an idle cancel", [cancel(), prompt()], "cancel/idle"],
])("%s is blamed for a failed turn only if a plain one worked", (_, special, rule) => {
  const after = (...control) => inScenario({ event: "spawn", proven: "turn" }, OPEN, control, special, error(-32603));
  expect(t.faultsOf(after(t.TURN))).toEqual([rule]);
  expect(after(prompt(), error(-32603))).toMatchObject({ verdict: "inconclusive", findings: [] });
  expect(after()).toMatchObject({ verdict: "inconclusive", findings: [] });
});

describe("a turn that never asks the scripted model, though another did,", () => {
  const after = (...steps) => inScenario(OPEN, SCRIPTED_TURN, t.script(), ...steps);

  test.each([
    ["TypeError: history is not iterable", [chunk("TypeError: history is not iterable"), stop()]],
    ["refusal", [stop("refusal")]],
  ])("is inconclusive, and quotes %s", (quoted, steps) =>
    expect(after(prompt(), steps)).toMatchObject({
      verdict: "inconclusive",
      findings: [],
      notices: [expect.stringContaining(`"${quoted}"`)],
    }),
  );

  test("may turn down an attachment", () =>
    expect(after(prompt([{ type: "resource_link", uri: "file:///a", name: "a" }]), chunk(), stop()).verdict).toBe(
      "pass",
    ));
});

test("an escape code written at exit does not excuse a hang", () =>
  expect(
    t.faultsOf(inScenario(PLAIN, prompt(), t.timeout(), LEFT, t.raw("\u001b[?25h", { unterminated: true }))),
  ).toContain("process/hang"));

test.each([
  ["session/load", { ...S, ...NEW }, [t.userChunk("Hi"), chunk(), ok()], "error desktop/during-turn session/load"],
  ["session/new", NEW, ok(S2), "error session/isolation turn-ended"],
])("a %s that kills the running turn for good is the evidence", (method, params, reply, fault) => {
  const report = inScenario(
    t.opened({ loadSession: true }),
    t.HELD,
    request(method, params),
    t.modelEnds(true),
    reply,
    t.timeout(),
  );
  expect(faultLines(report)).toEqual([fault]);
  expect(report.findings[0].evidence.map(({ text }) => text)).toContainEqual(expect.stringMatching(`^${method} `));
});

test("a turn that waits behind one which the harness holds is no hang", () => {
  const report = inScenario(OPEN, t.newSession(S2), t.HELD, prompt([], S2), wait(1000), t.timeout());
  expect([report.verdict, report.findings]).toEqual(["inconclusive", []]);
});

test("a shortened wait, and a scenario that is cut short with no finding, are never a pass", () => {
  expect(inScenario(PLAIN, prompt(), t.timeout({ shortened: true })).verdict).toBe("inconclusive");
  expect(
    inScenario(PLAIN, {
      event: "skip",
      outcome: "not-exercised",
      reason: "the mode could not be selected",
      cutShort: true,
    }),
  ).toMatchObject({
    verdict: "inconclusive",
    notices: [expect.stringContaining("the mode could not be selected")],
  });
});

test("a crash on a prompt stays a finding when its scenario is tried again", () =>
  expect(t.faultsOf(inScenario(PLAIN, prompt(), { event: "exit", code: 1 }, { event: "retry" }))).toEqual([
    "process/crash",
  ]));

test("a prompt that is queued behind another starts when that one ends", () => {
  const turns = [];
  const judge = t.judgeWith([
    { id: "own/turns", severity: "note", fix: "", create: () => ({ turn: (turn) => turns.push(turn) }) },
  ]);
  judge([
    OPEN,
    prompt(),
    prompt(),
    chunk("One"),
    t.says({ id: 3, result: { stopReason: "end_turn" } }),
    chunk("Two"),
    stop(),
  ]);
  expect(turns.map(({ text, startedAt, endedAt }) => [text, startedAt.event, endedAt.event])).toEqual([
    ["One", 5, 8],
    ["Two", 8, 10],
  ]);
});
