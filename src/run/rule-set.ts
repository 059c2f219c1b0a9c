import type { Rule } from "../judge/engine/rule.js";
import type { TraceJudge } from "../judge/engine/trace-judge.js";
import type { TraceResult } from "../judge/engine/trace-result.js";
import { ALL_RULES, RULES } from "../rules/index.js";
import { UsageError } from "../support/errors.js";
import { nearest, show } from "../support/text.js";
import type { CheckOptions } from "./options.js";
import { checkIds, RuleGuard } from "./own-code.js";

export interface RuleSet {
  rules: Rule[];
  /** Ends a trace's judging, once every rule has had its say. */
  resultOf(judge: TraceJudge): Promise<TraceResult>;
}

/** The built-in rules and the user's own, once what the user wrote has been checked. */
export function rulesFor({ extraRules = [], rules = {} }: Pick<CheckOptions, "extraRules" | "rules">): RuleSet {
  const guard = new RuleGuard();
  const own = extraRules.map((rule) => guard.guard(rule));
  const ids = [...ALL_RULES, ...own].map(({ id }) => id);
  checkIds("rule", ids);
  const unknown = Object.keys(rules).find((id) => !ids.includes(id));
  if (unknown !== undefined)
    throw new UsageError(`There is no rule ${show(unknown)}. The nearest is ${nearest(unknown, ids, false)}.`);
  return {
    rules: [...RULES, ...own],
    async resultOf(judge) {
      judge.finish();
      await guard.settle();
      return judge.result();
    },
  };
}
