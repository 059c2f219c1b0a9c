import { describe, expect, test } from "vitest";
import { changesTo } from "../../src/judge/engine/baseline-changes.js";
import { TraceJudge } from "../../src/judge/engine/trace-judge.js";
import { reportOf } from "../../src/judge/verdict.js";
import { RULES } from "../../src/rules/index.js";
import * as t from "../support/traces.js";

const CRASH = [t.PLAIN, t.prompt(), { event: "exit", code: 1 }];
const KEY = { rule: "process/crash", subject: "session/prompt" };
const MANY = [t.PLAIN, Array.from({ length: 25 }, (_, index) => t.says({ method: `own/news${index}` }))];
const judged = (steps, baseline) => t.judge(steps, undefined, { baseline, strict: true });
const newEntries = (steps, baseline) => changesTo(baseline, judged(steps, baseline), RULES, false).added;

test("a new entry for a crash or a hang covers only its scenario, whichever rule explains it", () => {
  expect(newEntries(CRASH, [])).toEqual([{ ...KEY, severity: "error", scenario: "test", scope: "scenario" }]);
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

/** A run of several scenarios, each with its steps. */
function run(scenarios, baseline = [], more = {}) {
  const policy = { baseline, strict: true, ...more };
  const results = Object.entries(scenarios).map(([id, steps]) => {
    const judge = new TraceJudge(id, undefined, RULES, policy);
    for (const event of t.eventsOf(steps)) judge.push(event);
    judge.finish();
    return judge.result();
  });
  return reportOf(results, RULES, { ...policy, strict: false });
}
const baselineOf = (scenarios) => changesTo([], run(scenarios), RULES, true).added;
const news = ({ findings }) =>
  findings.flatMap(({ known, severity, rule, subject }) => (known || severity === "note" ? [] : `${rule} ${subject}`));

const rejected = (kind, state) => [
  t.OPEN,
  t.calling(kind),
  t.permission(),
  t.choose("no"),
  t.toolUpdate({ status: "failed" }),
  t.stop(),
  t.effect(state),
];
const rejections = (write, shell) => ({ write: rejected("write", write), shell: rejected("shell", shell) });
const RUNS_WRITE = rejections("present", "absent");
const RUNS_BOTH = rejections("present", "present");
const BROAD = { rule: "permission/honoured", subject: "rejected", scenario: "write", reason: "Later" };

const WORKS = [t.script(), t.prompt(), t.serves("text"), t.chunk(), t.stop()];
const fails = (probe = undefined) => [
  t.script(),
  t.request("session/prompt", { ...t.S, prompt: [{ type: "text", text: "Hi" }] }, probe),
  t.serves("text"),
  t.error(-32603, "Oops"),
];
const BANNER = [t.OPEN, t.prompt(), t.raw("hi"), t.chunk(), t.stop()];

describe("a new entry covers only what was seen", () => {
  test("one kind of tool is not another, and the report says what is new", () => {
    const baseline = baselineOf(RUNS_WRITE);
    expect(news(run(RUNS_WRITE, baseline))).toEqual([]);
    const report = run(RUNS_BOTH, baseline);
    expect(report).toMatchObject({ verdict: "fail", findings: [{ scenarios: ["shell", "write"] }] });
    expect(report.notices.join()).toContain('but not with "ran" in the situation "rejected shell"');
    expect(changesTo(baseline, report, RULES, false).added).toMatchObject([{ situation: "rejected shell" }]);
  });

  test("a probe's prompt is not every second prompt", () => {
    const baseline = baselineOf({ a: [t.OPEN, WORKS, fails("odd-prompt")] });
    expect(baseline).toMatchObject([{ rule: "turn/completes", subject: "plain" }]);
    expect(news(run({ a: [t.OPEN, WORKS, fails()] }, baseline))).toEqual(["turn/completes plain"]);
  });

  test("a fault that needs no special situation is known wherever chance shows it", () => {
    const baseline = baselineOf({ a: [t.OPEN, fails(), WORKS], b: [t.OPEN, WORKS, fails()] });
    expect(baseline.filter(({ subject }) => subject === "plain")).toHaveLength(1);
    expect(news(run({ c: [t.OPEN, WORKS, fails("odd-prompt")] }, baseline))).toEqual([]);
    expect(news(run({ other: BANNER }, baselineOf({ a: BANNER })))).toEqual([]);
  });

  test("a warning is not an error, unless only the config has made it one", () => {
    const sends = (method) => ({ a: [t.PLAIN, t.says({ method })] });
    const [entry] = baselineOf(sends("own/news"));
    const graver = { rules: { [entry.rule]: "error" } };
    expect([entry.severity, news(run(sends("own/news"), [entry], graver))]).toEqual(["warning", []]);
    const error = { a: [t.PLAIN, t.raw("[]")] };
    expect(run(error, [{ ...baselineOf(error)[0], severity: "warning" }]).verdict).toBe("fail");
  });

  test("a known finding stands only for the rules that it was seen with", () => {
    const goesOn = { a: [t.PLAIN, t.HELD, t.cancel(), t.wait(5000), t.modelEnds(), t.chunk(), t.stop()] };
    const alone = baselineOf(goesOn).map(({ explains, ...entry }) => entry);
    expect(news(run(goesOn))).toEqual(["cancel/stop-reason mid-stream"]);
    expect(news(run(goesOn, alone))).toEqual(["cancel/model-request-aborted mid-stream"]);
    expect(news(run(goesOn, baselineOf(goesOn)))).toEqual([]);
    expect(news(run(goesOn, [{ rule: "cancel/stop-reason", subject: "mid-stream" }]))).toEqual([]);
  });
});

test("a stored entry covers its whole subject, until a whole run narrows it", () => {
  const baseline = [BROAD];
  expect(news(run(RUNS_BOTH, baseline))).toEqual([]);
  const untouched = { added: [], removed: new Set(), narrowed: new Map() };
  expect(changesTo(baseline, run(RUNS_BOTH, baseline), RULES, false)).toEqual(untouched);
  expect(changesTo(baseline, { ...run(RUNS_BOTH, baseline), conclusive: false }, RULES, true)).toEqual(untouched);
  const { added, narrowed } = changesTo(baseline, run(RUNS_BOTH, baseline), RULES, true);
  expect([narrowed.get(BROAD), ...added]).toMatchObject([
    { situation: "rejected write", reason: "Later" },
    { situation: "rejected shell", reason: "Later" },
  ]);
  const unscoped = [{ ...KEY, scenario: "a" }];
  expect(changesTo(unscoped, run({ a: CRASH }, unscoped), RULES, true)).toEqual(untouched);
});

describe("an entry is stale only if its situation went right", () => {
  const stale = (before, now, policy = {}) => run(now, baselineOf(before), policy).staleBaseline;

  test("each situation goes by itself", () => {
    expect(stale(RUNS_BOTH, RUNS_WRITE)).toMatchObject([{ situation: "rejected shell" }]);
    expect(stale(RUNS_WRITE, { write: rejected("shell", "absent") })).toEqual([]);
  });

  const TWICE = { a: BANNER, b: BANNER };
  test("all its scenarios went right", () => expect(stale(TWICE, { a: t.PLAIN, b: t.PLAIN })).toHaveLength(1));

  test.each([
    ["one of its scenarios was left out", { a: t.PLAIN }],
    ["the run is inconclusive", { a: [t.OPEN, t.prompt(), t.error(-32603, "The provider is down")], b: t.PLAIN }],
    ["the turn failed before it got so far", { a: [t.OPEN, WORKS, fails()], b: t.PLAIN }],
    ["the agent crashed", { a: CRASH, b: t.PLAIN }],
    ["its rule is off", { a: t.PLAIN, b: t.PLAIN }, { rules: { "transport/stdout-json": "off" } }],
  ])("not when %s", (_, now, policy = {}) => expect(stale(TWICE, now, policy)).toEqual([]));

  test("not when its rule stopped at another fault, even one that the baseline has", () => {
    const baseline = [{ rule: "jsonrpc/error-message", subject: "empty", scenario: "a" }];
    const errs = (...messages) => ({
      a: [t.PLAIN, messages.map((message) => [t.request("own/thing"), t.error(-32601, message)])],
    });
    expect(run(errs("No"), baseline).staleBaseline).toEqual(baseline);
    const both = [...baseline, ...baselineOf(errs("No", "No\nmore"))];
    expect(run(errs("No", "No\nmore"), both).staleBaseline).toEqual([]);
  });

  test("not when it names no scenario and the run is partial, or names one that differs in each run", () => {
    const entry = { rule: "transport/stdout-json", subject: "batch" };
    expect(run({ a: t.PLAIN }, [entry]).staleBaseline).toEqual([entry]);
    expect(run({ a: t.PLAIN }, [entry], { only: ["a"] }).staleBaseline).toEqual([]);
    expect(run({ "explore/1": t.PLAIN }, [{ ...entry, scenario: "explore/1" }]).staleBaseline).toEqual([]);
  });
});

test("the work on a baseline grows with its length, and not with that times the findings", () => {
  let reads = 0;
  const counting = (entry) =>
    new Proxy(entry, {
      get(target, key) {
        reads++;
        return target[key];
      },
    });
  const baseline = Array.from({ length: 5000 }, (_, index) =>
    counting({ rule: "schema/unknown-method", subject: `old/news${index}`, scenario: "a" }),
  );
  const { removed } = changesTo(baseline, run({ a: MANY.with(1, MANY[1].slice(0, 19)) }, baseline), RULES, true);
  expect(removed.size).toBe(5000);
  expect(reads / baseline.length).toBeLessThan(15);
});
