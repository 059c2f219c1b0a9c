// Live against reloaded.
import { describe, expect, test } from "vitest";
import * as f from "../support/flows.js";
import * as t from "../support/traces.js";
import { replayingRound } from "./flow-cases.js";

const { mark, asked, answered, chat, outputOf } = f;
const ABLE = { loadSession: true, sessionCapabilities: { list: {}, resume: {}, delete: {} } };

const found = (id, steps) =>
  t.judge(steps).findings.flatMap(({ rule, severity, subject }) => (rule === id ? `${severity} ${subject}` : []));

test("a replay like the live turn passes, also with other ids for its calls", () => {
  const call = t.toolCall({
    toolCallId: "replayed-1",
    title: "run job-1",
    kind: "execute",
    status: "failed",
    content: f.content(outputOf(1)),
  });
  for (const steps of [replayingRound({}), replayingRound({ call })]) {
    expect(found("session/replay-content", steps)).toEqual([]);
    expect(t.judge(steps).rules.find(({ id }) => id === "session/replay-content").outcome).toBe("passed");
  }
});

describe("a used session is not called missing from the list", () => {
  const used = [t.opened(ABLE), t.TURN];
  const page = (params, result) => [t.request("session/list", params), t.ok({ sessions: [], ...result })];
  const later = t.wait(1000);
  test.for([
    ["just after its turn", [used, page({})]],
    [
      "on a later page",
      [used, later, page({}, { nextCursor: "2" }), page({ cursor: "2" }, { sessions: [{ ...t.S, cwd: "/work" }] })],
    ],
    ["when not all pages were asked for", [used, later, page({}, { nextCursor: "2" }), page({ cursor: "9" })]],
    ["for another folder", [used, later, page({ cwd: "/unused" })]],
    ["once it is deleted", [used, t.request("session/delete", t.S), t.ok(), later, page({})]],
    ["before it has had a turn", [t.opened(ABLE), later, page({})]],
  ])("%s", ([, steps]) => expect(found("session/list", steps)).toEqual([]));
});

describe.for(["session/load", "session/resume"])("the request after %s", (method) => {
  const digested = (messages) =>
    messages.map(({ role, parts }) => ({ role, parts: parts.map((part) => ({ digest: "same", ...part })) }));
  const system = (length) => ({ role: "system", parts: [{ kind: "text", length }] });
  const past = ({
    instructions = 1000,
    call = {},
    result = {},
    thought = [{ ...f.text(mark(50)), kind: "reasoning" }],
  }) => [
    system(instructions),
    asked(1),
    f.assistant(...thought, { kind: "call", id: "c1", name: "shell", length: 30, ...call }),
    f.result("c1", outputOf(1), { failed: true, ...result }),
  ];
  const turn = (n, history, outline = {}) =>
    chat(n, [], { outline: { messages: digested([...history, asked(n)]), promptAt: history.length, ...outline } });
  const restored = (changes, outline = {}) => [
    f.restarted(method, ABLE),
    turn(3, [...past(changes), asked(2), answered(2)], outline),
  ];
  const after = (...changes) =>
    found("model/history", [t.opened(ABLE), f.ran(), turn(2, past({})), f.inSecondProcess(restored(...changes))]);

  test("may have other instructions of like length", () => expect(after({ instructions: 900 })).toEqual([]));
  test("keeps a result's output and its flag", () => {
    expect(after({ result: { failed: undefined } })).toEqual(["warning restored"]);
    expect(after({ result: { digest: "other", marks: undefined } })).toContain("warning restored");
  });
  test("gets a note for another form of a call, or for lost reasoning", () => {
    expect(after({ call: { digest: "other" } })).toEqual(["note restored-form"]);
    expect(after({ thought: [] })).toEqual(["note restored-form"]);
  });
  test("may list the folder afresh, though a file's name has a mark", () => {
    const listing = (digest) => ({ role: "user", parts: [{ ...f.text(mark(60)), digest }] });
    const history = (digest) => past({}).toSpliced(1, 0, listing(digest));
    const later = [f.restarted(method, ABLE), turn(3, [...history("new"), asked(2), answered(2)])];
    const steps = [t.opened(ABLE), f.ran(), turn(2, history("old")), f.inSecondProcess(later)];
    expect(found("model/history", steps)).toEqual([]);
  });
  test("keeps its instructions and its tools", () => {
    expect(after({ instructions: 10 })).toEqual(["warning restored-instructions"]);
    expect(after({}, { tools: [] })).toEqual(["warning restored-tools"]);
    expect(after({}, { tools: [{ name: "read" }] })).toEqual(["note restored-tools"]);
  });
  test("is not compared in a trace that has no digests", () => {
    const steps = [t.opened(ABLE), f.ran(), chat(2, past({})), f.inSecondProcess(restored({ instructions: 10 }))];
    expect(found("model/history", steps)).toEqual([]);
  });
});
