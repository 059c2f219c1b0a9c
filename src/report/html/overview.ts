import { asClient } from "../../client/profiles/names.js";
import { failsRun } from "../../judge/engine/policy.js";
import type { Finding, Report, ScenarioResult, Verdict } from "../../judge/results.js";
import { labelOf } from "../../protocol/versions.js";
import { showTime } from "../../support/text.js";
import { blocksOf } from "../blocks.js";
import { clientTable } from "../clients.js";
import { recurrenceOf, tally } from "../exploration.js";
import type { RenderOptions } from "../next-steps.js";
import {
  advice,
  appetiteLine,
  cacheLines,
  gapsOf,
  headline,
  previewNotes,
  sourceLabel,
  verdictWord,
  whereSeen,
} from "../summary.js";
import { measurementsOf } from "./measurements.js";
import { type Locate, locating } from "./places.js";
import { reasonsFor } from "./reasons.js";
import { agentOf, factsOf, limitsOf, stepsOf } from "./run-facts.js";
import { type SeenIn, sightingsOf } from "./sightings.js";
import type { EventLog } from "./spool.js";
import type { Flag, GapTable, Overview, ShownFinding } from "./viewer/data.js";

const CLIENT_FLAGS: Partial<Record<Verdict, Flag>> = { fail: { tone: "error" }, inconclusive: { tone: "warning" } };

export function overviewOf(report: Report, options: RenderOptions, logs: (EventLog | undefined)[]): Overview {
  const locate = locating(report);
  const limits = limitsOf(options, logs);
  const clients = clientTable(report);
  const findings = shownFindings(report, locate, options, logs);
  return {
    agent: agentOf(report, options, logs),
    facts: factsOf(report, options, logs),
    isPartial: limits.length > 0,
    isUnfinished: report.interrupted || report.verdict === "inconclusive",
    steps: stepsOf(report, options, logs),
    verdict: report.verdict,
    word: verdictWord(report),
    headline: headline(report),
    appetite: appetiteLine(report),
    reasons: reasonsFor(report, options, limits),
    notices: [...advice(report), ...previewNotes(report)],
    clients: report.clients && {
      ...clients,
      rows: clients.rows.map((cells, row) => ({
        id: `client-${row + 1}`,
        cells,
        flag: CLIENT_FLAGS[report.clients?.[row]?.verdict ?? "pass"],
      })),
    },
    findings,
    measurements: measurementsOf(report, locate, findings),
    promptCache: cacheLines(report),
    exploration: explorationOf(report, locate),
    gaps: gapTablesOf(report, locate),
    conversations: report.scenarios.map((result, conversation) => ({
      id: `listed-${conversation}`,
      place: { conversation },
      name: labelOf(result.id, result.protocolVersion),
      status: statusOf(result),
      turns: result.prompts,
    })),
  };
}

/** In the order of their blocks. */
export function shownFindings(
  report: Pick<Report, "causes" | "findings">,
  locate: Locate,
  options: Pick<RenderOptions, "strict">,
  logs: (SeenIn | undefined)[],
): ShownFinding[] {
  return blocksOf(report)
    .flatMap(({ findings, severity, harm, fix }, place) =>
      findings.map((finding) => ({ finding, cause: { place, severity, harm, fix } })),
    )
    .map(({ finding, cause }, index) => {
      const shown = shownFinding(finding, `finding-${index + 1}`, locate, options);
      return { ...shown, cause, sightings: sightingsOf(finding, shown.conversations, logs) };
    });
}

function shownFinding(
  finding: Finding,
  id: string,
  locate: Locate,
  { strict }: Pick<RenderOptions, "strict">,
): Omit<ShownFinding, "sightings" | "cause"> {
  const { scenarios, source, ...rest } = finding;
  return {
    ...rest,
    id,
    // A user's rule may give anything as its source.
    source: source && /^https?:\/\//.test(source) ? source : undefined,
    sourceLabel: sourceLabel(finding),
    where: whereSeen(finding),
    failsRun: failsRun(finding, strict),
    conversations: scenarios.flatMap((scenario) => locate(scenario, finding.protocolVersion)?.conversation ?? []),
  };
}

function statusOf({ status, durationMs, reason }: ScenarioResult): string {
  return status === "ran" ? showTime(durationMs) : `${status.replace("-", " ")}${reason ? `: ${reason}` : ""}`;
}

function explorationOf({ exploration }: Report, locate: Locate): Overview["exploration"] {
  return (
    exploration && {
      title: `Explored with --seed ${exploration.seed}`,
      covered: tally(exploration.covered),
      found: exploration.found.map((found, index) => ({
        id: `found-${index + 1}`,
        place: locate(asClient(found.scenario, found.client), found.protocolVersion),
        title: `${found.rule} [${found.subject}]`,
        remark: recurrenceOf(found),
        text: found.text,
      })),
    }
  );
}

function gapTablesOf(report: Report, locate: Locate): GapTable[] {
  let count = 0;
  return gapsOf(report).map(({ title, ofScenarios, byReason }) => ({
    title,
    rows: byReason.map(([reason, names]) => ({
      reason,
      items: names.map((name) => ({
        id: `gap-${++count}`,
        name,
        place: ofScenarios ? locate(name, undefined) : undefined,
      })),
    })),
  }));
}
