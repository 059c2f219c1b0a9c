// How a list that many scenarios add to differs from the accepted one.
import { closestTo } from "../../support/text.js";
import type { Facts } from "./facts.js";

/** A member that is gone, one that is new, or one in place of another. */
export interface MemberDifference {
  /** In the accepted list. */
  index: number;
  was?: Facts;
  now?: string;
  /** An accepted member that the new one may have replaced. */
  nearest?: Facts;
}

/** Each pair costs the product of its lengths. */
const MOST_PAIRS = 2500;

/** With `isWhole`, an accepted member that was not seen is gone. A new one then stands with the one that is most like it. */
export function memberDifferences(accepted: Facts[], seen: string[], isWhole: boolean): MemberDifference[] {
  const [listed, found] = [new Set(accepted), new Set<Facts>(seen)];
  const unseen = new Map(accepted.flatMap((member, index) => (found.has(member) ? [] : [[member, index] as const])));
  const fresh = seen.filter((member) => !listed.has(member)).sort();
  const mayPair = fresh.length * unseen.size <= MOST_PAIRS;
  const gained = fresh.map((now): MemberDifference => {
    const like = mayPair
      ? closestTo(
          now,
          [...unseen.keys()].filter((member) => typeof member === "string"),
        )
      : undefined;
    if (like === undefined) return { index: accepted.length, now };
    const index = unseen.get(like) as number;
    unseen.delete(like);
    return isWhole ? { index, was: like, now } : { index, nearest: like, now };
  });
  const lost = isWhole ? [...unseen].map(([was, index]) => ({ index, was })) : [];
  return [...lost, ...gained].sort((a, b) => a.index - b.index);
}
