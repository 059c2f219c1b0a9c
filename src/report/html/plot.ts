import type { Report } from "../../judge/results.js";
import { groupBy } from "../../support/lists.js";
import { showTime } from "../../support/text.js";
import { rowNameOf } from "../summary.js";
import { html, type Markup } from "./markup.js";

const [LEFT, WIDTH, TOP, ROW] = [200, 560, 24, 24];

/** A dot for each trial, by scenario, on a log scale with the budget marked. */
export function latencyPlot({ cancellations, cancelBudgetMs }: Report): Markup | false {
  const answered = cancellations.filter(({ latencyMs }) => latencyMs !== null);
  const groups = [...groupBy(answered, rowNameOf)];
  if (groups.length === 0) return false;
  const longest = answered.reduce((most, { latencyMs }) => Math.max(most, latencyMs ?? 0), cancelBudgetMs);
  const decades = Math.max(1, Math.ceil(Math.log10(longest * 1.2)));
  const x = (milliseconds: number): number =>
    Math.round(LEFT + (WIDTH * Math.log10(Math.max(1, milliseconds))) / decades);
  const bottom = TOP + groups.length * ROW;
  const ticks = Array.from({ length: decades + 1 }, (_, power) => 10 ** power).map(
    (tick) =>
      html`<line x1="${x(tick)}" x2="${x(tick)}" y1="${TOP}" y2="${bottom}"/><text class="dim" x="${x(tick)}" y="${bottom + 16}" text-anchor="middle">${showTime(tick)}</text>`,
  );
  const rows = groups.map(([scenario, trials], index) => {
    const y = TOP + (index + 0.5) * ROW;
    const dots = trials.map(({ latencyMs, outcome, stopReason, overBudget }) => {
      const time = latencyMs ?? 0;
      const colour = outcome === "wrong" ? "error" : outcome === "raced" ? "dim" : overBudget ? "warning" : "pass";
      return html`<circle class="${colour}" cx="${x(time)}" cy="${y}" r="5"><title>${showTime(time)}, ${stopReason ?? "an error"}</title></circle>`;
    });
    return html`<text x="${LEFT - 12}" y="${y + 4}" text-anchor="end">${scenario.slice(-28)}</text>${dots}`;
  });
  const budget = x(cancelBudgetMs);
  return html`<svg role="img" aria-label="Cancel latency by scenario. The table below has the figures." width="800" viewBox="0 0 800 ${bottom + 24}">
${ticks}<line class="budget" x1="${budget}" x2="${budget}" y1="${TOP - 6}" y2="${bottom}"/>
<text class="error" x="${budget}" y="12" text-anchor="middle">budget</text>${rows}</svg>
<p class="dim">A dot for each trial: <span class="pass">in time</span>, <span class="warning">over budget</span>, <span class="error">wrong answer</span>, or raced.</p>`;
}
