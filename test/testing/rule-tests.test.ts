import { describe, expect, test } from "vitest";
import { defineRule, ruleTests, testRule, traceV1, traceV2, UsageError } from "../../src/index.js";
import { judge } from "../support/traces.js";

const { opened, turn, chunk, ok, raw } = traceV1;
const saying = (...texts) => [opened(), texts.map((text) => turn(chunk(text)))];

const ruleWith = (create) =>
  defineRule({ id: "ours/polite", severity: "warning", summary: "It is polite", fix: "Ask nicely.", create });
const polite = ruleWith(({ pass, report, notApplicable }) => ({
  turn({ text }) {
    if (text === "please") pass();
    else if (text === "beep") notApplicable("it is a robot");
    else if (text === "hm") report({ subject: text, severity: "note", message: "It mumbled." });
    else report({ subject: text, message: `It said ${text === "?" ? undefined : text}.`, fields: ["/b", "/a"] });
  },
}));
const CASES = {
  passes: [{ trace: saying("please") }],
  fails: [{ trace: saying("now"), findings: ["now"] }],
  unexercised: [{ trace: opened() }],
};
const failing = (trace, ...findings) => ({ fails: [{ trace, findings }] });

test("cases that hold pass, each under a name that says what it shows", async () => {
  const tests = ruleTests(polite, {
    passes: [...CASES.passes, { trace: saying("hm", "please"), findings: ["hm"] }],
    fails: [
      { trace: saying("now", "go", "now"), findings: ["go", { subject: "now", severity: "warning", message: /now/g }] },
      {
        name: "a meant word",
        trace: saying("?"),
        findings: [{ subject: "?", message: "It said undefined.", fields: ["/a", "/b"] }],
      },
    ],
    unexercised: [{ trace: opened(), reason: /never arose/ }],
    notApplicable: [{ trace: saying("beep"), reason: "it is a robot" }],
  });
  for (const { run } of [...tests, ...tests]) await run();
  expect(tests.map(({ name }) => name)).toEqual([
    "ours/polite passes: case 1",
    "ours/polite passes: case 2",
    "ours/polite finds: go, now",
    "ours/polite finds: a meant word",
    "ours/polite is not exercised",
    "ours/polite does not apply",
  ]);
});

test.each([
  [{ passes: [{ trace: saying("go") }] }, 'Expected the rule to pass, but it found:\n  warning "go": It said go.'],
  [{ passes: [{ trace: traceV1.handshake() }] }, "to pass, but it was not exercised: its situation never arose."],
  [{ passes: [{ trace: saying("hm", "please") }] }, 'to find nothing, but it found:\n  note "hm"'],
  [{ unexercised: [{ trace: saying("please", "please") }] }, "not to be exercised, but it passed."],
  [{ unexercised: [{ trace: saying("beep") }] }, "not to be exercised, but it did not apply: it is a robot."],
  [{ unexercised: [{ trace: opened(), reason: "never" }] }, 'The reason is "its situation never arose", but'],
  [failing(saying("please", "please"), "now"), 'to find "now", but it passed.'],
  [failing(saying("now", "go"), "now"), 'to find "now", but it found:\n  warning "now"'],
  [failing(saying("now"), "now", "go"), 'to find "go", "now", but'],
  [failing(saying("now"), { subject: "now", severity: "error" }), 'The severity of "now" is "warning", but'],
  [failing(saying("now"), { subject: "now", message: /later/ }), 'is "It said now.", but the case expects /later/.'],
  [failing(saying("now"), { subject: "now", fix: "Ask" }), 'The fix of "now" is "Ask nicely."'],
  [failing(saying("now"), { subject: "now", fields: ["/a"] }), 'are ["/a","/b"], but the case expects ["/a"].'],
  [failing(saying("?"), "?"), 'The message of "?" holds "undefined"'],
])("a case that does not hold says how (%#)", (changes, words) =>
  expect(testRule(polite, { ...CASES, ...changes })).rejects.toThrow(words),
);

test("a failure names every case, and shows its trace and what else is wrong in that", async () => {
  const cases = { ...CASES, passes: [{ trace: [opened(), raw("oops")] }], ...failing(saying("go"), "now") };
  await expect(testRule(polite, cases)).rejects.toThrow(
    /^ours\/polite passes\n.*\n {2}5 agent .*oops.*Other rules found errors in it:\n {2}transport\/stdout-json: .*\n\nours\/polite finds: now\n/s,
  );
});

