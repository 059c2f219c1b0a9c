import { Chalk } from "chalk";
import { describe, expect, test } from "vitest";
import { defineRule } from "../../src/judge/engine/rule.js";
import { blocksOf } from "../../src/report/blocks.js";
import { renderTerminal } from "../../src/report/terminal.js";
import { RULES } from "../../src/rules/index.js";
import { rulesFor } from "../../src/run/rule-set.js";
import { TOOL_CASES } from "../rules/flow-cases.js";
import * as t from "../support/traces.js";

const { OPEN, HELD, PLAIN, prompt, chunk, stop, script, serves, cancel, modelEnds } = t;

/** Each block of errors or warnings, as its rules and subjects. */
const blocks = (report) =>
  blocksOf(report)
    .filter(({ severity }) => severity !== "note")
    .map(({ findings }) => findings.map(({ rule, subject }) => `${rule} ${subject}`));
const ending = (what, end = stop()) => [script(), prompt(), serves(what), chunk(), end];

describe("how the model ended", () => {
  test("one unread finish reason is one block, whose fix names each ending", () => {
    const report = t.judge([OPEN, ending("max-tokens"), ending("refusal"), ending("no-finish")]);
    expect(blocks(report).map((block) => block.toSorted())).toEqual([
      ["turn/max-tokens max-tokens", "turn/model-error no-finish", "turn/refusal refusal"],
    ]);
    expect(report.causes[0].fix).toMatch(/"max_tokens".*"refusal".*JSON-RPC error/);
  });

  test("an agent that swallows every failure has that bug, and first", () => {
    const report = t.judge([OPEN, ending("max-tokens"), ending("cut"), ending("http-400")]);
    expect(blocks(report)).toEqual([
      ["turn/model-error http-400", "turn/model-error cut"],
      ["turn/max-tokens max-tokens"],
    ]);
  });

  test("two wrong endings that one fix mends are one block", () =>
    expect(blocks(t.judge([OPEN, ending("max-tokens", t.error(-32603)), ending("refusal")]))).toHaveLength(1));

  test('"cancelled" for a rejection and for a cut stream are two blocks, each with its fix', () => {
    const rejected = [t.calling(), t.permission(), t.choose("no"), stop("cancelled")];
    const report = t.judge([OPEN, rejected, ending("cut", stop("cancelled"))]);
    const fixes = blocksOf(report).flatMap(({ fix, findings }) => (findings[0].rule === "turn/stop-reason" ? fix : []));
    expect(fixes).toEqual([expect.stringContaining('"end_turn"'), expect.stringContaining("JSON-RPC error")]);
  });
});

describe("Stop", () => {
  const CLOSES = t.opened({ loadSession: true, sessionCapabilities: { close: {} } });
  const ignored = (moment) => [HELD, chunk(), cancel(moment), t.wait(5000), modelEnds(), stop()];
  const heeded = (moment, end) => [HELD, chunk(), cancel(moment), modelEnds(true), end];
  const closed = [HELD, chunk(), t.request("session/close", t.S), modelEnds(true), t.ok({}), stop()];

  test("an agent that heeds no cancel has one error, with the fix for the plainest", () => {
    const report = t.judge([CLOSES, ["immediate", "after-load", "mid-stream"].map(ignored), closed]);
    expect(blocks(report)).toHaveLength(1);
    expect(blocks(report)[0]).toHaveLength(4);
    expect(report.causes[0].fix).toMatch(/^Keep reading stdin/);
  });

  const early = [script(true), prompt(), cancel("immediate")];

  test("a cancel that is lost ahead of the request is one block, with the fix for that", () => {
    const sitsOut = [t.asksModel("text"), t.modelHolds, t.wait(3000), modelEnds(), stop("cancelled")];
    const report = t.judge([OPEN, heeded("mid-stream", stop("cancelled")), early, sitsOut]);
    expect(blocks(report)).toEqual([["cancel/model-request-aborted immediate", "cancel/latency immediate"]]);
    expect(report.causes[0].fix).toContain("as soon as the prompt is read");
  });

  test("a request after the answer joins the requests that are left open", () => {
    const leftOpen = [HELD, cancel(), stop("cancelled"), t.wait(3000), modelEnds()];
    expect(blocks(t.judge([OPEN, leftOpen, early, stop("cancelled"), t.wait(300), serves("text")]))).toEqual([
      ["cancel/model-request-aborted mid-stream", "cancel/no-new-work model-request"],
    ]);
  });

  test("one that misses two special cancels has two bugs", () => {
    const steps = [heeded("mid-stream", stop("cancelled")), ignored("immediate"), ignored("after-load")];
    expect(blocks(t.judge([CLOSES, steps]))).toHaveLength(2);
  });

  test("a wrong answer to a cancel does not account for one that was missed", () =>
    expect(blocks(t.judge([CLOSES, heeded("mid-stream", stop()), ignored("immediate"), closed]))).toEqual([
      ["cancel/stop-reason mid-stream", "session/close mid-turn"],
      ["cancel/stop-reason immediate"],
    ]));
});

test("a slow answer to a cancel follows from the model's request that was left open in that turn", () => {
  const late = (...steps) => [HELD, chunk(), cancel(), steps, stop("cancelled")];
  const leftOpen = late(t.wait(4000), modelEnds());
  expect(blocks(t.judge([OPEN, leftOpen]))).toEqual([
    ["cancel/model-request-aborted mid-stream", "cancel/latency mid-stream"],
  ]);
  expect(blocks(t.judge([OPEN, leftOpen, late(modelEnds(true), t.wait(4000))]))).toHaveLength(2);
});

