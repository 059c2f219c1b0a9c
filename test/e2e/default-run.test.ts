// A whole run tries cancels beside other work and passes processes on, which a run of named scenarios does not.
import { expect, test } from "vitest";
import { SCENARIOS } from "../../suites/index.js";
import { faultLines, faulty, reportFrom, rulesOf } from "../support/cli.js";

const allBut = (...kept) => SCENARIOS.flatMap(({ id }) => (kept.includes(id) ? [] : ["--skip", id]));
const playing = (fault, ...ids) => reportFrom([...allBut("turn/text", ...ids), "--", ...faulty(fault), "--model"]);

test("a cancel that is slow beside other scenarios is timed again alone, in all its trials", async () => {
  const { report } = await playing("slow-cancel", "cancel/twice");
  expect(faultLines(report)).toEqual(["warning cancel/latency twice"]);
  expect(report.cancellations.map(({ crowded }) => crowded === true)).toEqual([true, false, false]);
});

test("a cancel that is in time needs no trial alone, apart from those that give the report its figures", async () => {
  const { report } = await playing("anonymous", "cancel/twice", "cancel/mid-stream");
  const timed = report.cancellations.filter(({ crowded }) => !crowded).map(({ scenario }) => scenario);
  expect([report.cancellations.length, timed]).toEqual([5, Array(3).fill("cancel/mid-stream")]);
});

test.for(["new-session-kills-turn", "updates-go-to-first-session"])(
  "%s, a fault of a process's first session, is found though processes are passed on",
  async (fault) => {
    const { report } = await reportFrom([
      "--jobs",
      "1",
      ...allBut("turn/text", "session/concurrent", "session/new"),
      "--",
      ...faulty(fault),
      "--model",
    ]);
    expect(rulesOf(report)).toContain("session/isolation");
  },
);

test("the sweep finds a session that a cancel at one point leaves broken", async () => {
  const { report } = await playing("broken-by-late-cancel", "cancel/sweep");
  expect(faultLines(report)).toEqual(["warning cancel/next-turn next-prompt"]);
});