test.each([
  [{ unexercised: undefined }, "ours/polite, unexercised: It needs a case, to show that the rule does not pass"],
  [{ fails: [] }, "fails: It needs a case"],
  [{ passes: CASES.passes[0] }, "passes: It must be a list of cases."],
  [{ pases: [] }, 'its cases: There is no key "pases". Did you mean'],
  [{ passes: [saying("please")] }, "passes[0]: It must be an object, with these keys: trace"],
  [{ passes: [{ trace: [[], []] }] }, 'passes[0]: Its "trace" is empty.'],
  [{ passes: [...CASES.passes, ...CASES.passes] }, "passes[1]: It has the same trace as passes[0]."],
  [{ unexercised: CASES.passes }, "unexercised[0]: It has the same trace as passes[0]."],
  [failing(saying("now")), 'fails[0]: It needs "findings"'],
  [failing(saying("now"), { message: "x" }), 'needs a "subject"'],
  [failing(saying("now"), { subject: "now", fields: "/a" }), "must be a list of JSON pointers"],
  [failing(saying("now"), { subject: "now", mesage: "x" }), 'There is no key "mesage"'],
  [{ passes: [{ trace: [opened(), ok()] }] }, "passes[0]: ok() has no open request to answer."],
  [{ passes: [{ trace: [opened(), { jsonrpc: "2.0" }] }] }, "is no event"],
  [{ passes: [{ trace: [opened(), undefined] }] }, "is no event"],
  [{ passes: [{ trace: [opened(), turn(chunk)] }] }, "passes[0]: The builder chunk is not called. Write chunk()."],
])("cases that would test too little are refused (%#)", (changes, words) => {
  const make = () => ruleTests(polite, { ...CASES, ...changes });
  expect(make).toThrow(UsageError);
  expect(make).toThrow(words);
});

test("a rule is held to what a run asks of it", async () => {
  expect(() => ruleTests({ ...polite, id: "turn/empty" }, CASES)).toThrow("Two rules have the id turn/empty.");
  expect(() => ruleTests({ ...polite, severity: "bad" }, CASES)).toThrow(
    "needs an id, a create function and a severity",
  );
  const misspelt = ruleWith(() => ({ turns() {} }));
  await expect(testRule(misspelt, CASES)).rejects.toThrow('the listener "turns", which does not exist');
  const throwing = ruleWith(() => ({ end: () => Promise.reject(new Error("It broke")) }));
  await expect(testRule(throwing, CASES)).rejects.toThrow("ours/polite threw: It broke");
});

test("async listeners are waited for, and a case's header reaches the rule", async () => {
  const slow = ruleWith(({ pass, report }) => ({
    async end({ header }) {
      await new Promise(setImmediate);
      if (header?.scenario === "ours/good") pass();
      else if (header) report({ subject: header.scenario, message: "It is bad." });
    },
  }));
  const within = (scenario) => ({ trace: opened(), header: { scenario } });
  const cases = { ...CASES, passes: [within("ours/good")], fails: [{ ...within("ours/bad"), findings: ["ours/bad"] }] };
  await expect(testRule(slow, cases)).resolves.toBeUndefined();
});

describe.each([
  [1, traceV1],
  [2, traceV2],
])("the builders of v%i", (version, t) => {
  test("write a correct agent", () => {
    const report = judge([
      t.opened(),
      t.turn(t.chunk(), t.toolCall(), t.permission(), t.choose("yes"), t.toolUpdate({ status: "completed" })),
      t.script(),
      t.turn(t.modelRequest(), t.modelEnds(), t.chunk()),
      t.newSession({ sessionId: "s2" }),
      [t.prompt("Go on", "s2"), t.chunk("Well", "s2"), t.cancel("s2"), t.wait(20), t.stop("cancelled", "s2")],
      [t.request("_ours/ping"), t.error(-32601)],
    ]);
    expect(report).toMatchObject({
      protocolVersion: version,
      verdict: "pass",
      findings: [],
      scenarios: [{ prompts: 3 }],
      cancellations: [{ outcome: "cancelled", latencyMs: 21 }],
    });
  });
});
