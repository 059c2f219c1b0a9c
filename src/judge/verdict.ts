import { titlesOf } from "../client/profiles/index.js";
import type { ClientName } from "../client/profiles/names.js";
import { type ProtocolVersion, VERSIONS } from "../protocol/versions.js";
import { PATIENCE } from "../session/patience.js";
import { groupBy } from "../support/lists.js";
import { schemaRelease } from "../support/package.js";
import { listed } from "../support/text.js";
import { greatestOf, MEASURED_IN, unmeasuredIn } from "./appetite.js";
import { bailGap } from "./bail.js";
import { acrossClients, clientOf, clientResultOf, clientsAmong, concludeFor, leftBy } from "./clients.js";
import { blocksIn, remarksOn } from "./diagnosis/hindrances.js";
import { type Gap, gapsIn } from "./diagnosis/inconclusive.js";
import { noticesOnNews, staleEntries } from "./engine/baseline-changes.js";
import { causesOf } from "./engine/causes.js";
import type { RuleFindings } from "./engine/explain.js";
import type { Policy } from "./engine/policy.js";
import { failsRun } from "./engine/policy.js";
import type { Rule } from "./engine/rule.js";
import { SEVERITIES } from "./engine/severity.js";
import { mergeBySubject } from "./engine/subjects.js";
import type { TraceResult } from "./engine/trace-result.js";
import { cacheUseOf } from "./measurements.js";
import type { JudgedProtocol, Outcome, ReasonKind, Report, RuleResult } from "./results.js";
import { gapsAmongShards } from "./shards.js";

const WITHOUT_MODEL = {
  "needs-model": "needs the scripted model",
  "no-model": "the agent uses no model",
  "model-unused": "the agent never called the scripted model",
  recording: "a recording does not show the agent's model",
} satisfies Partial<Record<ReasonKind, string>>;

/** Where both versions were tried, one that the agent lacks is no gap in what was seen. */
function withoutLacking(traces: TraceResult[]): { kept: TraceResult[]; lacking?: ProtocolVersion } {
  const lacks = (version: ProtocolVersion): boolean =>
    tracesIn(traces, version).some(({ header, speaksOnly }) => header?.triesBoth && speaksOnly === otherThan(version));
  const lacking = VERSIONS.find((version) => lacks(version) && !lacks(otherThan(version)));
  const kept = traces.filter(({ header, versions }) => !header?.triesBoth || versions[0] !== lacking);
  return kept.length > 0 ? { kept, lacking } : { kept: traces };
}

/** The traces that a run's report is about. */
export const reportedIn = (all: TraceResult[]): ReturnType<typeof withoutLacking> =>
  withoutLacking(all.filter((trace) => !trace.bailed));

const otherThan = (version: ProtocolVersion): ProtocolVersion => (version === 1 ? 2 : 1);

const tracesIn = (traces: TraceResult[], version: ProtocolVersion): TraceResult[] =>
  traces.filter(({ versions }) => versions.includes(version));

const tracesOf = (client: ClientName, traces: TraceResult[]): TraceResult[] =>
  traces.filter((trace) => clientOf(trace) === client);

const versionsAmong = (traces: TraceResult[]): ProtocolVersion[] =>
  VERSIONS.filter((version) => tracesIn(traces, version).length > 0);

const areRecordings = (traces: TraceResult[]): boolean => traces.every(({ header }) => header?.scenario === undefined);

const wasInterrupted = (traces: TraceResult[]): boolean =>
  traces.some(({ scenario }) => scenario.status === "interrupted");

const leavesNoDoubt = (gaps: Gap[]): boolean => gaps.every(({ isAside }) => isAside);

/** Why the rules that need the scripted model had nothing to judge, if they had not. */
function whyNoModel(traces: TraceResult[]): keyof typeof WITHOUT_MODEL | undefined {
  if (traces.some(({ usedModel }) => usedModel)) return undefined;
  const scripted = traces.filter(({ header }) => header?.scriptedModel);
  if (scripted.length > 0) return scripted.every(({ servesModel }) => servesModel) ? "model-unused" : "no-model";
  return traces.some(({ header }) => header?.scenario !== undefined) ? "needs-model" : "recording";
}

function findingsByRule(traces: TraceResult[], rules: readonly Rule[], policy: Policy): RuleFindings[] {
  const noModel = whyNoModel(traces);
  // Where another scenario shows a fault as well as the sweep does, it is the quicker to run again.
  const sweepLast = traces.toSorted((a, b) => Number(Boolean(a.cancelMap)) - Number(Boolean(b.cancelMap)));
  return rules.map((rule, index): RuleFindings => {
    const { protocolVersion: own } = rule;
    const inVersion = (own ? tracesIn(traces, own) : traces).map((trace) => trace.byRule[index] as RuleFindings);
    const parts = inVersion.filter(({ lack }) => lack !== "other-client");
    const lack = inVersion.length > 0 ? "other-client" : own && "other-version";
    return {
      rule,
      findings: mergeBySubject(
        sweepLast.flatMap((trace) => trace.byRule[index]?.findings ?? []),
        policy.baseline,
      ),
      passed: parts.some(({ passed }) => passed),
      notExercised:
        rule.needsModel && noModel ? WITHOUT_MODEL[noModel] : parts.find((part) => part.notExercised)?.notExercised,
      notApplicable: parts.find((part) => part.notApplicable)?.notApplicable,
      mayHaveMissed: traces.some(({ isPartlyUnread }) => isPartlyUnread),
      lack: (parts.length === 0 ? lack : undefined) ?? (rule.needsModel ? noModel : undefined),
      reportedUnder: [...new Set(parts.flatMap(({ reportedUnder }) => reportedUnder))],
    };
  });
}

