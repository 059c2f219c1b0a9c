// Tests a rule against traces in memory, under any test runner.
import type { Rule } from "../judge/engine/rule.js";
import { TraceJudge } from "../judge/engine/trace-judge.js";
import type { Finding } from "../judge/results.js";
import { reportOf } from "../judge/verdict.js";
import { RULES } from "../rules/index.js";
import { rulesFor } from "../run/rule-set.js";
import { reasonOf } from "../support/errors.js";
import { clip } from "../support/text.js";
import type { RuleCases } from "./cases.js";
import { mismatchIn } from "./mismatch.js";
import { type ReadCase, readCases } from "./read-cases.js";

/** One case, for a test runner. */
export interface RuleTest {
  /** The rule's id, and what the case shows. */
  readonly name: string;
  /** Rejects, with what the rule did and the trace, unless the rule does as the case says. */
  run(): Promise<void>;
}

const EVENTS_SHOWN = 40;

/** Makes a test of each case. Throws a `UsageError` if a list is missing, or a case is empty, repeated or misspelt. */
export function ruleTests(rule: Rule, cases: RuleCases): RuleTest[] {
  // A malformed rule is refused here, and not once in each test.
  ruleSetWith(rule);
  return readCases(rule.id, cases).map((read) => ({
    name: `${rule.id} ${read.title}`,
    run: () => runCase(rule, read),
  }));
}

/** Runs all the cases as one test. Rejects with every case that did not hold. */
export async function testRule(rule: Rule, cases: RuleCases): Promise<void> {
  const failures: string[] = [];
  for (const { name, run } of ruleTests(rule, cases))
    await run().catch((error) => failures.push(`${name}\n${reasonOf(error)}`));
  if (failures.length > 0) throw new Error(failures.join("\n\n"));
}

/** The built-in rules judge too, as in a run, since one of them may explain a finding away. */
const ruleSetWith = (rule: Rule) => rulesFor({ extraRules: RULES.includes(rule) ? [] : [rule] });

async function runCase(rule: Rule, read: ReadCase): Promise<void> {
  const { rules, resultOf } = ruleSetWith(rule);
  const judge = new TraceJudge("test", read.header, rules, {});
  const lines = read.events.map((event) => {
    judge.push(event);
    const { event: number, from, text } = judge.here();
    return `  ${number} ${from} ${text}`;
  });
  const report = reportOf([await resultOf(judge)], rules, {});
  const findings = report.findings.filter((finding) => finding.rule === rule.id);
  const [result] = report.rules.filter(({ id }) => id === rule.id);
  const mismatch = result && mismatchIn(read, { ...result, findings });
  if (mismatch) throw new Error([mismatch, ...traceLines(lines), ...otherErrors(rule, report.findings)].join("\n"));
}

function traceLines(lines: string[]): string[] {
  const heading = lines.length > EVENTS_SHOWN ? `The last ${EVENTS_SHOWN} events of the trace:` : "The trace:";
  return [heading, ...lines.slice(-EVENTS_SHOWN)];
}

/** A trace that is wrong by mistake is the usual reason why a rule does not see what its author meant. */
function otherErrors({ id }: Rule, findings: Finding[]): string[] {
  const lines = findings
    .filter(({ rule, severity }) => rule !== id && severity === "error")
    .map(({ rule, message }) => `  ${rule}: ${clip(message)}`);
  return lines.length > 0 ? ["Other rules found errors in it:", ...lines] : [];
}
