import type { JSX } from "preact";
import type { Measurements, TrialGroup } from "../data.js";
import { TRIAL_STATES } from "../trial-states.js";
import { Chip, Legend } from "./marks.js";

const isWrong = ({ trials }: TrialGroup): boolean => trials.some(({ state }) => TRIAL_STATES[state].tone === "error");

export function CancelMap({ map: { parts, remark } }: { map: NonNullable<Measurements["map"]> }): JSX.Element {
  return (
    <figure class="map">
      <figcaption>
        <p class="dim">
          One turn, cancelled at each of its points. "tool:2 +60ms" is 60 ms after its second tool call. {remark}
        </p>
        <Legend trials={parts.flatMap(({ points }) => points.flatMap(({ trials }) => trials))} />
      </figcaption>
      {parts.map(({ name, points }) => (
        <div key={name} class="map-part">
          <span class="name">{name}</span>
          <ul class="wrapped">
            {points.map((point) => (
              <li key={point.name} class={isWrong(point) ? "wrong" : undefined}>
                <code>{point.name}</code>
                {point.trials.map((trial) => (
                  <Chip key={trial.id} trial={trial} />
                ))}
                {point.trials.length === 0 && <span class="dim">no trial</span>}
              </li>
            ))}
          </ul>
        </div>
      ))}
    </figure>
  );
}
