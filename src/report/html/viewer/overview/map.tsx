import type { JSX } from "preact";
import { showTime } from "../../../../support/text.js";
import type { Measurements, TrialGroup } from "../data.js";
import { toneOf, worstOf } from "../trial-states.js";
import { Chip, Legend, WASHES } from "./marks.js";

const washOf = ({ trials }: TrialGroup): string | undefined =>
  trials.length > 0 ? WASHES[toneOf(worstOf(trials))] : undefined;

interface MapProps {
  map: NonNullable<Measurements["map"]>;
  budgetMs: number;
}

export function CancelMap({ map: { parts, remark }, budgetMs }: MapProps): JSX.Element {
  return (
    <figure class="map">
      <figcaption>
        <p class="dim">
          One turn, cancelled at each of its points. "tool:2 +60ms" is 60 ms after its second tool call. The budget is{" "}
          {showTime(budgetMs)}. {remark}
        </p>
        <Legend trials={parts.flatMap(({ points }) => points.flatMap(({ trials }) => trials))} />
      </figcaption>
      {parts.map(({ name, points }) => (
        <div key={name} class="map-part">
          <span class="name">{name}</span>
          <ul class="wrapped">
            {points.map((point) => (
              <li key={point.name} class={washOf(point)}>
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