test("every rule that is said to lead to another exists", () => {
  const ids = new Set(RULES.map(({ id }) => id));
  expect(RULES.flatMap(({ followsFrom = [] }) => followsFrom).filter((id) => !ids.has(id))).toEqual([]);
});

describe("a tool that needs what the client did not offer", () => {
  const BARE = t.opened({}, {}, {});
  const write = [t.asks("fs/write_text_file", { ...t.S, path: "/work/a", content: "" }), t.told({})];
  const failed = (...steps) => [
    [t.calling("write"), t.permission(), t.choose("yes"), steps, t.toolUpdate({ status: "failed" })],
    [serves("text"), chunk(), stop(), t.effect("absent")],
  ];

  test("is one block, with the fix for the call", () => {
    const report = t.judge([BARE, failed(write)]);
    expect(blocks(report)).toEqual([["capability/fs fs/write_text_file", "permission/allowed-runs write"]]);
    expect(report.causes[0].fix).toContain("clientCapabilities.fs");
  });

  test("but not if the tool also fails in a turn with no such call", () =>
    expect(blocks(t.judge([BARE, failed(write), failed()]))).toContainEqual(["permission/allowed-runs write"]));

  test("nor does a known fault take in a new one", () => {
    const baseline = [{ rule: "capability/fs", subject: "fs/write_text_file" }];
    const { causes } = t.judge([BARE, failed(write)], undefined, { baseline });
    expect(causes.filter(({ severity }) => severity !== "note")).toMatchObject([
      { severity: "warning", known: undefined },
      { severity: "error", known: true },
    ]);
  });
});

test("a turn that hangs after the agent dropped its model's reply is told to end what it aborts", () => {
  const changed = [t.request("session/set_mode", { ...t.S, modeId: "a" }), modelEnds(true), t.ok({})];
  const { findings } = t.judge([OPEN, HELD, chunk(), changed, t.wait(1000), t.timeout()]);
  expect(findings.find(({ rule }) => rule === "process/hang")).toMatchObject({
    message: expect.stringMatching(/sent session\/set_mode\. The agent had hung up on its model\.$/),
    fix: expect.stringContaining("end the turn too"),
  });
});

test("so is one that hangs after a request in mid-turn, and no other", () => {
  const changed = [t.request("session/set_mode", { ...t.S, modeId: "a" }), t.ok({})];
  const fixAfter = (steps) =>
    t
      .judge([OPEN, HELD, chunk(), steps, modelEnds(), t.wait(1000), t.timeout()])
      .findings.find(({ rule }) => rule === "process/hang").fix;
  expect(fixAfter(changed)).toContain("end the turn too");
  expect(fixAfter([])).toContain("on every path");
});

describe("by harm", () => {
  const rule = (id, severity, more = {}) =>
    defineRule({
      ...{ id, severity, summary: id, fix: `Mend ${id}.`, ...more },
      create: ({ report }) => ({ turn: () => report({ subject: "x", message: "Wrong." }) }),
    });
  const shown = (...rules) => renderTerminal(t.judgeWith(rules)(PLAIN), new Chalk({ level: 0 }), { kind: "suite" });
  const CODE = rule("ours/code", "error", { rank: "cosmetic" });
  const RUNS_ON = rule("ours/runs-on", "warning", { rank: "unsafe", harm: "Files change after Stop." });

  test("the worst comes first with its harm, and Next names it and what fails the run", () => {
    const lines = shown(CODE, RUNS_ON);
    expect(lines[0]).toMatch(/^warning +ours\/runs-on/);
    expect(lines.join("\n")).toMatch(
      /Harm +Files change after Stop.*Next +Apply the Fix of ours\/runs-on.*ours\/code/s,
    );
  });

  test("a run that passes with warnings is not told that no change is needed", () => {
    const screen = shown(RUNS_ON).join("\n");
    expect(screen).toMatch(/Next +Apply the Fix of ours\/runs-on: Files change after Stop\..*\nPASS/s);
    expect(screen).not.toContain("No change");
  });

  test("a rule that gives neither harm nor rank is ranked by its severity", () => {
    const rules = [CODE, rule("ours/warns", "warning"), rule("ours/errs", "error")];
    expect(blocks(t.judgeWith(rules)(PLAIN)).flat()).toEqual(["ours/errs x", "ours/warns x", "ours/code x"]);
    expect(shown(...rules).join("\n")).not.toMatch(/Harm|undefined/);
  });

  test("a rank that does not exist is refused", () =>
    expect(() => rulesFor({ extraRules: [rule("ours/a", "error", { rank: "awful" })] })).toThrow("The ranks are"));

  test("rules that only happen to have one fix stay apart", () => {
    const rules = ["ours/a", "ours/b"].map((id) => rule(id, "error", { fix: "Mend it." }));
    expect(blocks(t.judgeWith(rules)(PLAIN))).toHaveLength(2);
  });
});

test("a failed command shown as completed joins a failed write shown so", () => {
  const { fails } = TOOL_CASES["tool/status"];
  const report = t.judge([fails["not-written"], fails["exit-code = note"].slice(1)]);
  expect(blocks(report)).toContainEqual(["tool/status not-written", "tool/status exit-code"]);
});
