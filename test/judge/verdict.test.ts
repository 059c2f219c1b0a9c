import { expect, test } from "vitest";
import * as t from "../support/traces.js";

const EMPTY_TURN = [t.OPEN, t.prompt(), t.stop()];
const BANNER = [t.raw("Hello"), t.PLAIN];

test.each([
  ["a whole turn", t.PLAIN, {}, "pass"],
  ["no turn", t.OPEN, {}, "inconclusive"],
  ["a warning", EMPTY_TURN, {}, "pass"],
  ["a warning, strictly", EMPTY_TURN, { strict: true }, "fail"],
  ["no cancel, strictly", t.PLAIN, { strict: true }, "inconclusive"],
  ["a warning made an error", EMPTY_TURN, { rules: { "turn/empty": "error" } }, "fail"],
  ["an error", BANNER, {}, "fail"],
  ["an error whose rule is off", BANNER, { rules: { "transport/stdout-json": "off" } }, "pass"],
  ["a known error", BANNER, { baseline: [{ rule: "transport/stdout-json", subject: "not-a-message" }] }, "pass"],
  [
    "an error of a known rule but a new subject",
    BANNER,
    { baseline: [{ rule: "transport/stdout-json", subject: "batch" }] },
    "fail",
  ],
])("%s", (_, steps, policy, verdict) => {
  expect(t.judge(steps, undefined, policy).verdict).toBe(verdict);
});

test.each([
  [
    "a login error",
    [
      t.greeted({ authMethods: [{ id: "key", name: "Key" }] }),
      t.request("session/new", t.NEW),
      t.error(-32000, "Sign in first"),
    ],
    /Sign in first.*--auth-method \(it offers key\)/,
  ],
  ["an unreachable model", [t.OPEN, t.prompt(), t.error(-32603, "fetch failed")], /fetch failed.*--scripted-model/],
  [
    "an excuse in place of an answer",
    [t.OPEN, t.prompt(), t.chunk("Invalid API key. Please run /login"), t.stop()],
    /needs a login/,
  ],
  ["a limit of ours", [t.PLAIN, t.raw("[".repeat(600))], /limit of 500 levels/],
  [
    "an agent with only v2",
    [t.hello(), t.error(-32022, "Unsupported protocol version", { requested: 1, supported: [2] })],
    /--protocol 2/,
  ],
])("%s is inconclusive, and says what to do", (_, steps, advice) => {
  const report = t.judge([steps, t.END], t.SCENARIO);
  expect(report.verdict).toBe("inconclusive");
  expect(report.notices.join(" ")).toMatch(advice);
});

test("a baseline entry is stale only if its rule was exercised", () => {
  const baseline = ["turn/empty", "turn/refusal"].map((rule) => ({ rule, subject: "gone" }));
  expect(t.judge(t.PLAIN, undefined, { baseline }).staleBaseline).toEqual([baseline[0]]);
});

test("a scenario's trace that has no end never passes", () => {
  expect(t.judge(t.PLAIN, { acpCheckTrace: 1, scenario: "turn/text" })).toMatchObject({
    verdict: "inconclusive",
    interrupted: true,
  });
});
