import type { Anchor, Overview, Place } from "./data.js";
import { TRIAL_STATES } from "./trial-states.js";

export interface BackLink {
  id: string;
  place: Place;
  label: string;
}

/** All on the overview that leads to a place, apart from findings. */
export function backLinksOf({ measurements, exploration, gaps }: Overview): BackLink[] {
  const named = <Item extends Anchor>(items: Item[] = [], labelOf: (item: Item) => string): BackLink[] =>
    items.flatMap((item) => (item.place ? { id: item.id, place: item.place, label: labelOf(item) } : []));
  return [
    ...measurements.flatMap(({ trials, cancelTable, map, stopTable }) => [
      ...named(
        trials.flatMap((group) => group.trials),
        ({ state }) => `the cancel plot (${TRIAL_STATES[state].name})`,
      ),
      ...named(cancelTable.rows, () => "the cancel table"),
      ...named(
        map?.parts.flatMap(({ points }) => points.flatMap((point) => point.trials)),
        () => "the sweep's map",
      ),
      ...named(stopTable.rows, () => "the stop table"),
    ]),
    ...named(exploration?.found, () => "its scenario file"),
    ...named(
      gaps.flatMap(({ rows }) => rows.flatMap(({ items }) => items)),
      () => "what was not checked",
    ),
  ];
}
