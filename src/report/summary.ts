import { MEASURES } from "../judge/appetite.js";
import { SEVERITIES, type Severity } from "../judge/engine/severity.js";
import type { Cancellation, Finding, Report, RuleResult, StopReasonRow } from "../judge/results.js";
import { labelOf } from "../protocol/versions.js";
import type { Excerpt } from "../session/types.js";
import { groupBy } from "../support/lists.js";
import { counted, showTime } from "../support/text.js";
import { GIVING_UP } from "../trace/events.js";
import { type Block, tagOf } from "./blocks.js";
import { onlyIn } from "./clients.js";
import { shortened } from "./snapshot.js";

// What every format says, in plain text that each then escapes in its own way.

export interface Table {
  title: string;
  head: string[];
  rows: string[][];
  /** A sentence to go below it. */
  footnote?: string;
}

export const ARROWS: Record<Excerpt["from"], string> = {
  client: "→",
  agent: "←",
  model: "model",
  stderr: "stderr",
  harness: "·",
};

const DOUBTFUL = "Doubtful: acp-check itself stood still during the trial, so the agent may have been quicker.";

const UNJUDGED =
  "Not judged: acp-check stopped waiting before the turn had ended, and an agent may rightly go on trying its model.";

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

export function whereSeen({ scenarios, count, trials, location, protocolVersion, clients }: Finding): string {
  const whose = clients ? `, ${onlyIn({ clients })}` : "";
  if (location) return labelOf(`${location.file}:${location.line}`, protocolVersion) + whose;
  const others = scenarios.length > 1 ? ` and ${scenarios.length - 1} more` : "";
  const often = trials ? ` (${count} of ${counted(trials, "trial")})` : count > 1 ? ` (${count} times)` : "";
  return `${labelOf(scenarios[0] ?? "", protocolVersion)}${others}${often}${whose}`;
}

/** A source is called the spec only where the spec demands the thing. */
export const sourceLabel = ({ keyword }: Finding): string => (keyword ? "Spec" : "See");

/** A block's body, a line an item. */
export function blockLines(block: Block): string[] {
  const [first, ...others] = block.findings;
  const { message, evidence, stderr = [], source, rerun, rerunNeeds } = first;
  return [
    message,
    ...shortened(first.diff),
    ...(block.harm ? [`Harm: ${block.harm}`] : []),
    ...evidence.map(({ t, from, text }) => `${Math.round(t)} ms ${ARROWS[from]} ${text}`),
    ...stderr.map((line) => `stderr ${line}`),
    `Fix: ${block.fix}`,
    ...(source ? [`${sourceLabel(first)}: ${source}`] : []),
    ...(rerun ? [`Rerun: ${rerun}`] : []),
    ...(rerunNeeds ? [rerunNeeds] : []),
    ...others.map((other) => `Also ${tagOf(other, block)} in ${whereSeen(other)}: ${other.message}`),
  ];
}

/** How many new causes have this severity, or how many are known. Every format takes its counts from here. */
export const countOf = ({ causes }: Report, kind: Severity | "known"): number =>
  causes.filter(({ known, severity }) => (known ? "known" : severity) === kind).length;

/** A rule of a version or a client that was not judged is no gap in the run. */
export const rulesInPlay = ({ rules }: Report): RuleResult[] =>
  rules.filter(({ reasonKind }) => reasonKind !== "other-version" && reasonKind !== "other-client");

export function headline(report: Report): string {
  const counts = SEVERITIES.map((severity) => counted(countOf(report, severity), severity));
  if (countOf(report, "known") > 0) counts.push(`${countOf(report, "known")} known`);
  const outcomes = ["passed", "failed", "not-exercised", "not-applicable"].flatMap((outcome) => {
    const count = rulesInPlay(report).filter((rule) => rule.outcome === outcome).length;
    return count > 0 ? `${count} ${outcome === "failed" ? "not met" : outcome.replace("-", " ")}` : [];
  });
  return `${counts.join(", ")}. Rules: ${outcomes.join(", ")}.`;
}

/** What a preview was judged by. */
export function previewNotes({ protocols }: Report): string[] {
  return protocols.flatMap(({ version, status, schema }) =>
    status === "preview"
      ? `Protocol v${version} is a preview, and may still change. It was judged by the schema of ${schema}.`
      : [],
  );
}

/** The report's measurements in each version that it judged. `titled` says in a table's title which that is. */
export function byVersion(report: Report): { part: Report; titled(title: string): string }[] {
  return report.protocols.map(({ version, cancelMap }) => {
    const own = <Row extends Cancellation | StopReasonRow>(rows: Row[]): Row[] =>
      rows.filter((row) => row.protocolVersion === version);
    return {
      part: { ...report, cancelMap, cancellations: own(report.cancellations), stopReasons: own(report.stopReasons) },
      titled: (title) => labelOf(title, version),
    };
  });
}

export function verdictWord({ verdict, interrupted }: Report): string {
  return (interrupted ? "interrupted" : verdict).toUpperCase();
}

/** Notices, and the baseline entries that can go. */
export function advice({ notices, staleBaseline }: Report): string[] {
  return [
    ...notices,
    ...staleBaseline.map(
      ({ rule, subject, situation, symptom, scope, scenario, protocolVersion, client }) =>
        `The baseline's ${rule} (${[...new Set([subject, situation, symptom, protocolVersion === 2 && "v2", client])].filter(Boolean).join(", ")}) no longer occurs${scope ? ` in ${scenario}` : ""}. Remove it, or run with --update-baseline.`,
    ),
  ];
}

