import { Chalk } from "chalk";
import { describe, expect, test } from "vitest";
import { convert } from "xmlbuilder2";
import { causesOf } from "../../src/judge/engine/causes.js";
import { annotations, stepSummary } from "../../src/report/github.js";
import { renderJunit } from "../../src/report/junit.js";
import { renderTerminal } from "../../src/report/terminal.js";
import { END, error, judge, OPEN, PLAIN, prompt, SCENARIO } from "../support/traces.js";

const finding = (rule, subject, more = {}) => ({
  ...{
    rule,
    subject,
    severity: "error",
    rank: "broken",
    scenarios: ["ours/test"],
    count: 1,
    source: "https://example.com",
  },
  message: `${rule} went wrong.`,
  fix: `Mend ${rule}.`,
  evidence: [1, 2, 3, 4].map((event) => ({ event, t: event, from: "agent", text: `evidence ${event}` })),
  rerun: "acp-check --only ours/test",
  ...more,
});
const reportWith = (findings, more = {}) => ({
  ...judge(PLAIN),
  verdict: "fail",
  findings,
  causes: causesOf(findings),
  ...more,
});
const shown = (report, occasion = {}) =>
  renderTerminal(report, new Chalk({ level: 0 }), { kind: "suite", ...occasion });
const heads = (lines) =>
  lines.flatMap((line) => /^(known +)?(error|warning|note|known) +\S+/.exec(line)?.[0].replace(/ +/g, " ") ?? []);
const MOMENTS = ["immediate", "before-first-update", "mid-stream", "twice", "permission", "tool"];

test("one cause is one block that lists its subjects, and counts once", () => {
  const lines = shown(reportWith(MOMENTS.map((moment) => finding("cancel/stop-reason", moment))));
  expect(heads(lines)).toEqual(["error cancel/stop-reason"]);
  for (const moment of MOMENTS) expect(lines.join("\n")).toContain(`[${moment}]`);
  expect(lines.at(-1)).toContain(": 1 error, 0 warnings,");
});

test("findings of one rule that need different changes, or have different origins, stay apart", () => {
  const findings = [
    finding("a/a", "1"),
    finding("a/a", "2", { fix: "Other." }),
    finding("expect/met", "1", { origin: "one test" }),
    finding("expect/met", "2", { origin: "another" }),
  ];
  expect(heads(shown(reportWith(findings)))).toHaveLength(4);
});

test.each([
  [{ about: "step 2 text", message: 'Expected "Done".\nActual: "No".' }, "what ours/test expects in step 2 text."],
  [{ message: "1 is\nnot 2" }, "what ours/test asserts: 1 is not 2."],
])("Next names the expectation that failed, on one line: %j", (unmet, words) => {
  const report = judge([PLAIN, { event: "unmet", ...unmet }, END], { ...SCENARIO, own: true });
  expect(shown(report).find((line) => line.startsWith("Next"))).toContain(words);
});

test("errors come first, known findings last, and a note has its fix", () => {
  const lines = shown(
    reportWith([
      finding("a/old", "1", { known: true }),
      finding("a/note", "1", { severity: "note" }),
      finding("a/warns", "1", { severity: "warning" }),
      finding("a/new", "1"),
    ]),
  );
  expect(heads(lines)).toEqual(["error a/new", "warning a/warns", "note a/note", "known a/old"]);
  expect([lines[0], lines.join("\n")]).toEqual([
    expect.stringMatching(/^error/),
    expect.stringContaining("Mend a/note."),
  ]);
});

test.each([0, 4, 12])("a dozen findings, %i of them errors, fit in 100 lines with every fix", (errors) => {
  const findings = Array.from({ length: 12 }, (_, index) =>
    finding(`a/r${index}`, "1", { severity: index < errors ? "error" : "warning" }),
  );
  const stopReasons = Array.from({ length: 15 }, () => ({
    description: "refused",
    expected: "refusal",
    got: "refusal",
    right: true,
  }));
  const lines = shown(reportWith(findings, { stopReasons }));
  expect(lines.length).toBeLessThanOrEqual(100);
  expect(lines.filter((line) => line.includes("Fix    Mend"))).toHaveLength(12);
  expect(
    shown(reportWith(findings, { stopReasons }), { verbose: true }).filter((line) => line.includes("evidence 1")),
  ).toHaveLength(12);
});

