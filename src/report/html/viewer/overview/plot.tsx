import type { JSX } from "preact";
import { showTime } from "../../../../support/text.js";
import type { Measurements, ShownTrial, TrialGroup } from "../data.js";
import { useHref } from "../links.js";
import { gravityOf } from "../trial-states.js";
import { Chip, Legend, Shape } from "./marks.js";

/** Trials closer than this, in percent of the axis, stack up so that each can be seen. */
const APART = 2.5;
const LEVELS = 14;
const LEVEL_HEIGHT = 13;

/** A log scale, in percent. */
interface Scale {
  x(milliseconds: number): number;
  ticks: number[];
  budgetMs: number;
}

function scaleFor(trials: ShownTrial[], budgetMs: number): Scale {
  const longest = trials.reduce((most, { latencyMs }) => Math.max(most, latencyMs ?? 0), budgetMs);
  const decades = Math.max(1, Math.ceil(Math.log10(longest * 1.2)));
  return {
    x: (milliseconds) => Number(((100 * Math.log10(Math.max(1, milliseconds))) / decades).toFixed(2)),
    ticks: Array.from({ length: decades + 1 }, (_, power) => 10 ** power),
    budgetMs,
  };
}

export function CancelPlot({ measurements }: { measurements: Measurements }): JSX.Element {
  const { trials: groups, budgetMs, cancelTable } = measurements;
  const trials = groups.flatMap((group) => group.trials);
  const scale = scaleFor(trials, budgetMs);
  const hasUntimed = trials.some(({ latencyMs }) => latencyMs === null);
  return (
    <figure class={hasUntimed ? "plot with-untimed" : "plot"}>
      <figcaption>
        <Legend trials={trials} />
        {trials.some(({ isDoubtful }) => isDoubtful) && <p class="dim">A dashed circle marks a doubtful trial.</p>}
      </figcaption>
      <a class="skip" href={`#${cancelTable.rows[0]?.id}`}>
        Skip the plot's points
      </a>
      <div class="plot-row axis" aria-hidden="true">
        <span />
        <svg height="36" aria-hidden="true">
          <text class={scale.x(budgetMs) > 85 ? "error late" : "error"} x={`${scale.x(budgetMs)}%`} y="12">
            budget {showTime(budgetMs)}
          </text>
          {scale.ticks.map((tick) => (
            <text key={tick} x={`${scale.x(tick)}%`} y="30">
              {showTime(tick)}
            </text>
          ))}
        </svg>
        {hasUntimed && <span class="untimed dim">with no latency</span>}
      </div>
      {groups.map((group) => (
        <PlotRow key={group.name} group={group} scale={scale} />
      ))}
    </figure>
  );
}

/** The first level with room for a point, or else the one where it hides least. */
function levelFor(x: number, taken: number[][]): number {
  const room = Array.from({ length: LEVELS }, (_, level) =>
    (taken[level] ?? []).reduce((least, other) => Math.min(least, Math.abs(other - x)), APART),
  );
  return room.indexOf(Math.max(...room));
}

function PlotRow({ group: { name, trials }, scale }: { group: TrialGroup; scale: Scale }): JSX.Element {
  const gravestFirst = trials.toSorted((a, b) => gravityOf(b) - gravityOf(a));
  const taken: number[][] = [];
  const points = gravestFirst.flatMap((trial) => {
    if (trial.latencyMs === null) return [];
    const x = scale.x(trial.latencyMs);
    const level = levelFor(x, taken);
    taken[level] = [...(taken[level] ?? []), x];
    return { trial, x, level };
  });
  const line = (milliseconds: number, kind?: string): JSX.Element => (
    <line class={kind} x1={`${scale.x(milliseconds)}%`} x2={`${scale.x(milliseconds)}%`} y2="100%" />
  );
  const untimed = gravestFirst.filter(({ latencyMs }) => latencyMs === null);
  return (
    <div class="plot-row">
      <span class="name">{name}</span>
      <svg height={(Math.max(1, taken.length) + 1) * LEVEL_HEIGHT}>
        <title>{`The trials of ${name}`}</title>
        {scale.ticks.map((tick) => line(tick))}
        {line(scale.budgetMs, "budget")}
        {/* What is drawn last lies on top. */}
        {points.toReversed().map(({ trial, x, level }) => (
          <Point key={trial.id} trial={trial} x={x} y={(level + 1) * LEVEL_HEIGHT} />
        ))}
      </svg>
      {untimed.length > 0 && (
        <span class="untimed wrapped">
          {untimed.map((trial) => (
            <Chip key={trial.id} trial={trial} />
          ))}
        </span>
      )}
    </div>
  );
}

function Point({ trial, x, y }: { trial: ShownTrial; x: number; y: number }): JSX.Element {
  const { id, place, state, label, isDoubtful } = trial;
  return (
    // biome-ignore lint/a11y/noSvgWithoutTitle: this only places the link, which has the title.
    <svg x={`${x}%`} y={y}>
      <a id={id} class="point" data-doubtful={isDoubtful} data-state={state} href={useHref(place)}>
        <title>{label}</title>
        <circle r="8" />
        <Shape trial={trial} />
      </a>
    </svg>
  );
}
