import { describe, expect, test } from "vitest";
import { RULES } from "../../src/rules/index.js";
import { judge } from "../support/traces.js";

/**
 * Tests some rules, given by family or by id, against a trace that passes it, traces that fail it (by subject, with the
 * severity if it is not the rule's own), and one that leaves it unexercised. A family leaves out the rules that only v2 has.
 */
export function testRules(families, cases) {
  const rules = RULES.filter(
    ({ id, protocolVersion }) =>
      families.includes(id) || (families.includes(id.split("/")[0]) && protocolVersion !== 2),
  );
  test("every rule has its cases", () => expect(Object.keys(cases).sort()).toEqual(rules.map(({ id }) => id).sort()));

  describe.each(rules)("$id", ({ id, severity: usual }) => {
    const { passes, fails, unexercised, header } = cases[id];
    const judged = (steps) => {
      const { rules: outcomes, findings } = judge(steps, header);
      return { ...outcomes.find((rule) => rule.id === id), findings: findings.filter(({ rule }) => rule === id) };
    };
    test("passes", () => expect(judged(passes)).toMatchObject({ outcome: "passed", findings: [] }));
    test("is not exercised", () =>
      expect(judged(unexercised)).toMatchObject({ outcome: "not-exercised", reason: expect.stringMatching(/\w/) }));
    test.each(Object.entries(fails))("finds %s", (key, steps) => {
      const [subject, severity = usual] = key.split(" = ");
      const { findings } = judged(steps);
      expect(findings).toMatchObject([{ subject, severity }]);
      expect(`${findings[0].message} ${findings[0].fix}`).not.toMatch(/undefined|NaN|\[object/);
    });
  });
}