test("what does not apply takes one line, unless it is asked for", () => {
  const count = (lines, words) => lines.filter((line) => line.includes(words)).length;
  expect([count(shown(judge(PLAIN)), "Not applicable"), count(shown(judge(PLAIN)), "does not advertise")]).toEqual([
    1, 0,
  ]);
  expect(count(shown(judge(PLAIN), { verbose: true }), "does not advertise")).toBeGreaterThan(5);
});

describe("the last lines say what to do", () => {
  const ending = (report, occasion) => shown(report, occasion).slice(-4).join("\n");

  test("after a failure", () =>
    expect(ending(reportWith([finding("a/a", "1")]))).toMatch(
      /^Next +Apply the Fix.*\n.*--update-baseline.*\n.*\nFAIL/,
    ));

  test("after a pass with the agent's own model", () =>
    expect(ending(judge([PLAIN, END], SCENARIO))).toMatch(/the scripted model exercises \d+ more rules/));

  test("and of a recording, they name no option of a run", () => {
    const report = judge([OPEN, prompt(), error(-32000, "Please log in")]);
    expect(report.notices).toEqual([expect.stringContaining("Log it in, and record again.")]);
    expect(shown(report, { kind: "lint", verbose: true }).join("\n")).not.toMatch(/--(scripted-model|env)/);
  });
});

test("GitHub gets no more than ten annotations of a level, and the last names the rest", () => {
  const lines = annotations(reportWith(Array.from({ length: 14 }, (_, index) => finding(`a/r${index}`, "1"))), false);
  expect([lines.length, lines.at(-1).match(/a\/r\d+ \[/g).length]).toEqual([10, 5]);
});

test("JUnit counts what was skipped on the suite, and not on the root", () => {
  const { testsuites } = convert(renderJunit(judge(PLAIN), false), { format: "object" });
  expect(["@skipped" in testsuites, "@skipped" in testsuites.testsuite]).toEqual([false, true]);
});

describe("what GitHub would cut or drop", () => {
  const many = (count, length) =>
    reportWith(
      Array.from({ length: count }, (_, index) => finding(`a/r${index}`, "1", { message: "é".repeat(length) })),
    );
  const messagesOf = (report) => annotations(report, false).map((line) => decodeURIComponent(line.split("::")[2]));

  test("a long message leaves room in its annotation for the fix, and in the last for every title", () => {
    const messages = messagesOf(many(39, 5000));
    expect(messages.filter(({ length }) => length > 4096)).toEqual([]);
    expect(messages[0]).toContain("Fix: Mend a/r0.");
    expect(messages.at(-1).match(/a\/r\d+ \[/g)).toHaveLength(30);
  });

  test("the last annotation counts what it cannot list", () => {
    const last = messagesOf(many(209, 200)).at(-1);
    expect(last.length).toBeLessThanOrEqual(4096);
    expect(last.match(/a\/r\d+ \[/g).length + Number(/and (\d+) more/.exec(last)[1])).toBe(200);
  });

  test.each([0, 1_000_000])("a summary stays within 1 MiB after %i bytes, and says that it was cut", (before) => {
    const summary = stepSummary(many(600, 1000), before);
    expect(before + Buffer.byteLength(summary)).toBeLessThanOrEqual(1024 * 1024);
    expect(summary).toMatch(/^## acp-check: FAIL.*a\/r0 .*\|\n\nGitHub has no room for \d+ more lines/s);
  });
});

test("JUnit gives each reason as text too, which is all that GitLab shows", () => {
  const report = judge([OPEN, prompt(), error(-32000, "Please log in")]);
  const cases = convert(renderJunit(report, false), { format: "object" }).testsuites.testsuite.testcase;
  expect(cases.at(-1).error["#"]).toContain("Log it in");
  const { skipped } = cases.find((one) => one.skipped);
  expect(skipped["#"]).toBe(skipped["@message"]);
});
