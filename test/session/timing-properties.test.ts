import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as t from "../support/traces.js";

const SEEDED = { seed: 20_260_101, numRuns: 150 };

const START = [t.script(true), t.prompt()];
const HOLD = [t.asksModel(), t.modelHolds];
const ROUND = [t.calling(), t.effect("present"), t.toolUpdate({ status: "completed" })];
const CLOSES_TOOL = t.toolUpdate({ status: "failed" });
const MODEL = { stops: t.modelEnds(true), isEnded: t.modelEnds() };

/** What comes before a cancel in each phase, what follows it at once, and how the work under way stops or is ended. */
const PHASES = {
  immediate: { before: START },
  "before-first-update": { before: [START, HOLD], work: MODEL },
  "mid-stream": { before: [START, HOLD, t.chunk()], work: MODEL },
  permission: {
    before: [t.calling(), t.permission()],
    after: [t.told({ result: { outcome: { outcome: "cancelled" } } }), CLOSES_TOOL],
  },
  tool: {
    before: [t.calling(), t.effect("running")],
    after: CLOSES_TOOL,
    work: { stops: t.effect("stopped"), isEnded: t.effect("survived") },
  },
  "after-first-tool": { before: ROUND },
  "second-reply": { before: [ROUND, HOLD], work: MODEL },
  "third-reply": { before: [ROUND, t.serves("tools", { calls: ["shell"] }), HOLD], work: MODEL },
};
const ANSWERS = { right: t.stop("cancelled"), wrong: t.stop(), error: t.error(-32603) };

/** When the driver ends work that has not stopped. */
const GRACE_MS = 3000;
const delay = fc.oneof(fc.nat(60), fc.nat(1200), fc.nat(5000));
const trial = fc.record({
  phase: fc.constantFrom(...Object.keys(PHASES)),
  answer: fc.constantFrom("right", "right", "right", "wrong", "error"),
  answerMs: fc.oneof(fc.nat(60), delay),
  workMs: fc.oneof(fc.nat(60), delay),
});
const run = fc.record({
  trials: fc.array(trial, { minLength: 1, maxLength: 3 }),
  cancelBudgetMs: fc.constantFrom(undefined, 200, 500, 2000),
  isSweep: fc.boolean(),
});

function stepsOf({ phase, answer, answerMs, workMs }, labels) {
  const { before, after = [], work } = PHASES[phase];
  const ends = [[answerMs, ANSWERS[answer]]];
  if (work) ends.push(workMs < GRACE_MS ? [workMs, work.stops] : [GRACE_MS, work.isEnded]);
  ends.sort(([a], [b]) => a - b);
  const timed = ends.map(([atMs, step], index) => [t.wait(atMs - (ends[index - 1]?.[0] ?? 0)), step]);
  return [before, t.notify("session/cancel", t.S, labels(phase)), after, timed, t.QUIET];
}

function traceOf({ trials, cancelBudgetMs, isSweep }, labels = () => ({})) {
  const plain = [t.script(), t.prompt(), t.serves("text"), t.chunk(), t.stop()];
  const sweep = isSweep ? { event: "sweep", points: [] } : [];
  return {
    header: { ...t.SCENARIO, budgets: { cancelBudgetMs } },
    events: t.eventsOf([t.OPEN, plain, sweep, trials.map((one) => stepsOf(one, labels))]),
  };
}

const reportOn = ({ events, header }) => t.judgeEvents(events, header);
const subjectsIn = (trace) =>
  reportOn(trace).findings.map(({ severity, rule, subject }) => `${severity} ${rule} ${subject}`);

function gravityOf(trace) {
  const { verdict, findings } = reportOn(trace);
  const worst = Math.max(0, ...findings.map(({ severity }) => ["note", "warning", "error"].indexOf(severity)));
  return { fails: Number(verdict === "fail"), worst };
}

test("a slower agent never gets a better verdict", () => {
  const slowing = fc.record({ which: fc.nat(), answerMs: delay, workMs: delay });
  fc.assert(
    fc.property(run, slowing, (quick, { which, answerMs, workMs }) => {
      const index = which % quick.trials.length;
      const one = quick.trials[index];
      const trials = quick.trials.with(index, {
        ...one,
        answerMs: one.answerMs + answerMs,
        workMs: one.workMs + workMs,
      });
      const [before, after] = [gravityOf(traceOf(quick)), gravityOf(traceOf({ ...quick, trials }))];
      expect(after.fails).toBeGreaterThanOrEqual(before.fails);
      expect(after.worst).toBeGreaterThanOrEqual(before.worst);
    }),
    SEEDED,
  );
});

/** What waited to be read meanwhile may be stamped before the stall is noticed. */
const stall = fc.record({ place: fc.nat(), ms: fc.integer({ min: 40, max: 400_000 }), isNoticedLate: fc.boolean() });

function withStalls({ header, events }, stalls) {
  const exit = events.findIndex(({ event }) => event === "exit");
  const byPlace = new Map(stalls.map((one) => [1 + (one.place % ((exit < 0 ? events.length : exit) - 1)), one]));
  let lostMs = 0;
  const stalled = events.flatMap((event, index) => {
    const { ms = 0, isNoticedLate } = byPlace.get(index) ?? {};
    lostMs += ms;
    const shifted = { ...event, t: event.t + lostMs };
    const noticed = ms > 0 ? [{ t: shifted.t, process: event.process, event: "stall", ms }] : [];
    return isNoticedLate ? [shifted, ...noticed] : [...noticed, shifted];
  });
  return { header, events: stalled };
}

test("a stall of ours anywhere adds no finding", () => {
  fc.assert(
    fc.property(run, fc.array(stall, { minLength: 1, maxLength: 8 }), (played, stalls) => {
      const trace = traceOf(played);
      expect(subjectsIn(trace)).toEqual(expect.arrayContaining(subjectsIn(withStalls(trace, stalls))));
    }),
    SEEDED,
  );
});

const STORED = new URL("../stored/traces/", import.meta.url);

test.for(readdirSync(STORED))("nor does one in the stored trace %s", (name) => {
  const lines = readFileSync(new URL(name, STORED), "utf8").trim().split("\n");
  const [header, ...events] = lines.map((line) => JSON.parse(line));
  const due = subjectsIn({ header, events });
  fc.assert(
    fc.property(fc.array(stall, { minLength: 5, maxLength: 20 }), (stalls) => {
      expect(due).toEqual(expect.arrayContaining(subjectsIn(withStalls({ header, events }, stalls))));
    }),
    { ...SEEDED, numRuns: 10 },
  );
});

test("a trace has the same subjects with and without its labels", () => {
  const labels = fc.constantFrom(
    (moment) => ({ moment }),
    (moment) => ({ moment, point: "held" }),
    () => ({ point: "held" }),
  );
  fc.assert(
    fc.property(run, labels, (played, labelled) => {
      expect(subjectsIn(traceOf(played))).toEqual(subjectsIn(traceOf(played, labelled)));
    }),
    SEEDED,
  );
});
