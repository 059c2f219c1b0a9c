// How a cancel trial is drawn, in the plot, the map and their legend.
import type { JSX } from "preact";
import { groupBy } from "../../../../support/lists.js";
import { showTime } from "../../../../support/text.js";
import type { ShownTrial } from "../data.js";
import { useHref } from "../links.js";
import { gravityOf, TRIAL_STATES, toneOf } from "../trial-states.js";

const CIRCLE = "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0";
const PATHS = {
  cross: "M-7-4-4-7 0-3 4-7 7-4 3 0 7 4 4 7 0 3-4 7-7 4-3 0z",
  bar: "M-7-2.5h14v5h-14z",
  diamond: "M0-8 8 0 0 8-8 0z",
  square: "M-6-6h12v12h-12z",
  triangle: "M0-7 7 5-7 5z",
  hollow: "M0-6 6 4.5-6 4.5z",
  wedge: "M0 7 7-5-7-5z",
  ring: CIRCLE,
  dot: CIRCLE,
};

/** The class of a row or a point that is to stand out, by its tone. */
export const WASHES: Partial<Record<string, string>> = { error: "wrong", warning: "suspect" };

export function Shape({ trial }: { trial: ShownTrial }): JSX.Element {
  const { shape } = TRIAL_STATES[trial.state];
  return <path class={`shape ${shape} ${toneOf(trial)}`} d={PATHS[shape]} />;
}

function Icon({ trial }: { trial: ShownTrial }): JSX.Element {
  return (
    <svg class="icon" viewBox="-9 -9 18 18" aria-hidden="true">
      <Shape trial={trial} />
    </svg>
  );
}

/** A trial with its words beside its shape. */
export function Chip({ trial }: { trial: ShownTrial }): JSX.Element {
  const { id, place, state, latencyMs, label } = trial;
  const [{ name }, tone] = [TRIAL_STATES[state], toneOf(trial)];
  const words = [state !== "ok" && name, latencyMs !== null && showTime(latencyMs)].filter(Boolean).join(", ");
  return (
    <a id={id} class={`chip ${tone}`} data-state={state} href={useHref(place)} title={label}>
      <Icon trial={trial} />
      {words}
      <span class="unseen">. {label}</span>
    </a>
  );
}

export function Legend({ trials }: { trials: ShownTrial[] }): JSX.Element {
  const byState = groupBy(
    trials.toSorted((a, b) => gravityOf(b) - gravityOf(a)),
    ({ state }) => state,
  );
  return (
    <ul class="legend">
      {[...byState].map(([state, group]) => (
        <li key={state}>
          <Icon trial={group[0] as ShownTrial} />
          <b class={toneOf(group[0] as ShownTrial)}>
            {group.length} {TRIAL_STATES[state].name}
          </b>
          : {TRIAL_STATES[state].meaning}
          {group.some(({ failsRun }) => failsRun) && ". That fails the run"}
        </li>
      ))}
    </ul>
  );
}
