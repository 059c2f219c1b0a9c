// How a cancel trial is drawn, in the plot, the map and their legend.
import type { JSX } from "preact";
import { groupBy } from "../../../../support/lists.js";
import { showTime } from "../../../../support/text.js";
import type { ShownTrial, TrialState } from "../data.js";
import { useHref } from "../links.js";
import { gravityOf, TRIAL_STATES } from "../trial-states.js";

const CIRCLE = "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0";
const PATHS = {
  cross: "M-7-4-4-7 0-3 4-7 7-4 3 0 7 4 4 7 0 3-4 7-7 4-3 0z",
  bar: "M-7-2.5h14v5h-14z",
  diamond: "M0-8 8 0 0 8-8 0z",
  square: "M-6-6h12v12h-12z",
  triangle: "M0-7 7 5-7 5z",
  wedge: "M0 7 7-5-7-5z",
  ring: CIRCLE,
  dot: CIRCLE,
};

export function Shape({ state }: { state: TrialState }): JSX.Element {
  const { shape, tone } = TRIAL_STATES[state];
  return <path class={`shape ${shape} ${tone}`} d={PATHS[shape]} />;
}

function Icon({ state }: { state: TrialState }): JSX.Element {
  return (
    <svg class="icon" viewBox="-9 -9 18 18" aria-hidden="true">
      <Shape state={state} />
    </svg>
  );
}

/** A trial with its words beside its shape. */
export function Chip({ trial: { id, place, state, latencyMs, label } }: { trial: ShownTrial }): JSX.Element {
  const { name, tone } = TRIAL_STATES[state];
  const words = [state !== "ok" && name, latencyMs !== null && showTime(latencyMs)].filter(Boolean).join(", ");
  return (
    <a id={id} class={`chip ${tone}`} data-state={state} href={useHref(place)} title={label}>
      <Icon state={state} />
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
          <Icon state={state} />
          <b class={TRIAL_STATES[state].tone}>
            {group.length} {TRIAL_STATES[state].name}
          </b>
          : {TRIAL_STATES[state].meaning}
        </li>
      ))}
    </ul>
  );
}
