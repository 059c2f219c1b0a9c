import { expect, test } from "vitest";
import status from "../../src/rules/tool/status.js";
import { ran, shown } from "../support/flows.js";
import { judgeWith, OPEN } from "../support/traces.js";

test("an agent's review of a call, shown as a call of its own, is not taken for that call", () => {
  const client = [
    shown("own", "completed", { title: "job-1" }),
    shown("review", "failed", { kind: "think", title: "Review of job-1" }),
  ];
  const { findings, rules } = judgeWith([status])([OPEN, ran({ client })]);
  expect([findings, rules[0].outcome]).toEqual([[], "passed"]);
});
