import type { CancelMap, Report } from "../judge/results.js";
import { UNTRIED } from "../session/describe.js";
import { groupBy } from "../support/lists.js";
import { answerOf, type Table } from "./summary.js";

/** Stands first in a row that is to stand out. */
export const WRONG = "WRONG";

const POINTS_PER_ROW = 5;
const LEGEND = 'A point such as "tool:2 +60ms" is 60 ms after the second tool call.';
const FORCED = "A point with no latency was answered only after acp-check had ended the work.";

type Point = CancelMap["points"][number];

function flagOf({ outcome, overBudget }: Point): string {
  if (outcome === "wrong" || outcome === "unanswered") return WRONG;
  return overBudget ? "slow" : "";
}

/** The trace gives no reason if the sweep ended early, or is from an earlier release. */
export const whyUntried = ({ untried }: Point): string => (untried ? UNTRIED[untried] : "no cancel was sent");

const answerAt = (point: Point): string => (point.outcome ? answerOf(point) : `no trial: ${whyUntried(point)}`);

const timed = ({ point, latencyMs }: Point): string =>
  typeof latencyMs === "number" ? `${point} (${Math.round(latencyMs)})` : point;

/** Points that are in one part of the turn, and got one answer, share rows. Those with no trial come last. */
export function cancelMapTable({ cancelMap }: Report): Table {
  const points = cancelMap?.points.toSorted((a, b) => Number(!a.outcome) - Number(!b.outcome)) ?? [];
  const groups = [...groupBy(points, ({ moment }) => moment).values()].flatMap((part) => [
    ...groupBy(part, (point) => `${flagOf(point)} ${answerAt(point)}`).values(),
  ]);
  const rows = groups.flatMap((group) => {
    const first = group[0] as Point;
    return Array.from({ length: Math.ceil(group.length / POINTS_PER_ROW) }, (_, row) => [
      flagOf(first),
      first.moment ?? "",
      answerAt({ ...first, remark: undefined }),
      group
        .slice(row * POINTS_PER_ROW, (row + 1) * POINTS_PER_ROW)
        .map(timed)
        .join(", "),
    ]);
  });
  return {
    title: "Cancel map: one turn, cancelled at each point",
    head: ["", "part of the turn", "answer", "points (latency in ms)"],
    rows,
    footnote: [LEGEND, points.some(({ remark }) => remark) && FORCED, cancelMap?.remark].filter(Boolean).join(" "),
  };
}
