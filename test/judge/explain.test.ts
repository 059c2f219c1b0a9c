import { expect, test } from "vitest";
import { RULES } from "../../src/rules/index.js";
import { faultLines } from "../support/cli.js";
import * as t from "../support/traces.js";

const { OPEN, PLAIN, prompt, chunk, stop, cancel } = t;
const MUTE_AFTER_CANCEL = [PLAIN, prompt(), chunk(), cancel(), stop("cancelled"), prompt(), t.timeout()];
const judged = (steps, policy = {}) => t.judge(steps, undefined, policy);

test("an explainer hides its symptom, and keeps the graver severity", () => {
  const report = judged(MUTE_AFTER_CANCEL);
  expect(report.findings).toMatchObject([{ rule: "cancel/next-turn", severity: "error", explains: ["process/hang"] }]);
  expect(report.rules.find(({ id }) => id === "process/hang")).toMatchObject({
    outcome: "not-exercised",
    reason: "what it saw is reported under cancel/next-turn",
  });
});

test("an explainer that is off hides nothing", () =>
  expect(faultLines(judged(MUTE_AFTER_CANCEL, { rules: { "cancel/next-turn": "off" } }))).toEqual([
    "error process/hang session/prompt",
  ]));

test("a symptom that is off lends no severity", () =>
  expect(faultLines(judged(MUTE_AFTER_CANCEL, { rules: { "process/hang": "off" } }))).toEqual([
    "warning cancel/next-turn next-prompt",
  ]));

test("a symptom with another cause stays", () =>
  expect(faultLines(judged([PLAIN, cancel(), prompt(), stop("cancelled"), prompt(), stop("cancelled")]))).toEqual([
    "warning turn/stop-reason cancelled",
    "warning cancel/idle idle",
  ]));

test("a symptom that the baseline knows stays in sight", () => {
  const report = judged(MUTE_AFTER_CANCEL, { baseline: [{ rule: "process/hang", subject: "session/prompt" }] });
  expect([report.verdict, report.findings.length]).toEqual(["pass", 2]);
});

test("a log line on stdout does not stand for a hang, but an unreadable reply does", () => {
  const hangsAfter = (line) => t.faultsOf(judged([OPEN, prompt(), t.raw(line), t.timeout()]));
  expect(hangsAfter("Thinking...")).toEqual(["transport/stdout-json", "process/hang"]);
  expect(hangsAfter("{'jsonrpc': '2.0', 'id': 3}")).toEqual(["transport/stdout-json"]);
});

test("an invalid update does not stand for a wrong answer to a cancel", () =>
  expect(t.faultsOf(judged([OPEN, t.HELD, t.update("thinking"), cancel(), t.modelEnds(true), stop()]))).toEqual([
    "schema/valid",
    "cancel/stop-reason",
  ]));

test("every rule that is explained exists, and no rules explain each other in a circle", () => {
  const explained = new Map(RULES.map(({ id, explains = [] }) => [id, explains]));
  expect([...explained.values()].flat().filter((id) => !explained.has(id))).toEqual([]);
  const reaches = (from, to, depth) =>
    depth > 0 && explained.get(from).some((next) => next === to || reaches(next, to, depth - 1));
  expect([...explained.keys()].filter((id) => reaches(id, id, 6))).toEqual([]);
});