function findingsOfRun(traces: TraceResult[], rules: readonly Rule[], policy: Policy): RuleFindings[] {
  const [all, clients] = [findingsByRule(traces, rules, policy), clientsAmong(traces)];
  if (clients.length < 2) return all;
  const own = clients.map((client) => findingsByRule(tracesOf(client, traces), rules, policy));
  return all.map((found, index) => {
    const byClient = new Map(clients.map((client, place) => [client, own[place]?.[index]]));
    return { ...found, findings: acrossClients(found.rule, byClient, traces, policy) };
  });
}

function outcomesIn(
  version: ProtocolVersion,
  traces: TraceResult[],
  rules: readonly Rule[],
  policy: Policy,
): Outcome[] {
  return findingsByRule(tracesIn(traces, version), rules, policy).map((found) => {
    const findings = found.findings.filter(({ protocolVersion }) => protocolVersion === version);
    return resultOf({ ...found, findings }, policy).outcome;
  });
}

/** Each version that a run tried must have been seen to work by itself. */
function gapsByVersion(traces: TraceResult[], strict: boolean | undefined): Gap[] {
  const versions = versionsAmong(traces);
  if (versions.length < 2 || areRecordings(traces) || wasInterrupted(traces)) return gapsIn(traces, strict);
  return versions.flatMap((version) =>
    gapsIn(tracesIn(traces, version), strict).map((gap) => ({
      ...gap,
      text: `Protocol v${version}: ${gap.text}`,
    })),
  );
}

/** So must each client. What is so with all of them is said once. */
function gapsByClient(traces: TraceResult[], strict: boolean | undefined): Gap[] {
  const clients = clientsAmong(traces);
  if (clients.length < 2 || areRecordings(traces) || wasInterrupted(traces)) return gapsByVersion(traces, strict);
  const all = clients.flatMap((client) =>
    gapsByVersion(tracesOf(client, traces), strict).map((gap) => ({ gap, client })),
  );
  return [...groupBy(all, ({ gap }) => gap.text).values()].flatMap((alike) => {
    const whose = alike.length < clients.length ? `As ${listed(titlesOf(alike.map(({ client }) => client)))}: ` : "";
    return alike.slice(0, 1).map(({ gap }) => ({ ...gap, text: whose + gap.text }));
  });
}

/** A client's verdict also rests on what another played in its stead. */
function clientResultsOf({ bailed }: Report, traces: TraceResult[], { strict }: Policy): Report["clients"] {
  const clients = clientsAmong(traces);
  const isConclusive = (client: ClientName): boolean =>
    !bailed && leavesNoDoubt(gapsByVersion([...tracesOf(client, traces), ...leftBy(client, traces)], strict));
  return clients.some((client) => client !== "desktop")
    ? clients.map((client) => clientResultOf(client, traces, isConclusive(client)))
    : undefined;
}

/** A part of a run may well lack what a budget is about. One that has the scenario for it must not pass without. */
function unmeasuredBudgets(traces: TraceResult[], { appetite }: Report): Gap[] {
  const { header } = traces[0] ?? {};
  const isAside = !traces.some((trace) => trace.header?.scenario === MEASURED_IN);
  return unmeasuredIn(header?.budgets, appetite).map((text) => ({ text, isAside, isMinor: true }));
}

function protocolOf(version: ProtocolVersion, traces: TraceResult[] = []): JudgedProtocol {
  const { cancelMap } = tracesIn(traces, version).find((trace) => trace.cancelMap) ?? {};
  const promptCache = cacheUseOf(tracesIn(traces, version));
  return { version, status: version === 1 ? "stable" : "preview", schema: schemaRelease(), cancelMap, promptCache };
}

