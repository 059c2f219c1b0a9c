// A whole run passes processes on, and must find no less than a run of named scenarios.
import { expect, test } from "vitest";
import { SCENARIOS } from "../../suites/index.js";
import { faultLines, faulty, reportFrom, rulesOf } from "../support/cli.js";

const allBut = (...kept) => SCENARIOS.flatMap(({ id }) => (kept.includes(id) ? [] : ["--skip", id]));
const playing = (fault, ...ids) => reportFrom([...allBut("turn/text", ...ids), "--", ...faulty(fault), "--model"]);

test("each trial of a fixed cancel is held to the budget, so one that is slow only once cannot pass", async () => {
  const { report } = await playing("slow-cancel", "cancel/twice");
  expect(faultLines(report)).toEqual(["warning cancel/latency twice"]);
  expect(report.cancellations.map(({ crowded }) => crowded === true)).toEqual([false, false]);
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
