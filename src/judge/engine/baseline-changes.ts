// What a run adds to a baseline, and what it shows to be gone.
import { titlesOf } from "../../client/profiles/index.js";
import { asClient, type ClientName, clientInLabel, withoutClient } from "../../client/profiles/names.js";
import { groupBy } from "../../support/lists.js";
import { listed } from "../../support/text.js";
import type { BaselineEntry, Finding, Report, Sighting } from "../results.js";
import { covers, entriesAbout, entriesOn, isAlike, isBroad, OVERFLOW, sightingsOf, versionIn } from "./baseline.js";
import type { Policy } from "./policy.js";
import type { RuleInfo } from "./rule.js";
import type { TraceResult } from "./trace-result.js";

/** A fault in every scenario would otherwise list them all. */
const MOST_OTHER_SCENARIOS = 4;

/** These names stand for another conversation in each run, so no later run can say that it played the same one. */
export const isRepeatable = (scenario: string): boolean =>
  !/^(explore\/\d+|prompt\/turn)$/.test(withoutClient(scenario));

/** A change is accepted in its snapshot. An entry for it would also hide the next change at that place. */
export const canBeKnown = ({ severity, subject, diff }: Finding): boolean =>
  severity !== "note" && subject !== OVERFLOW && !diff;

/** The entries that cover a finding, and nothing that it does not show. */
export function entriesOf(finding: Finding, rules: readonly RuleInfo[]): BaselineEntry[] {
  const sightings = canBeKnown(finding) ? sightingsOf(finding).filter(({ severity }) => severity !== "note") : [];
  const own = sightings.flatMap((sighting) =>
    [...groupBy(sighting.scenarios, clientInLabel)].map(([client, labels]) => ({
      ...sighting,
      client,
      scenarios: labels.map(withoutClient),
    })),
  );
  return [...groupBy(own, ({ client }) => client)].flatMap(([client, some]) =>
    entriesFor(client, finding, some, rules),
  );
}

function entriesFor(
  name: ClientName,
  finding: Finding,
  sightings: Sighting[],
  rules: readonly RuleInfo[],
): BaselineEntry[] {
  const { rule, subject } = finding;
  const client = name === "desktop" ? undefined : name;
  const entryOf = ({ situation, symptom, severity, explains }: Sighting, place: Partial<BaselineEntry>) => {
    const protocolVersion = versionIn(finding) === 1 ? undefined : finding.protocolVersion;
    return withoutGaps({ rule, subject, protocolVersion, client, situation, symptom, severity, ...place, explains });
  };
  const isScoped = ({ explains = [] }: Sighting): boolean =>
    rules.some(({ id, isKnownByScenario }) => isKnownByScenario && [rule, ...explains].includes(id));
  // A fault that needs no special situation has been seen in general, and chance may decide where else it shows.
  const isWithin = (sighting: Sighting, general: Sighting): boolean =>
    sighting.situation !== undefined &&
    general.situation === undefined &&
    !isScoped(general) &&
    covers(entryOf(general, {}), sighting) &&
    (sighting.explains ?? []).every((id) => general.explains?.includes(id));
  return sightings.flatMap((sighting) => {
    const { scenarios } = sighting;
    if (isScoped(sighting)) return scenarios.map((scenario) => entryOf(sighting, { scenario, scope: "scenario" }));
    if (sightings.some((general) => isWithin(sighting, general))) return [];
    const [scenario = scenarios[0], ...others] = scenarios.filter(isRepeatable);
    const alsoIn = others.length > 0 ? others.slice(0, MOST_OTHER_SCENARIOS) : undefined;
    return entryOf(sighting, { scenario, alsoIn });
  });
}

const withoutGaps = (entry: BaselineEntry): BaselineEntry =>
  Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== undefined)) as unknown as BaselineEntry;

export interface BaselineChanges {
  added: BaselineEntry[];
  removed: Set<BaselineEntry>;
  /** Broad entries, and the fields with which each says what was seen. */
  narrowed: Map<BaselineEntry, BaselineEntry>;
}

/** `isWhole`: the run played every scenario. Only then can it tell all that a broad entry is needed for. */
export function changesTo(
  baseline: BaselineEntry[],
  report: Report,
  rules: readonly RuleInfo[],
  isWhole: boolean,
): BaselineChanges {
  const changes: BaselineChanges = { added: [], removed: new Set(report.staleBaseline), narrowed: new Map() };
  for (const finding of report.findings) {
    const wanted = entriesOf(finding, rules);
    const holdersOf = (entry: BaselineEntry): BaselineEntry[] =>
      entriesAbout(baseline, finding, asClient(entry.scenario ?? "", entry.client)).filter((stored) =>
        covers(stored, { severity: "error", ...entry }),
      );
    if (!finding.known) changes.added.push(...wanted.filter((entry) => holdersOf(entry).length === 0));
    if (!isWhole || !report.conclusive) continue;
    for (const [broad, entries] of groupBy(wanted, (entry) => holdersOf(entry).find(isBroad))) {
      // Its owner may have taken the scope off, for a fault that comes at random.
      if (!broad || entries.some(({ scope }) => scope && !broad.scope)) continue;
      const [first, ...rest] = entries.map((entry) =>
        withoutGaps({ ...entry, ...(broad.scope && { scope: broad.scope, alsoIn: undefined }), reason: broad.reason }),
      );
      changes.narrowed.set(broad, first as BaselineEntry);
      changes.added.push(...rest);
    }
  }
  return changes;
}

