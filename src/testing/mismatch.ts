// How what a rule made of a trace differs from what its case says.
import type { Finding, Outcome, RuleResult } from "../judge/results.js";
import { show } from "../support/text.js";
import type { ExpectedFinding } from "./cases.js";
import type { CaseKind, ReadCase } from "./read-cases.js";

/** What one rule made of one trace. */
export interface Judged extends RuleResult {
  findings: Finding[];
}

const EXPECTED: Record<Exclude<CaseKind, "fails">, { outcome: Outcome; words: string }> = {
  passes: { outcome: "passed", words: "to pass" },
  unexercised: { outcome: "not-exercised", words: "not to be exercised" },
  notApplicable: { outcome: "not-applicable", words: "not to apply" },
};

/** What a template leaves behind when a value is missing, or is no text. */
const UNFILLED = /undefined|NaN|\[object/;

const quoted = (wanted: string | RegExp): string => (typeof wanted === "string" ? show(wanted, 1000) : String(wanted));
const subjectsOf = (list: { subject: string }[]): string =>
  list
    .map(({ subject }) => quoted(subject))
    .sort()
    .join(", ");

export function mismatchIn(expected: ReadCase, judged: Judged): string | undefined {
  if (expected.kind === "fails") return findingsMismatch(expected.findings, judged);
  const { outcome, words } = EXPECTED[expected.kind];
  if (judged.outcome !== outcome) return `Expected the rule ${words}, but ${whatItDid(judged)}`;
  return (
    findingsMismatch(expected.findings, judged) ??
    (outcome === "passed" ? undefined : textMismatch("The reason", judged.reason ?? "", expected.reason))
  );
}

function findingsMismatch(expected: ExpectedFinding[], judged: Judged): string | undefined {
  if (subjectsOf(expected) !== subjectsOf(judged.findings))
    return `Expected the rule to find ${subjectsOf(expected) || "nothing"}, but ${whatItDid(judged)}`;
  const unmatched = [...judged.findings];
  const mismatches = expected.map(({ subject, severity, message, fix, fields }) => {
    const index = unmatched.findIndex((finding) => finding.subject === subject);
    const [found] = unmatched.splice(index, 1) as [Finding];
    return (
      textMismatch(`The severity of ${quoted(subject)}`, found.severity, severity) ??
      textMismatch(`The message of ${quoted(subject)}`, found.message, message) ??
      textMismatch(`The fix of ${quoted(subject)}`, found.fix ?? "", fix) ??
      (fields && fieldsMismatch(found, fields))
    );
  });
  return mismatches.find(Boolean);
}

function fieldsMismatch({ subject, fields = [] }: Finding, wanted: readonly string[]): string | undefined {
  const [given, expected] = [fields, wanted].map((pointers) => JSON.stringify(pointers.toSorted()));
  return given === expected
    ? undefined
    : `The fields of ${quoted(subject)} are ${given}, but the case expects ${expected}.`;
}

function textMismatch(what: string, text: string, wanted: string | RegExp | undefined): string | undefined {
  if (wanted !== undefined) {
    const fits = typeof wanted === "string" ? text === wanted : text.search(wanted) >= 0;
    return fits ? undefined : `${what} is ${quoted(text)}, but the case expects ${quoted(wanted)}.`;
  }
  if (!/\w/.test(text)) return `${what} is empty.`;
  const unfilled = UNFILLED.exec(text)?.[0];
  return (
    unfilled && `${what} holds ${quoted(unfilled)}: ${quoted(text)}. If that is meant, have the case expect this text.`
  );
}

function whatItDid({ outcome, reason, findings }: Judged): string {
  const lines = findings.map(({ subject, severity, message }) => `\n  ${severity} ${quoted(subject)}: ${message}`);
  if (lines.length > 0) return `it found:${lines.join("")}`;
  if (outcome === "passed") return "it passed.";
  return `it ${outcome === "not-applicable" ? "did not apply" : "was not exercised"}: ${reason}.`;
}
