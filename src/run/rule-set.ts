import type { Rule } from "../judge/rule.js";
import { ALL_RULES, RULES } from "../rules/index.js";
import { UsageError } from "../support/errors.js";
import { nearest, show } from "../support/text.js";
import type { CheckOptions } from "./options.js";

/** The built-in rules and the user's own, once the ids that the user wrote have been checked. */
export function rulesFor({ extraRules = [], rules = {} }: Pick<CheckOptions, "extraRules" | "rules">): Rule[] {
  const ids = [...ALL_RULES, ...extraRules].map(({ id }) => id);
  checkIds("rule", ids);
  const unknown = Object.keys(rules).find((id) => !ids.includes(id));
  if (unknown !== undefined)
    throw new UsageError(`There is no rule ${show(unknown)}. The nearest is ${nearest(unknown, ids, false)}.`);
  return [...RULES, ...extraRules];
}

export function checkIds(noun: "rule" | "scenario", ids: string[]): void {
  ids.forEach((id, index) => {
    if (!/^[a-z\d][\w-]*\/[a-z\d][\w-]*$/i.test(id))
      throw new UsageError(`The ${noun} id ${show(id)} must have the form family/slug.`);
    if (ids.indexOf(id) < index) throw new UsageError(`Two ${noun}s have the id ${id}.`);
  });
}
