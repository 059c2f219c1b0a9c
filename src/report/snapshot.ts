// What every format says of the snapshot.
import type { Report } from "../judge/results.js";
import { counted } from "../support/text.js";

/** How many lines of diffs one report shows, unless all were asked for. */
export const DIFF_ROOM = 40;

/** The first lines of a diff, which never end in a place with nothing under it. */
export function shortened(diff: string[] = [], room = DIFF_ROOM): string[] {
  if (diff.length <= room) return diff;
  const kept = diff.slice(0, diff[room - 2]?.startsWith(" ") ? room - 2 : room - 1);
  return [...kept, `… and ${diff.length - kept.length} more lines, which --verbose, --json and --html have`];
}

/** A file that was not written has a notice instead. */
export function snapshotSentence({ snapshot }: Report): string | undefined {
  if (!snapshot || snapshot.outcome === "kept") return undefined;
  const { file, outcome, diff } = snapshot;
  const facts = counted(snapshot.facts, "fact");
  if (outcome === "unseen") return `The run saw none of the facts in ${file}.`;
  if (outcome !== "written")
    return `Compared ${facts} with ${file}: ${outcome === "same" ? "nothing has changed" : "the agent has changed"}.`;
  return diff ? `Updated ${file}. Commit it.` : `Wrote ${facts} to ${file}. Read it, and commit it.`;
}
