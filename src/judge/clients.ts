// Which of a run's clients each finding holds for, and the verdict that follows for each.
import { PROFILES } from "../client/profiles/index.js";
import { CLIENT_NAMES, type ClientName } from "../client/profiles/names.js";
import { groupBy } from "../support/lists.js";
import { causesOf } from "./engine/causes.js";
import type { RuleFindings } from "./engine/explain.js";
import { failsRun, type Policy } from "./engine/policy.js";
import type { RuleInfo } from "./engine/rule.js";
import { mergeBySubject } from "./engine/subjects.js";
import type { TraceResult } from "./engine/trace-result.js";
import type { ClientResult, Finding, Report } from "./results.js";

export const clientOf = ({ scenario }: Pick<TraceResult, "scenario">): ClientName => scenario.client ?? "desktop";

export const clientsAmong = (traces: TraceResult[]): ClientName[] =>
  CLIENT_NAMES.filter((name) => traces.some((trace) => clientOf(trace) === name));

/** Those that another client played in this one's stead. */
export const leftBy = (client: ClientName, traces: TraceResult[]): TraceResult[] =>
  traces.filter(({ header }) => header?.standsFor?.includes(client));

const faultOf = ({ subject, protocolVersion, variant }: Finding): string => `${protocolVersion} ${variant} ${subject}`;

/**
 * A fault holds for a client that left its scenarios to another. It does not if that client played one of them, which
 * then says more.
 */
function holdsFor(client: ClientName, finding: Finding, rule: RuleInfo, traces: TraceResult[]): boolean {
  if (finding.diff || rule.isPerClient || rule.isFor?.(PROFILES[client]) === false) return false;
  const showing = traces.filter(
    ({ scenario, versions }) => finding.scenarios.includes(scenario.id) && versions[0] === finding.protocolVersion,
  );
  const played = new Set(traces.flatMap((trace) => (clientOf(trace) === client ? [trace.header?.scenario] : [])));
  return leftBy(client, showing).length > 0 && !showing.some(({ header }) => played.has(header?.scenario));
}

/** Joins what each client found of one rule. A fault stays apart where it is graver, or new, for some clients only. */
export function acrossClients(
  rule: RuleInfo,
  byClient: Map<ClientName, RuleFindings | undefined>,
  traces: TraceResult[],
  policy: Policy,
): Finding[] {
  const all = [...byClient].flatMap(([client, found]) => found?.findings.map((finding) => ({ client, finding })) ?? []);
  const byFault = groupBy(all, ({ client, finding }) => `${faultOf(finding)} ${rule.isPerClient && client}`);
  return [...byFault.values()].flatMap((alike) => {
    const silent = [...byClient.keys()].filter((name) => !alike.some(({ client }) => client === name));
    return [...groupBy(alike, ({ finding }) => `${finding.severity} ${finding.known}`).values()].map((group) => {
      const [merged] = mergeBySubject(
        group.map(({ finding }) => finding),
        policy.baseline,
      ) as [Finding];
      const heirs = silent.filter((name) => holdsFor(name, merged, rule, traces));
      const clients = CLIENT_NAMES.filter(
        (name) => heirs.includes(name) || group.some(({ client }) => client === name),
      );
      const origin = merged.origin ?? (rule.twin && `${rule.twin}: ${merged.fix}`);
      return { ...merged, origin, clients: clients.length < byClient.size ? clients : undefined };
    });
  });
}

/** What was seen of a client, before its findings are weighed. */
export function clientResultOf(client: ClientName, traces: TraceResult[], conclusive: boolean): ClientResult {
  const { title, standsFor } = PROFILES[client];
  const scenarios = traces.filter((trace) => clientOf(trace) === client && trace.scenario.status === "ran").length;
  return { client, title, standsFor, verdict: "inconclusive", conclusive, errors: 0, warnings: 0, known: 0, scenarios };
}

export function concludeFor(
  result: ClientResult,
  { findings, interrupted }: Report,
  strict: boolean | undefined,
): void {
  const causes = causesOf(findings.filter(({ clients }) => clients?.includes(result.client) ?? true));
  const count = (wanted: string): number =>
    causes.filter(({ known, severity }) => (known ? "known" : severity) === wanted).length;
  Object.assign(result, { errors: count("error"), warnings: count("warning"), known: count("known") });
  if (causes.some((cause) => failsRun(cause, strict))) result.verdict = "fail";
  else result.verdict = result.conclusive && !interrupted ? "pass" : "inconclusive";
}
