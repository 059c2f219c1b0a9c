import { expect, test } from "vitest";
import * as t from "../support/traces.js";

const ROUND = [t.script(true), t.prompt(), t.serves("tools"), t.toolCall(), t.toolUpdate({ status: "completed" })];
const WHOLE = [ROUND, t.serves("text"), t.chunk(), t.stop()];
const FAILED = [t.script(), t.prompt(), t.serves("http-500")];
const RETRIED = [FAILED, t.serves("http-500"), t.error(-32603)];
const aimed = (moment, more = {}) => t.notify("session/cancel", t.S, { moment, point: "tool-end", ...more });
const STOPPED = [aimed("after-first-tool"), t.stop()];

test.each([
  ["after a round, where another turn went on", [WHOLE, ROUND, STOPPED], "wrong"],
  ["after a round, where the agent may always end", [ROUND, t.stop(), ROUND, STOPPED], "raced"],
  ["after a tool that was refused", [WHOLE, ROUND, t.permission(), t.choose("no"), STOPPED], "raced"],
  ["after a tool that failed", [WHOLE, ROUND, t.effect("present", { exitCode: 1 }), STOPPED], "raced"],
  ["after the model's last word", [WHOLE, ROUND, t.serves("text"), STOPPED], "raced"],
  ["with its model unasked", [WHOLE, t.script(true), t.prompt(), STOPPED], "wrong"],
  [
    "with an answer that did not come from its script",
    [WHOLE, t.script(true), t.prompt(), t.chunk(), STOPPED],
    "raced",
  ],
  ["between retries", [RETRIED, FAILED, STOPPED], "wrong"],
  ["with the error of a model that failed", [RETRIED, FAILED, aimed("mid-stream"), t.error(-32603)], "raced"],
  ["after a request well behind the cancel", [ROUND, aimed("tool"), t.wait(600), t.serves("text"), t.stop()], "wrong"],
  ["after a request that crossed the cancel", [ROUND, aimed("tool"), t.serves("text"), t.stop()], "raced"],
  [
    "after such a request was held",
    [ROUND, aimed("tool"), t.asksModel(), t.modelHolds, t.modelEnds(), t.stop()],
    "wrong",
  ],
  ["after its held reply was let go at the cancel", [t.HELD, t.cancel(), t.modelEnds(), t.stop()], "raced"],
  ["before that reply has ended", [t.HELD, t.cancel(), t.stop(), t.modelEnds()], "wrong"],
  ["after closing its held reply", [t.HELD, t.cancel(), t.modelEnds(true), t.stop()], "wrong"],
  ["after sitting its held reply out", [t.HELD, t.cancel(), t.wait(1500), t.modelEnds(), t.stop()], "wrong"],
])("a cancelled turn that ends %s", (_, steps, outcome) =>
  expect(t.judge([t.OPEN, steps], t.SCENARIO).cancellations).toMatchObject([{ outcome }]),
);

const subjectsOf = (steps, rule = "cancel/stop-reason") =>
  t
    .judge([t.OPEN, WHOLE, { event: "sweep", points: [] }, steps], t.SCENARIO)
    .findings.flatMap((finding) => (finding.rule === rule ? finding.subject : []));
const trial = (moment, end = t.stop(), more = {}) => [ROUND, aimed(moment, more), end];

test("a cancel that crossed a permission request is named for it", () =>
  expect(subjectsOf(trial("after-first-tool", [t.permission(), t.stop()]))).toEqual(["permission"]));

test("a slow answer is held against the agent only if it was timed alone", () => {
  const slow = (crowded) =>
    subjectsOf(trial("tool", [t.wait(1500), t.stop("cancelled")], { crowded }), "cancel/latency");
  expect([slow(true), slow(undefined)]).toEqual([[], ["tool"]]);
});
