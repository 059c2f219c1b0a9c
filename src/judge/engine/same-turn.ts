// What the turn in which a fault fell says about it.

import type { Turn } from "../../session/types.js";
import { groupBy } from "../../support/lists.js";
import type { Occurrence, RuleRecord } from "./rule-record.js";

const RACE = "It is a race with the cancel, so it may take several runs to show.";

/** The last turn to begin by that event. */
export function turnBy(turns: readonly Turn[], event: number): Turn | undefined {
  let [low, high] = [0, turns.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((turns[middle] as Turn).at.event <= event) low = middle + 1;
    else high = middle;
  }
  return turns[low - 1];
}

/** Its events, and the prompt of the turn that each fell in, unless another session's turn ran beside it. */
function placesOf({ causes, finding }: Occurrence, turns: readonly Turn[]): number[] {
  return [...causes, ...finding.evidence.map(({ event }) => event)].flatMap((event) => {
    const turn = turnBy(turns, event);
    const isWithin = turn && !turn.beganBeside && event <= (turn.endedAt?.event ?? event);
    return isWithin ? [event, turn.at.event] : event;
  });
}

/** Ties each fault to those rules of its `followsFrom` that found one in the same turn or exchange. */
export function tieConsequences(records: RuleRecord[], turns: readonly Turn[]): void {
  for (const { rule, occurrences } of records.filter((record) => record.rule.followsFrom)) {
    for (const leader of occurrences.length > 0 ? records : []) {
      if (!rule.followsFrom?.includes(leader.rule.id)) continue;
      const places = new Set(leader.occurrences.flatMap((occurrence) => placesOf(occurrence, turns)));
      for (const { finding } of occurrences.filter((one) => placesOf(one, turns).some((place) => places.has(place))))
        finding.followsFrom = [...new Set([...(finding.followsFrom ?? []), leader.rule.id])];
    }
  }
}

/** A cancel meets the agent at the same place in every run only if the turn was held still for it. */
function followsTimedCancel(turns: readonly Turn[], event: number): boolean {
  const { cancel, endedAt } = turnBy(turns, event) ?? {};
  if (!cancel || (cancel.heldBy && !cancel.point)) return false;
  return cancel.at.event <= event && event <= (endedAt?.event ?? event);
}

/** Warns of each fault that timing decides, or that only some trials showed, since its Rerun line may not show it. */
export function markRaces(records: RuleRecord[], turns: readonly Turn[]): void {
  for (const { occurrences } of records)
    for (const findings of groupBy(
      occurrences.map(({ finding }) => finding),
      ({ subject }) => subject,
    ).values()) {
      const count = findings.reduce((sum, finding) => sum + finding.count, 0);
      for (const finding of findings) {
        const { trials = 0, evidence } = finding;
        if (count < trials || evidence.some(({ event }) => followsTimedCancel(turns, event)))
          finding.rerunNeeds ??= RACE;
      }
    }
}
