// How much of a run goes into the page. Sizes are in characters, before compression; docs/viewer.md gives them too.
import type { TraceEvent } from "../../trace/events.js";

const WHOLE_PAGE = 48_000_000;
const ONE_CONVERSATION = 24_000_000;
export const ONE_MESSAGE = 100_000;

/** What a row takes, however short its event is. */
const LEAST_ROW = 200;
const AROUND_CITED = 10;
const LONGEST_NEIGHBOUR = 4000;

/** A request to the model is never cut, since its outline is bounded already. */
export const weightOf = ({ event }: TraceEvent, length: number): number =>
  event === "model-request" ? length : Math.min(Math.max(length, LEAST_ROW), ONE_MESSAGE);

/** What each conversation may take. Those that findings cite share the page; the others get what is left, smallest first. */
export function allowancesOf(conversations: { weight: number; isCited: boolean }[]): number[] {
  const allowances = conversations.map(() => 0);
  const inTurn = [...conversations.entries()].sort(
    ([, a], [, b]) => Number(b.isCited) - Number(a.isCited) || a.weight - b.weight,
  );
  let left = WHOLE_PAGE;
  let citedToCome = conversations.filter(({ isCited }) => isCited).length;
  for (const [index, { weight, isCited }] of inTurn) {
    const allowance = Math.min(weight, ONE_CONVERSATION, isCited ? left / citedToCome-- : left);
    allowances[index] = allowance;
    left -= allowance;
  }
  return allowances;
}

/** Says of each event in turn whether it is kept: the start, the end, and all that is linked to, with its neighbours. */
export function keeping(
  total: number,
  allowance: number,
  linked: number[],
): (event: number, weight: number) => boolean {
  const isLinked = new Set(linked);
  const isNear = new Set(
    linked.flatMap((event) => Array.from({ length: 2 * AROUND_CITED + 1 }, (_, step) => event - AROUND_CITED + step)),
  );
  let before = 0;
  return (event, weight) => {
    const isAtAnEnd = total <= allowance || before + weight <= allowance / 2 || total - before <= allowance / 2;
    before += weight;
    return isAtAnEnd || isLinked.has(event) || (isNear.has(event) && weight <= LONGEST_NEIGHBOUR);
  };
}
