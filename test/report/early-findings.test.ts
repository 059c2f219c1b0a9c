import { Chalk } from "chalk";
import { expect, test } from "vitest";
import { EarlyFindings } from "../../src/report/early-findings.js";
import * as t from "../support/traces.js";

const ending = (what) => t.judge([t.OPEN, t.script(), t.prompt(), t.serves(what), t.chunk(), t.stop()]).findings;

test("a cause is told once, whichever rules go on to show it, and a known one never", () => {
  const early = new EarlyFindings(new Chalk({ level: 0 }));
  const known = ending("http-400").map((finding) => ({ ...finding, known: true }));
  const found = [known, ...["max-tokens", "max-tokens", "refusal", "http-400", "cut"].map(ending)];
  expect(found.map((findings) => early.linesFor(findings).length)).toEqual([0, 1, 0, 0, 1, 0]);
});

test("nothing that the agent said is quoted", () => {
  const { findings } = t.judge([t.OPEN, t.raw("hunter2")]);
  expect(new EarlyFindings(new Chalk({ level: 0 })).linesFor(findings)).toEqual([
    expect.not.stringContaining("hunter2"),
  ]);
});
