import { expect, test } from "vitest";
import { entriesToAdd } from "../../src/judge/engine/baseline.js";
import { RULES } from "../../src/rules/index.js";
import * as t from "../support/traces.js";

const CRASH = [t.PLAIN, t.prompt(), { event: "exit", code: 1 }];
const KEY = { rule: "process/crash", subject: "session/prompt" };
const MANY = [t.PLAIN, Array.from({ length: 25 }, (_, index) => t.says({ method: `own/news${index}` }))];
const judged = (steps, baseline) => t.judge(steps, undefined, { baseline, strict: true });
const newEntries = (steps, baseline) =>
  judged(steps, baseline).findings.flatMap((finding) => entriesToAdd(finding, baseline, RULES));

test("a new entry for a crash or a hang covers only its scenario, whichever rule explains it", () => {
  expect(newEntries(CRASH, [])).toEqual([{ ...KEY, scenario: "test", scope: "scenario" }]);
  expect(newEntries([t.PLAIN, t.prompt(), t.cancel(), t.timeout()], [])).toMatchObject([
    { rule: "cancel/stop-reason", scope: "scenario" },
  ]);
  expect(judged(CRASH, [{ ...KEY, scenario: "other", scope: "scenario" }]).verdict).toBe("fail");
});

test("an entry with no scope covers every scenario", () =>
  expect(judged(CRASH, [{ ...KEY, scenario: "other" }]).findings).toMatchObject([{ known: true }]));

test("the overflow subject is never written and never matched, and known subjects make room for the rest", () => {
  const first = newEntries(MANY, []);
  expect(first.map(({ subject }) => subject)).toEqual(Array.from({ length: 20 }, (_, index) => `own/news${index}`));
  expect(
    judged(MANY, [{ rule: "schema/unknown-method", subject: "(more)" }]).findings.filter(({ known }) => known),
  ).toEqual([]);
  expect(newEntries(MANY, first)).toHaveLength(5);
});
