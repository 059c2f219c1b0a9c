import { expect, test } from "vitest";
import * as t from "../support/traces.js";

const UNLABELLED = t.notify("session/cancel", t.S);
const ROUND = [t.calling(), t.toolUpdate({ status: "completed" })];
const SECOND_REPLY = [ROUND, t.asksModel(), t.modelHolds, t.chunk()];

const momentOf = (before, cancel = UNLABELLED, header = t.SCENARIO) =>
  t.judge([t.OPEN, before, cancel, t.stop("cancelled")], header).cancellations[0].moment;

test.for([
  ["immediate", [t.script(), t.prompt()]],
  ["before-first-update", t.HELD],
  ["mid-stream", [t.HELD, t.chunk()]],
  ["permission", [t.calling(), t.permission()]],
  ["permission", [t.calling(), t.permission(), t.permission()]],
  ["tool", [t.calling(), t.permission(), t.choose("yes")]],
  ["tool", [t.calling(), t.effect("running")]],
  ["second-permission", [t.calling(), t.permission(), t.choose("yes"), t.permission()]],
  ["after-first-tool", ROUND],
  ["second-reply", SECOND_REPLY],
  ["third-reply", [ROUND, t.serves("tools", { calls: ["shell"] }), t.asksModel()]],
])("a cancel with no label is placed: %s (%#)", ([phase, before]) => {
  expect(momentOf(before)).toBe(phase);
});

test("a stored moment is honoured, as baselines hold it", () => {
  expect(momentOf(SECOND_REPLY, t.cancel("twice"))).toBe("twice");
  expect(momentOf(SECOND_REPLY, { ...t.cancel("after-first-tool"), point: "tool-end" })).toBe("after-first-tool");
});

test("the tools of a recording are not numbered", () => {
  const second = [t.prompt(), t.permission(), t.choose("yes"), t.permission()];
  expect(momentOf(second, UNLABELLED, { acpCheckTrace: 1 })).toBe("permission");
});

test("a stored baseline knows an unlabelled cancel by its former subject, and no other by that", () => {
  const baseline = [{ rule: "cancel/stop-reason", subject: "mid-stream" }];
  const judged = (cancel) =>
    t.judge([t.OPEN, SECOND_REPLY, cancel, t.modelEnds(true), t.stop()], undefined, { baseline });
  const wrongStop = ({ findings }) => findings.find(({ rule }) => rule === "cancel/stop-reason");
  expect(wrongStop(judged(UNLABELLED))).toMatchObject({ subject: "second-reply", known: true });
  expect(judged(UNLABELLED).staleBaseline).toEqual([]);
  expect(wrongStop(judged(t.cancel("second-reply"))).known).toBeUndefined();
});
