import type { Boundary, CancelPoint } from "../src/scripting.js";

/** With cancels no further apart than this, none of a turn's windows of 100 ms goes without one. */
export const USUAL_SPACING_MS = 70;
/** A shorter gap has no inside that a timer could hit. */
const SHORTEST_GAP_MS = 25;
const MOST_IN_GAPS = 60;
/** Of one kind, such as `text`. An agent that sends a letter at a time has more, and the gaps cover those. */
const MOST_OF_A_KIND = 8;

export const nameOf = (moment: string): string => moment.split(":")[0] ?? moment;

/** Each boundary of a turn, and points inside each gap, in order. The gap after the prompt gets at most `mostInFirst`. */
export function pointsIn(seen: Boundary[], mostInFirst = MOST_IN_GAPS): { points: CancelPoint[]; spacingMs: number } {
  const boundaries = seen.filter(({ moment }) => Number(moment.split(":")[1] ?? 1) <= MOST_OF_A_KIND);
  // Other updates come when they like, so no gap is measured from or to one.
  const firm = boundaries.filter(({ moment }) => nameOf(moment) !== "update");
  const heldAtMs = firm.find(({ moment }) => moment === "held")?.atMs ?? Number.POSITIVE_INFINITY;
  const spacingMs = Math.max(USUAL_SPACING_MS, Math.ceil((firm.at(-1)?.atMs ?? 0) / MOST_IN_GAPS));
  let widestMs = spacingMs;
  const points = boundaries.flatMap((boundary): CancelPoint[] => {
    const { moment: at, atMs } = boundary;
    const own: CancelPoint = { at, latest: atMs < heldAtMs && at !== "prompt" ? "held" : undefined };
    const next = firm.includes(boundary) ? firm[firm.indexOf(boundary) + 1] : undefined;
    const gapMs = (next?.atMs ?? atMs) - atMs;
    if (!next || gapMs < SHORTEST_GAP_MS) return [own];
    const wanted = Math.max(2, Math.ceil(gapMs / spacingMs));
    const parts = at === "prompt" ? Math.min(wanted, mostInFirst + 1) : wanted;
    widestMs = Math.max(widestMs, parts < wanted ? Math.ceil(gapMs / parts) : 0);
    const inside = Array.from({ length: parts - 1 }, (_, index) => Math.round((gapMs * (index + 1)) / parts));
    return [own, ...inside.map((ms) => ({ at, after: `${ms}ms`, latest: next.moment }))];
  });
  return { points, spacingMs: widestMs };
}

/** With a real model, each trial costs money and no two turns are alike, so only the first of each kind is tried. */
export function firstOfEachKind(seen: Boundary[]): CancelPoint[] {
  return seen.flatMap(({ moment: at }) => (at.includes(":") || at === "update" ? [] : { at }));
}
