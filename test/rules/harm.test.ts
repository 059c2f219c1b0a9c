import { expect, test } from "vitest";
import { RANKS } from "../../src/judge/engine/severity.js";
import { ALL_RULES } from "../../src/rules/index.js";

test("every built-in rule has a rank, and says in one short sentence what its user suffers", () => {
  const lacking = ALL_RULES.filter(
    ({ harm = "", rank }) => !RANKS.includes(rank) || !/^[A-Z][^.\n]{15,110}\.$/.test(harm),
  );
  expect(lacking.map(({ id }) => id)).toEqual([]);
});
