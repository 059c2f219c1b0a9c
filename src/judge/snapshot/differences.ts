import { diffArrays } from "diff";
import type { Facts } from "./facts.js";
import { factsAt, identityOf, isTree, type Path, sortedKeys } from "./tree.js";

/** One place at which two sets of facts differ. */
export interface Difference {
  /** In what was accepted. An item that is new has the index at which it would go. */
  path: Path;
  /** In what was seen. */
  seenPath: Path;
  was: Facts | undefined;
  now: Facts | undefined;
}

/** Aligning costs the square of this. Lists that are further apart are compared item by item. */
const MOST_EDITS = 500;

export function differencesOf(
  was: Facts | undefined,
  now: Facts | undefined,
  path: Path,
  seenPath = path,
): Difference[] {
  if (isTree(was) && isTree(now))
    return sortedKeys(was, now).flatMap((key) =>
      differencesOf(factsAt(was, [key]), factsAt(now, [key]), [...path, key], [...seenPath, key]),
    );
  if (!Array.isArray(was) || !Array.isArray(now)) return was === now ? [] : [{ path, seenPath, was, now }];
  return stretchesOf(was, now).flatMap(({ start, seenStart, removed, added }) =>
    Array.from({ length: Math.max(removed, added) }, (_, step) =>
      differencesOf(
        step < removed ? was[start + step] : undefined,
        step < added ? now[seenStart + step] : undefined,
        [...path, start + Math.min(step, removed)],
        [...seenPath, seenStart + Math.min(step, added)],
      ),
    ).flat(),
  );
}

/** Items of the accepted list, and those of the seen one that stand in their place. */
interface Stretch {
  start: number;
  seenStart: number;
  removed: number;
  added: number;
}

function stretchesOf(was: Facts[], now: Facts[]): Stretch[] {
  const edits = diffArrays(was.map(identityOf), now.map(identityOf), { maxEditLength: MOST_EDITS });
  if (!edits) return [{ start: 0, seenStart: 0, removed: was.length, added: now.length }];
  let open: Stretch = { start: 0, seenStart: 0, removed: 0, added: 0 };
  const stretches = [open];
  for (const { removed, added, count } of edits) {
    if (removed) open.removed += count;
    else if (added) open.added += count;
    else {
      const [start, seenStart] = [open.start + open.removed + count, open.seenStart + open.added + count];
      open = { start, seenStart, removed: 0, added: 0 };
      stretches.push(open);
    }
  }
  return stretches;
}
