// Which faults a baseline knows. What a run changes about it is in baseline-changes.ts.
import { clientInLabel, withoutClient } from "../../client/profiles/names.js";
import { groupBy } from "../../support/lists.js";
import { REDACTED } from "../../trace/events.js";
import type { BaselineEntry, Finding, Sighting } from "../results.js";
import { isGraver } from "./severity.js";

type Keyed = Pick<BaselineEntry, "rule" | "subject" | "protocolVersion">;

/** The subject under which a rule's findings past its limit are counted. It names no fault, so none is known by it. */
export const OVERFLOW = "(more)";

/** An entry names its version only if that is not 1. */
export const versionIn = ({ protocolVersion = 1 }: Keyed) => protocolVersion;

export const sameFinding = (a: Keyed, b: Keyed): boolean =>
  a.rule === b.rule && a.subject === b.subject && versionIn(a) === versionIn(b);

export const sightingsOf = ({ seen, severity, scenarios, explains }: Finding): Sighting[] =>
  seen ?? [{ severity, scenarios, explains }];

/** Entries have had a severity since they began to say what was seen. One without stands for its whole subject. */
export const isBroad = (entry: BaselineEntry): boolean => entry.severity === undefined;

/** An entry is written from a report, where a secret in its words has been removed. */
function fits(stored: string, found: string): boolean {
  const [before = "", ...rest] = stored.split(REDACTED);
  return rest.length === 0 ? found === before : found.startsWith(before) && found.endsWith(rest.at(-1) ?? "");
}

const keyOf = (rule: string, subject: string): string => `${rule} ${subject.includes(REDACTED) ? REDACTED : subject}`;
const indexes = new WeakMap<BaselineEntry[], Map<string, BaselineEntry[]>>();

/** The entries with this rule and subject, in any version. */
export function entriesOn(baseline: BaselineEntry[] | undefined, rule: string, subject: string): BaselineEntry[] {
  if (!baseline || subject === OVERFLOW) return [];
  const index = indexes.get(baseline) ?? groupBy(baseline, (entry) => keyOf(entry.rule, entry.subject));
  indexes.set(baseline, index);
  return [...new Set([subject, REDACTED].map((words) => keyOf(rule, words)))]
    .flatMap((key) => index.get(key) ?? [])
    .filter((entry) => fits(entry.subject, subject));
}

/** The entries that are about this subject in this scenario and its client, whatever else they say. */
export function entriesAbout(baseline: BaselineEntry[] | undefined, found: Finding, scenario: string): BaselineEntry[] {
  const former = found.formerSubject ? entriesOn(baseline, found.rule, found.formerSubject).filter(isBroad) : [];
  return [...entriesOn(baseline, found.rule, found.subject), ...former].filter(
    (entry) =>
      versionIn(entry) === versionIn(found) &&
      (entry.client ?? "desktop") === clientInLabel(scenario) &&
      (!entry.scope || entry.scenario === withoutClient(scenario)),
  );
}

/** Whether the fault came about as the entry says. What an entry leaves out may be anything. */
export const isAlike = (entry: BaselineEntry, sighting: Pick<Sighting, "situation" | "symptom">): boolean =>
  (["situation", "symptom"] as const).every((key) => entry[key] === undefined || fits(entry[key], sighting[key] ?? ""));

export const covers = (entry: BaselineEntry, sighting: Omit<Sighting, "scenarios">): boolean =>
  isAlike(entry, sighting) && !isGraver(sighting.severity, entry.severity ?? "error");

/** Whether a known finding may go on standing for one of this rule. */
export const standsFor = (entry: BaselineEntry, rule: string): boolean =>
  isBroad(entry) || entry.explains?.includes(rule) === true;
