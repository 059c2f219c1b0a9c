// What a report says must be true of its trace.

import { expect, test } from "vitest";
import { blocksOf } from "../../src/report/blocks.js";
import { blockLines, cancelTable, gapTables, stopTable } from "../../src/report/summary.js";
import * as t from "../support/traces.js";

const { OPEN, HELD, prompt, chunk, stop, cancel, effect, serves, script, wait } = t;
const reasonOf = ({ rules }, id) => rules.find((rule) => rule.id === id).reason;
const GIVE_UP = [t.timeout({ shortened: true }), cancel("giving-up"), stop("cancelled")];

test.each([
  ["an invalid answer", stop("canceled"), { outcome: "wrong", stopReason: "canceled" }, "1 canceled"],
  ["a crash", { event: "exit", code: 1 }, { outcome: "unanswered" }, "1 no answer (the agent exited)"],
  ["no answer", t.timeout(), { outcome: "unanswered" }, "1 no answer"],
  [
    "a client that leaves",
    { event: "stdin-closed" },
    { outcome: "unanswered" },
    "1 no answer (the client did not wait)",
  ],
])("a cancel has its row with %s", (_, ending, row, cell) => {
  const report = t.judge([OPEN, prompt(), chunk(), cancel(), ending]);
  expect(report.cancellations).toMatchObject([row]);
  expect(cancelTable(report).rows[0].at(-1)).toBe(cell);
  expect(reasonOf(report, "cancel/stop-reason") ?? "").not.toContain("no turn was cancelled");
});

test("an ending has its row when the model's own word for it is passed on", () => {
  const report = t.judge([OPEN, script(), prompt(), serves("max-tokens"), stop("length")]);
  expect(stopTable(report).rows).toEqual([["hit the token limit", "max_tokens", "length", "no"]]);
  expect(reasonOf(report, "turn/max-tokens")).toBe("what it saw is reported under schema/valid");
});

test("an ending that is still being retried has its row, and so has the cancel that gave it up", () => {
  const report = t.judge([OPEN, script(), prompt(), serves("cut"), serves("cut"), GIVE_UP, t.END], t.SCENARIO);
  expect(stopTable(report).rows).toEqual([["broke off mid-stream", "an error", "still retrying", "not judged"]]);
  expect(report).toMatchObject({ verdict: "pass", cancellations: [{ moment: "giving-up", outcome: "cancelled" }] });
});

test("a write that was allowed and failed is not said never to have been allowed", () => {
  const report = t.judge([
    OPEN,
    t.calling("write"),
    t.permission(),
    t.choose("yes"),
    t.toolUpdate({ status: "failed" }),
    stop(),
    effect("absent"),
  ]);
  expect(reasonOf(report, "tool/write-works")).toContain("a write was let run and left no file");
});

test("an answer that came only because the harness ended the command has no latency", () => {
  const report = t.judge([
    OPEN,
    t.calling(),
    effect("running"),
    cancel("tool"),
    wait(3000),
    effect("survived"),
    wait(100),
    stop("cancelled"),
  ]);
  expect(report.cancellations).toMatchObject([{ latencyMs: null, remark: "only after acp-check ended the command" }]);
  expect(report.findings[0].message).toBe(
    "The cancel was answered only after acp-check ended the command. The budget is 1 s.",
  );
});

test("the model's reply is not said to be held in a turn that never asked for it", () => {
  const report = t.judge([
    OPEN,
    script(),
    prompt(),
    serves("text"),
    chunk(),
    stop(),
    script(true),
    prompt(),
    cancel("immediate"),
    stop(),
  ]);
  expect(report.findings[0].message).toContain("It never asked its model");
});

test("a latency just over the budget does not read as the budget", () => {
  const { findings } = t.judge([OPEN, HELD, cancel(), t.modelEnds(true), wait(1019), stop("cancelled")]);
  expect(findings[0].message).toBe("The cancel was answered after 1021 ms. The budget is 1 s.");
});

test("an interrupted scenario is among those cut short", () =>
  expect(gapTables(t.judge([OPEN, { event: "end", interrupted: true }], t.SCENARIO))[0].rows).toEqual([
    ["test", "the run was interrupted"],
  ]));

test("a source is called the spec only where the spec demands the thing", () => {
  const linesOf = (...steps) => blockLines(blocksOf(t.judge([OPEN, steps]))[0]).join("\n");
  expect(linesOf(t.raw("Hello"))).toContain("\nSpec: ");
  expect(linesOf(prompt(), stop())).toContain("\nSee: ");
  expect(linesOf(t.toolCall({ status: "done" }))).toContain("drops the field or the whole message");
});

test("a finding from a used process says what else it may need", () => {
  const report = t.judge(
    [{ event: "takeover", sessions: [], after: ["config/options"] }, OPEN, prompt(), stop(), t.END],
    { ...t.SCENARIO, rerun: ["acp-check"] },
  );
  expect(report.findings[0].rerunNeeds).toContain("had run config/options before");
});
