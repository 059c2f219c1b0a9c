// Refuses cases that would test nothing, or less than their author thinks.
import { UsageError } from "../support/errors.js";
import { isObject } from "../support/json.js";
import { didYouMean, show } from "../support/text.js";
import type { TraceEvent, TraceHeader } from "../trace/events.js";
import type { ExpectedFinding, RuleCase, RuleCases, SkippedCase } from "./cases.js";
import { eventsOf } from "./trace-parts.js";

export type CaseKind = keyof RuleCases;

/** A case that is ready to run. */
export interface ReadCase {
  kind: CaseKind;
  title: string;
  events: TraceEvent[];
  header: TraceHeader | undefined;
  findings: ExpectedFinding[];
  reason: string | RegExp | undefined;
}

const KINDS: Record<CaseKind, { verb: string; keys: string[]; needed?: string }> = {
  passes: { verb: "passes", keys: [], needed: "a correct agent passes" },
  fails: { verb: "finds", keys: [], needed: "the rule finds its fault" },
  unexercised: { verb: "is not exercised", keys: ["reason"], needed: "the rule does not pass what it never saw" },
  notApplicable: { verb: "does not apply", keys: ["reason"] },
};

export function readCases(ruleId: string, cases: RuleCases): ReadCase[] {
  const kinds = Object.keys(KINDS) as CaseKind[];
  const within = <Result>(place: string, read: () => Result): Result => {
    try {
      return read();
    } catch (error) {
      throw error instanceof UsageError ? new UsageError(`${ruleId}, ${place}: ${error.message}`) : error;
    }
  };
  within("its cases", () => checkKeys(cases, kinds));
  const places = new Map<string, string>();
  return kinds.flatMap((kind) =>
    within(kind, () => listOf(kind, cases[kind])).map((given, index, list) => {
      const place = `${kind}[${index}]`;
      return within(place, () => {
        const read = readCase(kind, given, list.length > 1 ? `case ${index + 1}` : undefined);
        const key = JSON.stringify([read.header, read.events]);
        if (places.has(key)) throw new UsageError(`It has the same trace as ${places.get(key)}. Remove one of them.`);
        places.set(key, place);
        return read;
      });
    }),
  );
}

function listOf(kind: CaseKind, list: readonly SkippedCase[] = []): readonly SkippedCase[] {
  const { needed } = KINDS[kind];
  if (!Array.isArray(list)) throw new UsageError("It must be a list of cases.");
  if (needed && list.length === 0) throw new UsageError(`It needs a case, to show that ${needed}.`);
  return list;
}

function readCase(kind: CaseKind, given: SkippedCase, place: string | undefined): ReadCase {
  const { verb, keys } = KINDS[kind];
  checkKeys(given, ["trace", "name", "header", "findings", ...keys]);
  const events = eventsOf(given.trace ?? []);
  if (events.length === 0) throw new UsageError('Its "trace" is empty. Begin it with opened().');
  const findings = kind === "fails" || given.findings ? findingsOf(given.findings) : [];
  const name = given.name ?? (kind === "fails" ? findings.map(({ subject }) => subject).join(", ") : place);
  return {
    kind,
    title: name ? `${verb}: ${name}` : verb,
    events,
    header: given.header && ({ acpCheckTrace: 1, ...given.header } as TraceHeader),
    findings,
    reason: given.reason,
  };
}

function findingsOf(listed: RuleCase["findings"]): ExpectedFinding[] {
  if (!Array.isArray(listed) || listed.length === 0)
    throw new UsageError('It needs "findings": a list of the subjects that the rule reports.');
  return listed.map((entry) => {
    const finding = typeof entry === "string" ? { subject: entry } : entry;
    checkKeys(finding, ["subject", "severity", "message", "fix", "fields"]);
    if (typeof finding.subject !== "string") throw new UsageError('Each of its "findings" needs a "subject".');
    if (finding.fields !== undefined && !Array.isArray(finding.fields))
      throw new UsageError('The "fields" of a finding must be a list of JSON pointers.');
    return finding;
  });
}

function checkKeys(given: unknown, keys: string[]): void {
  if (!isObject(given)) throw new UsageError(`It must be an object, with these keys: ${keys.join(", ")}.`);
  const unknown = Object.keys(given).find((key) => !keys.includes(key));
  if (unknown !== undefined)
    throw new UsageError(`There is no key ${show(unknown)}.${didYouMean(unknown, keys)} It takes ${keys.join(", ")}.`);
}
