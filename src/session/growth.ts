// Whether what the agent holds grows in step with its turns or its closed sessions.

import type { Footprint } from "./types.js";

/** What a series of looks follows, and how many of them make one. */
export const LOOKS_IN_SERIES = { turn: 9, close: 5 } as const;
export type Repeated = keyof typeof LOOKS_IN_SERIES;

/**
 * The least rise from one look to the next that counts. A runtime that collects garbage grows by itself for a while.
 * A process brings descriptors and memory with it, so it comes first.
 */
const LEAST_RISE = { processes: 1, descriptors: 1, memoryBytes: 30_000_000 } as const;
export type Resource = keyof typeof LEAST_RISE;

/** One of eight steps may fail to rise, as when an idle connection times out. */
const SHARE_THAT_RISES = 0.85;

/** Follows the looks at one process, and gives each series once it is whole. */
export class Series {
  private looks: Footprint[] = [];

  add(look: Footprint): Footprint[] | undefined {
    const { after, sessions } = look;
    if (after !== "turn" && after !== "close") return undefined;
    const last = this.looks.at(-1);
    // An open session may hold what it likes.
    if (last?.after !== after || (after === "turn" && last.sessions !== sessions)) this.looks = [];
    return this.looks.push(look) === LOOKS_IN_SERIES[after] ? this.looks.splice(0) : undefined;
  }
}

/** What rose steadily over a series, and is still that high in the `latest` look. */
export function steadyGrowthIn(series: Footprint[], latest: Pick<Footprint, Resource>): Resource | undefined {
  const steps = Math.ceil((series.length - 1) * SHARE_THAT_RISES);
  return (Object.keys(LEAST_RISE) as Resource[]).find((resource) => {
    const values = series.map((look) => look[resource] ?? Number.NaN);
    const rises = values.filter((value, index) => value - (values[index - 1] ?? value) >= LEAST_RISE[resource]);
    return rises.length >= steps && (latest[resource] ?? 0) - (values[0] ?? 0) >= steps * LEAST_RISE[resource];
  });
}
