import type { Excerpt } from "../../conversation/types.js";
import type { Finding, Report, ScenarioResult } from "../../judge/results.js";
import { labelOf, versionIn } from "../../protocol/versions.js";
import { counted, showTime } from "../../support/text.js";
import type { Row, TimelineStore } from "../timeline.js";
import { html, type Markup } from "./markup.js";

const LANES: Record<Excerpt["from"], string> = {
  client: "client →",
  agent: "← agent",
  model: "model",
  stderr: "stderr",
  harness: "harness",
};

const covers = (row: Row, event: number): boolean => row.event <= event && event < row.event + row.count;

function isShownIn(finding: Finding, result: ScenarioResult, all: ScenarioResult[]): boolean {
  const namesakes = all.filter(({ id }) => id === finding.scenarios[0]);
  return result === (namesakes.find((one) => versionIn(one) === versionIn(finding)) ?? namesakes[0]);
}

export function stamp({ t, from }: Excerpt): Markup {
  return html`<time>${Math.round(t)} ms</time><span>${LANES[from]}</span>`;
}

/** The timelines of a report. Every event that a finding cites has a row, even in the part of a long trace that was not kept. */
export class Timelines {
  private readonly scenarios: { result: ScenarioResult; rows: Row[]; cited: Excerpt[] }[];

  constructor({ scenarios, findings }: Report, store: TimelineStore) {
    this.scenarios = scenarios.map((result) => {
      const rows = store.rowsOf(labelOf(result.id, result.protocolVersion));
      // A recording is kept under its path, whatever version it turns out to have.
      if (rows.length === 0 && !scenarios.some((other) => other !== result && other.id === result.id))
        rows.push(...store.rowsOf(result.id));
      const cited = findings
        .filter((finding) => isShownIn(finding, result, scenarios))
        .flatMap(({ evidence }) => evidence);
      for (const excerpt of cited)
        if (!rows.some((row) => covers(row, excerpt.event))) rows.push({ ...excerpt, count: 1, raw: [] });
      return { result, cited, rows: rows.sort((a, b) => a.event - b.event) };
    });
  }

  linkTo(finding: Finding, { event }: Excerpt): string {
    const index = this.scenarios.findIndex(({ cited }) => finding.evidence.some((excerpt) => cited.includes(excerpt)));
    return `#s${index}-${this.scenarios[index]?.rows.find((row) => covers(row, event))?.event}`;
  }

  render(): Markup[] {
    return this.scenarios.map(({ result, rows, cited }, index) => {
      if (rows.length === 0 && result.status === "ran") return html``;
      const items = rows.map((row, position) => {
        const previous = rows[position - 1];
        const skipped = previous ? row.event - previous.event - previous.count : 0;
        const isCited = cited.some(({ event }) => covers(row, event));
        const body =
          row.raw.length > 0
            ? html`<details><summary>${row.text}</summary>${row.raw.map((raw) => html`<pre>${raw}</pre>`)}</details>`
            : html`<span>${row.text}</span>`;
        return html`${skipped > 0 && html`<li class="harness"><span></span><span></span><span>${counted(skipped, "event")} left out; --trace-dir keeps them all</span></li>`}
<li id="s${index}-${row.event}" tabindex="-1" class="${row.from}${isCited && " cited"}">${stamp(row)}${body}</li>`;
      });
      const status =
        result.status === "ran"
          ? showTime(result.durationMs)
          : `${result.status.replace("-", " ")}${result.reason ? `: ${result.reason}` : ""}`;
      return html`<details class="scenario"${cited.length > 0 && html` open`}><summary><b>${labelOf(result.id, result.protocolVersion)}</b> <span class="dim">${status}</span></summary><ol class="events lanes">${items}</ol></details>`;
    });
  }
}
