// What an author may mean when the model or its provider goes wrong, and what is blamed on which input.
import { expect, test } from "vitest";
import * as f from "../support/flows.js";
import * as t from "../support/traces.js";
import { badCall, cutOnce, limited, padded, round } from "./mishap-cases.js";

const { OPEN, chunk, error, stop } = t;
const { asked, mark, typed } = f;

const found = (steps, ...rules) =>
  t
    .judge(steps)
    .findings.filter(({ rule }) => rules.includes(rule))
    .map(({ severity, rule, subject }) => `${severity} ${rule} ${subject}`);

test.each([
  ["a wait that is a little short", limited(800), ["note turn/retries early"]],
  ["another model at once", limited(0, { outline: { model: "other" } }), []],
  ["a retry that is announced", cutOnce(chunk("Trying again. ")), []],
  ["a request to go on from the cut", cutOnce([], [asked(1), f.assistant(f.text())]), []],
])("retries: %s", (_, steps, findings) => expect(found(steps, "turn/retries")).toEqual(findings));

test.each([
  ["in the error", "http-400", [error(-32603, "It failed on purpose.")], []],
  ["as text", "http-400", [chunk("It failed on purpose."), error(-32603, "Failed")], []],
  ["in other words, for a login", "http-401", [error(-32603, "Check your API key")], []],
  ["as a code, for a login", "http-401", [error(-32000, "No")], []],
  ["in other words, for a rate limit", "http-429", [error(-32603, "429 Too Many Requests")], []],
  ["as a bare status", "http-401", [error(-32603, "Status 401")], ["warning turn/model-error message"]],
  ["not at all, for a fault of the server", "http-500", [error(-32603, "Failed")], ["note turn/model-error message"]],
])("the provider's message %s", (_, serves, ending, findings) => {
  const steps = [OPEN, typed(mark(1)), round({ serves, failsWith: "on purpose" }), ending];
  expect(found(steps, "turn/model-error")).toEqual(findings);
});

test("a turn that fails on fillers or on a bad call is one warning, which names the input", () => {
  const rules = ["turn/fillers", "tool/recovers", "turn/completes", "model/tool-results"];
  expect(found([OPEN, f.chat(2), padded(error(-32603))], ...rules)).toEqual(["warning turn/fillers stream"]);
  expect(found([OPEN, badCall("no-json", { told: undefined, ends: error(-32603) })], ...rules)).toEqual([
    "warning tool/recovers no-json",
  ]);
});

test("a bad call is not blamed where every call ends the turn", () => {
  const steps = [OPEN, f.ran({ told: undefined }), badCall("no-json", { told: undefined, ends: stop() })];
  expect(found(steps, "tool/recovers")).toEqual([]);
});

test("an agent may give up on a model that gets a call wrong twice running", () => {
  const wrong = (id) => round({ calls: [{ ...f.shell(id), flaw: "no-json" }] });
  const steps = [OPEN, typed(mark(1)), wrong(1), wrong(2), error(-32603)];
  expect(t.judge(steps).findings.filter(({ severity }) => severity !== "note")).toEqual([]);
});
