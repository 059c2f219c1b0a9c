// Pairs calls with results by their ids.
import { groupBy } from "../../support/lists.js";
import { named, type PlacedMessage, type PlacedPart, partsIn } from "./history.js";
import type { Flaw, PairingSubject } from "./types.js";

type PairingFlaw = Flaw<PairingSubject>;

/** Calls, and the results that stand where the provider looks for their answers. */
export interface Round {
  calls: PlacedPart[];
  results: PlacedPart[];
}

/** A call has one finding, though its flaw may look different once more history follows it. */
export function pairingFlaw({ id, place, pointer }: PlacedPart, subject: PairingSubject, what: string): PairingFlaw {
  return { subject, key: id || place, what, pointer };
}

/** Each message's results, with the calls of the message before it. */
export function roundsOf(messages: PlacedMessage[]): Round[] {
  return [...messages, undefined].map((message, index) => ({
    calls: partsIn([messages[index - 1]], "call"),
    results: partsIn([message], "result"),
  }));
}

/** The parts whose id one before them has. */
export function repeats(parts: PlacedPart[]): PlacedPart[] {
  return [...groupBy(parts, ({ id }) => id)].flatMap(([id, same]) => (id ? same.slice(1) : []));
}

export const duplicateIds = (calls: PlacedPart[]): PairingFlaw[] =>
  repeats(calls).map((call) => pairingFlaw(call, "duplicate-id", `${named(call)} has the id of an earlier call`));

export const duplicateResults = (rounds: Round[]): PairingFlaw[] =>
  rounds
    .flatMap(({ results }) => repeats(results))
    .map((result) => pairingFlaw(result, "duplicate-result", `${named(result)} is the second for that call`));

export const unansweredCall = (call: PlacedPart): PairingFlaw =>
  pairingFlaw(call, "unanswered-call", `${named(call)} has no result`);

export const orphanResult = (result: PlacedPart): PairingFlaw =>
  pairingFlaw(result, "orphan-result", `${named(result)} has no call ahead of it to answer`);

/** A call and a result that each lack the other are one fault. A round with an id missing is for the rule on form. */
export function unpaired(rounds: Round[]): PairingFlaw[] {
  const leftOver = rounds
    .filter(({ calls, results }) => [...calls, ...results].every(({ id }) => id))
    .map(({ calls, results }) => ({ calls: without(calls, results), results: without(results, calls) }));
  const strays = leftOver.flatMap(({ results }) => results);
  const straysById = new Map(strays.map((result) => [result.id, result]));
  const lateIds = new Set(leftOver.flatMap(({ calls }) => calls.map(({ id }) => id)));
  return leftOver.flatMap(({ calls, results }) => {
    const orphans = results.filter(({ id }) => !lateIds.has(id));
    const ofCalls = calls.map((call) => {
      const late = straysById.get(call.id);
      if (late)
        return pairingFlaw(call, "misplaced-result", `${named(call)} has its result out of place, in ${late.place}`);
      const other = orphans.pop();
      return other
        ? pairingFlaw(call, "mismatched-id", `${named(call)} is answered by ${named(other)}`)
        : unansweredCall(call);
    });
    return [...ofCalls, ...orphans.map(orphanResult)];
  });
}

function without(parts: PlacedPart[], others: PlacedPart[]): PlacedPart[] {
  const ids = new Set(others.map(({ id }) => id));
  return parts.filter(({ id }) => !ids.has(id));
}