/** What of a trace can show that a fault is gone. */
export type Witness = Pick<TraceResult, "scenario" | "versions" | "byRule" | "hasFailure" | "cutShort"> &
  Partial<Pick<TraceResult, "header">>;

/** Gives a test of whether the run saw an entry's situation go right. */
export function seenRightIn(
  { conclusive, interrupted }: Pick<Report, "conclusive" | "interrupted">,
  traces: Witness[],
  policy: Policy,
): (entry: BaselineEntry) => boolean {
  const byScenario = groupBy(traces, ({ scenario }) => scenario.id);
  const places = new Map(traces[0]?.byRule.map(({ rule }, index) => [rule.id, index]));
  return (entry) => {
    const { rule, situation, scenario, alsoIn = [], client = "desktop" } = entry;
    const place = places.get(rule);
    if (!conclusive || interrupted || place === undefined || policy.rules?.[rule] === "off") return false;
    const playedPart = isPart(policy) || traces.some(({ header }) => header?.standsFor?.includes(client));
    if (scenario === undefined ? playedPart : !isRepeatable(scenario)) return false;
    const inVersion = (some: Witness[] = []): Witness[] =>
      some.filter((one) => one.versions.includes(versionIn(entry)) && clientInLabel(one.scenario.id) === client);
    const witnesses =
      scenario === undefined
        ? inVersion(traces.filter((trace) => !trace.scenario.status.startsWith("not-") || trace.cutShort))
        : [scenario, ...alsoIn].map((id) => inVersion(byScenario.get(asClient(id, client)))[0]);
    let wentRight = false;
    for (const trace of witnesses) {
      const found = trace?.byRule[place];
      if (!found || trace.scenario.status !== "ran" || trace.cutShort || found.reportedUnder.length > 0) return false;
      const { findings, passed, passedIn = [] } = found;
      if (situation !== undefined) {
        wentRight ||= passedIn.includes(situation) && !findings.some((other) => isSeenIn(other, situation));
        continue;
      }
      // What failed may not have got as far as the fault, and most rules stop at the first that they find.
      const mayHide = ({ subject }: Finding): boolean => !found.rule.reportsEveryFault || subject === OVERFLOW;
      if (trace.hasFailure || findings.some(mayHide)) return false;
      wentRight ||= passed || findings.length > 0;
    }
    return wentRight;
  };
}

const isSeenIn = (finding: Finding, situation: string): boolean =>
  sightingsOf(finding).some((sighting) => (sighting.situation ?? situation) === situation);

/** The entries whose fault did not occur, though the run saw its situation. */
export function staleEntries(report: Report, traces: Witness[], policy: Policy): BaselineEntry[] {
  const { baseline = [] } = policy;
  if (baseline.length === 0) return [];
  const occurring = new Set(
    report.findings.flatMap((finding) =>
      sightingsOf(finding).flatMap((sighting) =>
        sighting.scenarios
          .flatMap((scenario) => entriesAbout(baseline, finding, scenario))
          .filter((entry) => isAlike(entry, sighting)),
      ),
    ),
  );
  const wentRight = seenRightIn(report, traces, policy);
  return baseline.filter((entry) => !occurring.has(entry) && wentRight(entry));
}

export const isPart = ({ only = [], skip = [], shard }: Pick<Policy, "only" | "skip" | "shard">): boolean =>
  only.length + skip.length > 0 || shard !== undefined;

/** Says why a finding is new, where the baseline has its rule and subject. */
export function noticesOnNews({ findings }: Report, baseline: BaselineEntry[] | undefined): string[] {
  return findings.flatMap((finding) => {
    const news = (finding.known || !canBeKnown(finding) ? [] : sightingsOf(finding)).flatMap((sighting) => {
      const entries = entriesAbout(baseline, finding, sighting.scenarios[0] ?? "");
      if (entries.length === 0 || entries.some((entry) => covers(entry, sighting))) return [];
      const { situation, symptom, severity } = sighting;
      if (entries.some((entry) => isAlike(entry, sighting))) return `as an ${severity}`;
      return `${symptom ? `with "${symptom}" ` : ""}${situation ? `in the situation "${situation}"` : "in general"}`;
    });
    const entries = finding.known || !canBeKnown(finding) ? [] : entriesOn(baseline, finding.rule, finding.subject);
    const seenWith = [...new Set(finding.scenarios.map(clientInLabel))];
    const unlisted = seenWith.filter((name) => !entries.some(({ client = "desktop" }) => client === name));
    if (entries.length > 0 && unlisted.length > 0) news.push(`for ${listed(titlesOf(unlisted))}`);
    return news.length > 0 ? `The baseline has ${finding.rule} (${finding.subject}), but not ${listed(news)}.` : [];
  });
}
