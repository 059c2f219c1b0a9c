import { isTrial } from "../../judge/measurements.js";
import type { Cancellation, Report } from "../../judge/results.js";
import { groupBy } from "../../support/lists.js";
import { listed, showTime } from "../../support/text.js";
import { whyUntried } from "../cancel-map.js";
import { answerOf, byVersion, cancelTable, rowNameOf, stopTable } from "../summary.js";
import type { Locate } from "./places.js";
import { citedIn } from "./viewer/citations.js";
import type {
  Flag,
  LinkedTable,
  Measurements,
  Place,
  ShownFinding,
  ShownTrial,
  TrialGroup,
  TrialState,
} from "./viewer/data.js";
import { TRIAL_STATES, toneOf, worstOf } from "./viewer/trial-states.js";

const WRONG: Flag = { tone: "error", name: "wrong" };

function stateOf(
  { outcome, cutOffBy, invalid, latencyMs, overBudget, survived }: Cancellation,
  isCited: boolean,
  budgetMs: number,
): TrialState {
  if (cutOffBy === "exit") return "crashed";
  if (invalid) return "invalid";
  if (outcome === "unanswered") return cutOffBy === "client" ? "unawaited" : "unanswered";
  if (outcome === "wrong") return "wrong";
  if (latencyMs === null) return "forced";
  if (overBudget) return "slow";
  if (survived) return "lingering";
  if (isCited) return "cited";
  if (latencyMs > budgetMs) return "excused";
  return outcome === "raced" ? "raced" : "ok";
}

function labelOfTrial(trial: Cancellation, state: TrialState, rules: string[]): string {
  const { scenario, point, moment, latencyMs, survived, doubtful, crowded } = trial;
  const facts = [
    `${answerOf(trial)}${latencyMs === null ? "" : ` after ${showTime(latencyMs)}`}`,
    survived && `the ${survived.join(" and the ")} went on`,
    rules.length > 0 && `cited by ${listed(rules)}`,
    doubtful && "doubtful, since acp-check itself stood still meanwhile",
    crowded && "beside other scenarios, so not held to the budget",
    !crowded &&
      state === "excused" &&
      (isTrial(trial) ? "the model had turned the agent away before" : "no test of the agent"),
  ];
  return `${TRIAL_STATES[state].name}: ${scenario} at ${point ?? moment}; ${facts.filter(Boolean).join("; ")}`;
}

/** The cancels and stop reasons of each version, each with its place. */
export function measurementsOf(report: Report, locate: Locate, findings: ShownFinding[]): Measurements[] {
  const numbers = new Map<object, number>(
    [...report.cancellations.entries(), ...report.stopReasons.entries()].map(([index, row]) => [row, index + 1]),
  );
  const citations = report.scenarios.map((_, conversation) => citedIn(findings, conversation));
  const faultsCiting = ({ conversation, event = 0 }: Place): ShownFinding[] =>
    citations[conversation]?.get(event)?.filter(({ severity }) => severity !== "note") ?? [];
  const shown = (trial: Cancellation, prefix: string): ShownTrial => {
    const { scenario, protocolVersion, event, latencyMs, doubtful: isDoubtful } = trial;
    const place = locate(scenario, protocolVersion, event);
    const faults = place ? faultsCiting(place) : [];
    const rules = [...new Set(faults.map(({ rule }) => rule))];
    const state = stateOf(trial, rules.length > 0, report.cancelBudgetMs);
    const failsRun = faults.some((fault) => fault.failsRun);
    const label = labelOfTrial(trial, state, rules);
    return { id: `${prefix}-${numbers.get(trial)}`, place, state, failsRun, latencyMs, isDoubtful, label };
  };
  return byVersion(report).map(({ part, titled }) => {
    const trials = [...groupBy(part.cancellations, rowNameOf)].map(([name, group]) => ({
      name,
      trials: group.map((trial) => shown(trial, "trial")),
    }));
    const stops = stopTable(part);
    const stopRows = part.stopReasons.map((row, index) => ({
      id: `stop-${numbers.get(row)}`,
      place: locate(row.scenario, row.protocolVersion, row.event),
      cells: stops.rows[index] ?? [],
      flag: row.right || row.unjudged ? undefined : WRONG,
    }));
    return {
      suffix: titled(""),
      budgetMs: part.cancelBudgetMs,
      trials,
      cancelTable: linkedCancelTable(part, trials),
      map: mapOf(part, (trial) => shown(trial, "point")),
      stopTable: { ...stops, rows: stopRows.sort((a, b) => Number(!a.flag) - Number(!b.flag)) },
    };
  });
}

/** A row leads to its worst trial, or else its slowest. */
function linkedCancelTable(part: Report, groups: TrialGroup[]): LinkedTable {
  const table = cancelTable(part);
  const rows = groups.map(({ trials }, index) => {
    const worst = worstOf(trials);
    const [tone, { name }] = [toneOf(worst), TRIAL_STATES[worst.state]];
    const flag = tone === "error" || tone === "warning" ? { tone, name } : undefined;
    return { id: `worst-${worst.id}`, place: worst.place, cells: table.rows[index] ?? [], flag };
  });
  return { ...table, rows };
}

/** The report's own map has one trial for a point; this has them all. */
function mapOf({ cancelMap, cancellations }: Report, shown: (trial: Cancellation) => ShownTrial): Measurements["map"] {
  if (!cancelMap) return undefined;
  const sweep = cancelMap.points.find(({ scenario }) => scenario)?.scenario;
  const byPoint = groupBy(
    cancellations.filter(({ scenario }) => scenario === sweep),
    ({ point }) => point,
  );
  const inOrder = cancelMap.points.toSorted((a, b) => Number(!a.outcome) - Number(!b.outcome));
  const parts = [...groupBy(inOrder, (point) => point.moment ?? whyUntried(point))].map(([name, points]) => ({
    name,
    points: points.map(({ point }) => ({ name: point, trials: byPoint.get(point)?.map(shown) ?? [] })),
  }));
  return { parts, remark: cancelMap.remark };
}
