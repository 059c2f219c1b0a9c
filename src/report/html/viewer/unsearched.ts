import { sumOf } from "../../../support/lists.js";
import type { EventRows } from "./data.js";
import { countOf } from "./text.js";

/** What of these conversations the file does not hold, though it has their rows. */
export function cutsIn(transcripts: EventRows[]): string {
  const events = transcripts.flatMap(({ rows }) => rows.flatMap(({ events }) => events));
  const cut = events.flatMap(({ cuts }) => (cuts?.length ? sumOf(cuts.map(([, count]) => count)) : []));
  return [
    cut.length > 0 &&
      ` ${countOf(sumOf(cut), "character")} were cut from ${countOf(cut.length, "long message")}, and not searched.`,
    events.some(({ sent }) => sent) && " Of a request to the model, only the outline is searched.",
  ]
    .filter(Boolean)
    .join("");
}
