import { expect, test } from "vitest";
import { changesTo } from "../../src/judge/engine/baseline-changes.js";
import { RULES } from "../../src/rules/index.js";
import * as t from "../support/traces.js";

const ROUND = [t.serves("tools"), t.toolCall(), t.toolUpdate({ status: "completed" })];
const START = [t.script(true), t.prompt()];
const WHOLE = [START, ROUND, ROUND, t.serves("text"), t.chunk(), t.stop()];
const RIGHT = t.stop("cancelled");

const FAULTS = {
  "cancel/stop-reason": t.stop(),
  "cancel/latency": [t.wait(1500), RIGHT],
  "cancel/late-update": [RIGHT, t.chunk()],
};

/** `!` marks a trial that shows the fault, `?` one that ends in an error, and `@` one with a permission request open. */
function reportOn(rule, trials, baseline = []) {
  const steps = trials.split(" ").map((trial) => {
    const [, marks, moment] = trial.match(/^(\W*)(.*)/);
    return [
      START,
      /reply|third/.test(moment) ? [ROUND, ROUND] : ROUND,
      marks.includes("@") ? t.permission() : [],
      t.notify("session/cancel", t.S, { moment, point: moment }),
      marks.includes("!") ? FAULTS[rule] : marks.includes("?") ? t.error(-32603) : RIGHT,
    ];
  });
  return t.judge([t.OPEN, WHOLE, { event: "sweep", points: [] }, steps, t.END], t.SCENARIO, { baseline });
}

const findingsOf = (rule, trials, baseline = []) =>
  reportOn(rule, trials, baseline).findings.filter((finding) => finding.rule === rule);

const subjectsOf = (rule, trials) => findingsOf(rule, trials).map(({ subject }) => subject);

const FROM_SECOND_ROUND = "!second-reply !third-permission !third-tool";

const CASES = [
  ["second-reply", `second-tool after-first-tool after-second-tool ${FROM_SECOND_ROUND}`],
  ["second-reply", `second-tool after-first-tool !after-second-tool ${FROM_SECOND_ROUND}`],
  ["second-reply", `second-tool !after-second-tool after-first-tool ${FROM_SECOND_ROUND}`],
  ["second-reply", `second-tool !after-first-tool after-second-tool ${FROM_SECOND_ROUND}`],
  ["second-reply", `second-tool !second-tool after-first-tool after-second-tool ${FROM_SECOND_ROUND}`],
  ["after-second-tool", "second-tool after-first-tool !after-second-tool after-second-tool second-reply"],
  ["after-second-tool", "second-tool !second-tool !after-second-tool !after-first-tool second-reply"],
  ["before-first-update", "immediate !before-first-update permission !mid-stream tool"],
  ["mid-stream", "before-first-update !before-first-update !mid-stream permission"],
  ["permission", "mid-stream permission permission @!permission @!second-permission tool"],
  ["tool", "@permission @!second-permission @!second-permission @second-permission !tool !second-tool"],
  ["tool", "permission !tool after-first-tool second-permission !second-tool"],
  ["immediate second-reply", "!immediate before-first-update mid-stream tool !second-reply"],
  ["tool third-tool", "permission !tool second-reply !third-tool"],
];

test.each(Object.keys(FAULTS).flatMap((rule) => CASES.map((row) => [rule, ...row])))(
  "%s names %s in: %s",
  (rule, subjects, trials) => expect(subjectsOf(rule, trials).join(" ")).toBe(subjects),
);

test("another wrong answer is another finding", () =>
  expect(subjectsOf("cancel/stop-reason", "!mid-stream @?permission !tool")).toEqual(["mid-stream", "permission"]));

test("a finding shows a trial of the part that it names, and counts the rest", () => {
  const [{ evidence, count }] = findingsOf("cancel/stop-reason", `!after-second-tool ${FROM_SECOND_ROUND}`);
  expect([JSON.stringify(evidence[0]), count]).toEqual([expect.stringContaining("second-reply"), 4]);
});

const baselineOf = (rule, trials) => changesTo([], reportOn(rule, trials), RULES, true).added;
const areKnown = (rule, before, now) =>
  findingsOf(rule, now, baselineOf(rule, before)).map(({ known = false }) => known);

test.each(Object.keys(FAULTS))("a baseline for %s holds wherever chance puts the cancels", (rule) => {
  const runs = CASES.filter(([subject]) => subject === "second-reply").map(([, trials]) => trials);
  for (const [index, now] of runs.entries()) expect(areKnown(rule, runs.at(index - 1), now)).toEqual([true]);
  const racy = "@!permission @!second-permission";
  expect(areKnown(rule, `${racy} @second-permission`, racy)).toEqual([true]);
  expect(areKnown(rule, "@!permission @second-permission", `${racy} @second-permission`)).toEqual([true]);
});

test.each(Object.keys(FAULTS))("a baseline for %s hides no second fault that lengthens its stretch", (rule) =>
  expect(areKnown(rule, "@!permission @second-permission", "@!permission @!second-permission")).toEqual([false]),
);

test("a baseline for one wrong answer hides no other in the same part", () =>
  expect(areKnown("cancel/stop-reason", "@!permission", "@?permission")).toEqual([false]));

test("a part of a stretch is stale once its own cancels go right", () => {
  const baseline = baselineOf("cancel/stop-reason", "@!permission @!second-permission");
  const staleAfter = (trials) => reportOn("cancel/stop-reason", trials, baseline).staleBaseline;
  expect(staleAfter("@!permission @second-permission")).toMatchObject([{ situation: "second-permission" }]);
  expect(staleAfter("@!permission tool")).toEqual([]);
});
