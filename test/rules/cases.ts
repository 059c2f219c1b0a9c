import { expect, test } from "vitest";
import { ruleTests } from "../../src/index.js";
import { RULES } from "../../src/rules/index.js";

/** The cases of every rule so far, from which the build takes the examples that `explain` shows. */
export const CASES = new Map();

/**
 * Tests some rules, given by family or by id, against a trace that passes it, traces that fail it (by subject, with the
 * severity if it is not the rule's own), and one that leaves it unexercised, with the subjects of any `notes` that it
 * still gives. A family leaves out the rules that only v2 has.
 */
export function testRules(families, cases) {
  const rules = RULES.filter(
    ({ id, protocolVersion }) =>
      families.includes(id) || (families.includes(id.split("/")[0]) && protocolVersion !== 2),
  );
  test("every rule has its cases", () => expect(Object.keys(cases).sort()).toEqual(rules.map(({ id }) => id).sort()));

  for (const rule of rules.filter(({ id }) => cases[id])) {
    const { passes, fails, unexercised, notes, header } = cases[rule.id];
    CASES.set(rule, cases[rule.id]);
    const failing = Object.entries(fails).map(([name, trace]) => {
      const [subject, severity = rule.severity] = name.split(" = ");
      return { name, trace, header, findings: [{ subject, severity }] };
    });
    const tests = ruleTests(rule, {
      passes: [{ trace: passes, header }],
      fails: failing,
      unexercised: [{ trace: unexercised, header, findings: notes }],
    });
    for (const { name, run } of tests) test(name, run);
  }
}
