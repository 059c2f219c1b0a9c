import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { folderWith } from "../support/folders.js";
import { readAgent } from "./agent.js";
import { applied, changesIn, diffOf, parses, shuffled } from "./changes.js";
import { cheapAndRichFirst, signOf, withProbes } from "./coverage.js";
import { checkLabels, summaryOf } from "./summary.js";

const mutantsOf = (source, leaveOut?) => changesIn("a.ts", source, leaveOut).map((change) => applied(source, change));

test.each([
  ["const é = '😀'; f(é);", ["const é = '😀'; ;"]],
  [
    "const a: A = { b, ...c, d() {}, };",
    ["{ ...c, d() {}, }", "{ b, d() {}, }", "{ b, ...c,  }"].map((o) => `const a: A = ${o};`),
  ],
  ["const a = b ? 1 : c ?? 2;", ["const a = true ? 1 : c ?? 2;", "const a = false ? 1 : c ?? 2;"]],
  ["if (a && b) f();", ["if (true) f();", "if (b) f();", "if (a) f();", "if (a && b) ;"]],
])("the mutants of %s", (source, mutants) => expect(mutantsOf(source)).toEqual(mutants));

test("a pattern leaves out its lines and what runs only behind them", () => {
  const source = `
    if (a && on("x")) {
      switched();
    } else plain(1);
    if (!on("x")) {
      plain(2);
    }
    function spare() {
      switched();
    }
    function save() {
      plain(3);
      if (!on("x")) return;
      switched();
    }`;
  const changes = changesIn("a.js", source, /\bon\(|function spare/);
  expect(changes.map(({ start, end }) => source.slice(start, end))).toEqual(["plain(1);", "plain(2);", "plain(3);"]);
});

test("the sample agent's changes parse, and a seed's order outlasts an edit elsewhere", () => {
  const { sources } = readAgent(join(import.meta.dirname, "../../fixtures/sample-agent"), { exclude: [] });
  const source = sources.get("sessions.ts");
  const changes = changesIn("sessions.ts", source);
  expect(changes.filter((change) => !parses("sessions.ts", applied(source, change)))).toEqual([]);
  const order = (text, seed) => shuffled(changesIn("sessions.ts", text), seed).map(({ id }) => id);
  expect(new Set(order(source, 1)).size).toBe(changes.length);
  expect(order(`const added = 1;\n${source}`, 1)).toEqual(order(source, 1));
  expect(order(source, 2)).not.toEqual(order(source, 1));
});

test("probes change no result, and give a sign for each mutant that does", () => {
  const source = `
    const out = []
    const pick = (a, b) => (a && b ? { a, b: { b } } : a || "none")
    for (const n of [1, 2]) if (n > 0 || n < -5) out.push(pick(n, n - 1))
    if (out.length > 9) out.push({ never: true })
    out.length && out.push(0)
    result.text = JSON.stringify(out)`;
  const resultOf = (code) => {
    const result = { text: "" };
    runInNewContext(code, { result, process });
    return result.text;
  };
  const [changes, log] = [changesIn("a.js", source), join(folderWith(), "log")];
  expect(resultOf(withProbes(source, changes, log))).toBe(resultOf(source));
  const unreached = changes.filter((change) => !readFileSync(log, "utf8").includes(signOf(change)));
  for (const change of unreached) expect(resultOf(applied(source, change))).toBe(resultOf(source));
  expect(unreached.map((change) => diffOf(source, change).split("\n")[1].slice(1).trim())).toEqual([
    'const pick = (a, b) => (b ? { a, b: { b } } : a || "none")',
    "const pick = (a, b) => (a && b ? { a, b: { b } } : a)",
    "for (const n of [1, 2]) if (true) out.push(pick(n, n - 1))",
    "for (const n of [1, 2]) if (n > 0) out.push(pick(n, n - 1))",
    "if (out.length > 9) ;",
    "if (out.length > 9) out.push({  })",
    "out.push(0)",
  ]);
});

test("the first scenario stays first, the longest is last, and new code comes before the same again", () => {
  const scenario = (id, ms, signs) => ({ id, ms, signs: new Set(signs) });
  const all = [
    scenario("first", 900, "ab"),
    scenario("sweep", 9000, "abcdefgh"),
    scenario("same", 100, "ab"),
    scenario("rich", 400, "acd"),
  ];
  expect(cheapAndRichFirst(all).map(({ id }) => id)).toEqual(["first", "rich", "same", "sweep"]);
});

test("only a survivor that is labelled invisible leaves the figure", () => {
  const results = ["caught", "caught", "inconclusive", "survived", "survived", "survived"].map((outcome, id) => ({
    id,
    outcome,
    firstOutcome: id === 1 ? "survived" : outcome,
    diff: "-f();",
  }));
  const labelled = (label) => ({ label, reason: "Why" });
  const labels = checkLabels({ 0: labelled("invisible"), 3: labelled("invisible"), 4: labelled("visible") });
  expect(summaryOf(results, [{ passed: true }], labels)).toContain(
    "2 of 5 visible mutants fail the run, 1 at the first try.",
  );
  expect(() => checkLabels({ 5: { label: "invisible" } })).toThrow("reason");
});
