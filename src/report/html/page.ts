import type { Finding, Report } from "../../judge/results.js";
import { cancelMapTable, WRONG } from "../cancel-map.js";
import { recurrenceOf, tally } from "../exploration.js";
import {
  advice,
  byVersion,
  cancelTable,
  gapTables,
  headline,
  previewNotes,
  stopTable,
  type Table,
  verdictWord,
  whereSeen,
} from "../summary.js";
import type { TimelineStore } from "../timeline.js";
import { html, type Markup } from "./markup.js";
import { latencyPlot } from "./plot.js";
import { STYLE } from "./style.js";
import { stamp, Timelines } from "./timelines.js";

function tableSection({ title, head, rows, footnote }: Table, lead: Markup | false = false): Markup | false {
  if (rows.length === 0) return false;
  return html`<h2>${title}</h2>${lead}<table><thead><tr>${head.map((cell) => html`<th scope="col">${cell}</th>`)}</tr></thead>
<tbody>${rows.map((row) => html`<tr${row[0] === WRONG && html` class="error"`}>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody></table>${footnote && html`<p class="dim">${footnote}</p>`}`;
}

function findingCard(finding: Finding, timelines: Timelines): Markup {
  const {
    severity,
    rule,
    subject,
    message,
    evidence,
    stderr = [],
    fix,
    source,
    rerun,
    rerunNeeds,
    known,
    reason,
  } = finding;
  const events = evidence.map(
    (excerpt) =>
      html`<li class="${excerpt.from}">${stamp(excerpt)}<a href="${timelines.linkTo(finding, excerpt)}">${excerpt.text}</a></li>`,
  );
  return html`<article><h3><span class="${known ? "dim" : severity}">${known && "known "}${severity}</span> ${rule} <span class="dim">[${subject}] in ${whereSeen(finding)}</span></h3>
<p>${message}</p>${reason && html`<p class="dim">Known because: ${reason}</p>`}
<ol class="events">${events}</ol>${stderr.map((line) => html`<pre class="stderr">stderr ${line}</pre>`)}
<p><b>Fix</b> ${fix} ${source && /^https?:\/\//.test(source) && html`<a href="${source}" rel="noreferrer">Source</a>`}</p>
${rerun && html`<p><b>Rerun</b> <code>${rerun}</code></p>`}${rerunNeeds && html`<p class="dim">${rerunNeeds}</p>`}</article>`;
}

function explorationSection({ exploration }: Report): Markup | false {
  if (!exploration) return false;
  const files = exploration.found.map(
    (found) =>
      html`<h3>${found.rule} <span class="dim">[${found.subject}] ${recurrenceOf(found)}</span></h3><pre>${found.text}</pre>`,
  );
  return html`<section id="exploration"><h2>Explored with --seed ${exploration.seed}</h2><p>${tally(exploration.covered)}</p>${files}</section>`;
}

function measurements(report: Report): Markup[] {
  return byVersion(report).map(({ part, titled }) => {
    const section = (table: Table, lead?: Markup | false): Markup | false =>
      tableSection({ ...table, title: titled(table.title) }, lead);
    return html`${section(cancelTable(part), latencyPlot(part))}${section(cancelMapTable(part))}${section(stopTable(part))}`;
  });
}

/** One file that fetches nothing and runs no script. */
export function renderHtml(report: Report, store: TimelineStore): string {
  const timelines = new Timelines(report, store);
  const agent = report.agent ? `${report.agent.name} ${report.agent.version}` : "acp-check";
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${verdictWord(report)}: ${agent}</title><style>${STYLE}</style></head>
<body><header><h1><span class="${report.verdict}">${verdictWord(report)}</span> ${agent}</h1><p>${headline(report)}</p>${previewNotes(report).map((note) => html`<p class="dim">${note}</p>`)}
<nav><a href="#findings">Findings</a><a href="#measurements">Measurements</a><a href="#gaps">Not exercised</a><a href="#timelines">Timelines</a></nav></header>
<main>${advice(report).map((notice) => html`<p class="notice">${notice}</p>`)}
<section id="findings"><h2>Findings</h2>${report.findings.length === 0 && html`<p>None.</p>`}${report.findings.map((finding) => findingCard(finding, timelines))}</section>
${explorationSection(report)}<section id="measurements">${measurements(report)}</section>
<section id="gaps">${gapTables(report).map((table) => tableSection(table))}</section>
<section id="timelines"><h2>Timelines</h2>${timelines.render()}</section></main></body></html>
`.source;
}