/** Merges the judged traces of one run into its report. */
export function reportOf(all: TraceResult[], rules: readonly Rule[], policy: Policy): Report {
  const bailed = all.filter((trace) => trace.bailed).length || undefined;
  const { kept: traces, lacking } = reportedIn(all);
  const judged = new Set(traces);
  const versions = versionsAmong(traces);
  const protocols = (versions.length > 0 ? versions : [1 as const]).map((version) => protocolOf(version, traces));
  const cancellations = traces.flatMap((trace) => trace.cancellations);
  const stopReasons = groupBy(
    traces.flatMap((trace) => trace.stopReasons),
    (row) => `${row.protocolVersion} ${row.description} ${row.got}`,
  );
  const agents = traces.flatMap(({ agent }) => agent ?? []);
  const byRule = findingsOfRun(traces, rules, policy);
  if (bailed) for (const found of byRule) found.mayHaveMissed = true;
  const report = weigh(byRule, policy, {
    protocolVersion: protocols[0]?.version,
    protocols,
    agent: agents.every(({ name }) => name === agents[0]?.name) ? (agents[0] ?? null) : null,
    interrupted: wasInterrupted(traces),
    ...(bailed && { bailed }),
    scenarios: all.filter((trace) => trace.bailed || judged.has(trace)).map((trace) => trace.scenario),
    cancelBudgetMs: traces[0]?.header?.budgets?.cancelBudgetMs ?? PATIENCE.cancel,
    cancellations,
    cancelMap: protocols[0]?.cancelMap,
    appetite: greatestOf(traces.map(({ appetite }) => appetite)),
    stopReasons: [...stopReasons.values()]
      .flatMap((rows) => rows.slice(0, 1))
      .sort((a, b) => endingRank(a.modelEnding) - endingRank(b.modelEnding)),
  });
  for (const version of versions.length > 1 ? versions : []) {
    const outcomes = outcomesIn(version, traces, rules, policy);
    for (const [index, rule] of report.rules.entries())
      rule.byVersion = { ...rule.byVersion, [version]: outcomes[index] };
  }
  const gaps = gapsByClient(traces, policy.strict && !bailed);
  gaps.unshift(...gapsAmongShards(all, policy));
  if (bailed) gaps.push(bailGap(bailed, report.scenarios.length));
  if (leavesNoDoubt(gaps)) gaps.push(...unmeasuredBudgets(traces, report));
  report.conclusive = leavesNoDoubt(gaps);
  const clients = clientResultsOf(report, traces, policy);
  if (clients) report.clients = clients;
  report.staleBaseline = staleEntries(report, traces, policy);
  conclude(report, policy.strict);
  const said = gaps.filter(({ isMinor }) => !isMinor || report.verdict !== "fail");
  const contacts = traces.map(({ contact }) => contact);
  const blocks = blocksIn(contacts, said);
  report.notices = [...said.map(({ text }) => text), ...remarksOn(traces), ...blocks.map(({ notice }) => notice)];
  report.notices.push(...noticesOnNews(report, policy.baseline));
  if (lacking)
    report.notices.push(`The agent does not speak protocol v${lacking}, so only v${otherThan(lacking)} was judged.`);
  return report;
}

/** Works out the causes and the verdict, from the findings as they stand. */
export function conclude(report: Report, strict: boolean | undefined): void {
  report.causes = causesOf(report.findings);
  if (report.causes.some((cause) => failsRun(cause, strict))) report.verdict = "fail";
  else report.verdict = report.conclusive ? "pass" : "inconclusive";
  for (const one of report.clients ?? []) concludeFor(one, report, strict);
}

/** Makes a report of what the rules found. */
export function weigh(byRule: RuleFindings[], policy: Policy, facts: Partial<Report> = {}): Report {
  const report: Report = {
    version: 1,
    verdict: "pass",
    protocolVersion: 1,
    protocols: [protocolOf(1)],
    agent: null,
    interrupted: false,
    conclusive: true,
    notices: [],
    findings: byRule
      .flatMap(({ findings }) => findings)
      .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)),
    causes: [],
    rules: byRule.map((found) => resultOf(found, policy)),
    scenarios: [],
    cancelBudgetMs: PATIENCE.cancel,
    cancellations: [],
    stopReasons: [],
    staleBaseline: [],
    ...facts,
  };
  conclude(report, policy.strict);
  return report;
}

function resultOf(
  { rule, findings, passed, notExercised, notApplicable, reportedUnder, lack, mayHaveMissed }: RuleFindings,
  policy: Policy,
): RuleResult {
  const { id, unexercised = "its situation never arose" } = rule as Rule;
  if (policy.rules?.[id] === "off") return { id, outcome: "not-applicable", reason: "turned off in the config" };
  if (findings.some(({ severity }) => severity !== "note")) return { id, outcome: "failed" };
  if (reportedUnder.length > 0)
    return { id, outcome: "not-exercised", reason: `what it saw is reported under ${listed(reportedUnder)}` };
  if (passed || (findings.length > 0 && !notExercised)) return { id, outcome: "passed" };
  if (lack === "other-version")
    return {
      id,
      outcome: "not-applicable",
      reason: `it belongs to protocol v${rule.protocolVersion}`,
      reasonKind: lack,
    };
  if (lack === "other-client")
    return { id, outcome: "not-applicable", reason: "it is about other clients", reasonKind: lack };
  if (notApplicable) return { id, outcome: "not-applicable", reason: notApplicable };
  const reason = notExercised ?? (mayHaveMissed ? `in what could be judged, ${unexercised}` : unexercised);
  return { id, outcome: "not-exercised", reason, reasonKind: lack };
}

function endingRank(ending: string): number {
  return ["refusal", "max-tokens", "text"].indexOf(ending) * -1;
}