function spread(
  trials: Cancellation[],
  key: "latencyMs" | "modelClosedMs" | "commandGoneMs",
  work?: "model" | "command",
): string {
  const times = trials.flatMap((trial) => trial[key] ?? []);
  const survivors = trials.filter(({ survived }) => work && survived?.includes(work)).length;
  const figures = [Math.min(...times), median(times), Math.max(...times)].map((time) =>
    time.toFixed(time < 10 ? 1 : 0),
  );
  return (
    [times.length > 0 && figures.join(" / "), survivors > 0 && `${survivors} never`].filter(Boolean).join(", ") || "-"
  );
}

export function answerOf({ outcome, stopReason, errorCode, remark, moment }: Partial<Cancellation>): string {
  const nothing = outcome === "unanswered" ? "no answer" : "no stop reason";
  const answer = stopReason ?? (errorCode === undefined ? nothing : `error ${errorCode}`);
  const aside = moment === GIVING_UP ? "to give the turn up" : (remark ?? (outcome === "raced" && "raced"));
  return aside ? `${answer} (${aside})` : answer;
}

/** Generated conversations are many and alike, so they share a row. */
export const rowNameOf = ({ scenario }: Cancellation): string => scenario.replace(/^explore\/\d+(?=@|$)/, "explore/*");

function answers(trials: Cancellation[]): string {
  const groups = groupBy(trials, answerOf);
  const doubtful = trials.filter((trial) => trial.doubtful).length;
  const counts = [...groups].map(([answer, group]) => `${group.length} ${answer}`).join(", ");
  return doubtful > 0 ? `${counts}; of these, ${doubtful} doubtful` : counts;
}

export function cancelTable({ cancellations, cancelBudgetMs }: Report): Table {
  const rows = [...groupBy(cancellations, rowNameOf)].map(([scenario, trials]) => [
    scenario,
    spread(trials, "latencyMs"),
    spread(trials, "modelClosedMs", "model"),
    spread(trials, "commandGoneMs", "command"),
    answers(trials),
  ]);
  const isUsed = (_: string, column: number): boolean => rows.some((row) => row[column] !== "-");
  return {
    title: `Cancel latency in ms: least / median / most (budget ${showTime(cancelBudgetMs)})`,
    head: ["scenario", "response", "model closed", "command gone", "answers"].filter(isUsed),
    rows: rows.map((row) => row.filter(isUsed)),
    footnote: cancellations.some(({ doubtful }) => doubtful) ? DOUBTFUL : undefined,
  };
}

export function stopTable({ stopReasons }: Report): Table {
  return {
    title: "Stop reasons",
    head: ["the model", "expected", "the agent said", "right"],
    rows: stopReasons.map(({ description, expected, got, right, unjudged }) => [
      description,
      expected,
      got,
      right ? "yes" : unjudged ? "not judged" : "no",
    ]),
    footnote: stopReasons.some(({ right, unjudged }) => !right && unjudged) ? UNJUDGED : undefined,
  };
}

/** For each version, how much a provider's cache could have served. Only all of it is 100%. */
export function cacheLines({ protocols }: Report): { title: string; text: string }[] {
  return protocols.flatMap(({ version, promptCache: use }) =>
    use
      ? {
          title: labelOf("Prompt cache", version),
          text: `${Math.floor(use.share * 100)}% of what ${counted(use.requests, "request")} to the model sent again could be cached`,
        }
      : [],
  );
}

/** Rules, or scenarios, with one outcome. */
interface Gaps {
  title: string;
  ofScenarios: boolean;
  byReason: [reason: string, names: string[]][];
}

function gathered(title: string, items: { id: string; reason?: string }[], ofScenarios = false): Gaps {
  const groups = groupBy(items, ({ reason }) => reason ?? "");
  return { title, ofScenarios, byReason: [...groups].map(([reason, group]) => [reason, group.map(({ id }) => id)]) };
}

export function gapsOf(report: Report): Gaps[] {
  const [rules, { scenarios }] = [rulesInPlay(report), report];
  const unfinished = scenarios.flatMap(({ id: name, protocolVersion, status, reason }) => {
    const id = labelOf(name, protocolVersion);
    if (status === "interrupted") return { id, reason: "the run was interrupted" };
    return status === "not-exercised" ? { id, reason } : [];
  });
  const withOutcome = (wanted: string): Report["rules"] => rules.filter(({ outcome }) => outcome === wanted);
  return [
    gathered("Scenarios cut short or not run", unfinished, true),
    gathered("Rules not exercised", withOutcome("not-exercised")),
    gathered("Rules not applicable", withOutcome("not-applicable")),
  ];
}

export function gapTables(report: Report): Table[] {
  return gapsOf(report).map(({ title, byReason }) => ({
    title,
    head: ["what", "why"],
    rows: byReason.map(([reason, names]) => [names.join(", "), reason]),
  }));
}

/** One line, if any of it was measured. */
export function appetiteLine({ appetite = {} }: Report): string | undefined {
  const figures = MEASURES.flatMap(({ field, name, show }) =>
    appetite[field] === undefined ? [] : `${name} ${show(appetite[field])}`,
  );
  return figures.join(", ") || undefined;
}
