// In a sweep, one fault shows in several parts of the turn. This makes it one finding, with the same subject in every run.

import type { RuleContext, Violation } from "../../judge/engine/rule.js";
import { PHASES_IN_ROUND, type PhaseKind } from "../../session/phases.js";
import type { Cancel, Conversation, Turn } from "../../session/types.js";
import { groupBy } from "../../support/lists.js";

export interface CancelledTurn {
  turn: Turn;
  cancel: Cancel;
}

interface PhaseTrials<Faulty> {
  name: string;
  kind: PhaseKind | undefined;
  faults: Faulty[];
  sound: CancelledTurn[];
}

/** Gives each fault its subject. Those that fell in the part which it names come first, as they show it best. */
export function withSubjects<Faulty extends CancelledTurn>(
  { sweep }: Conversation,
  faults: Faulty[],
  sound: CancelledTurn[],
): [subject: string, fault: Faulty][] {
  if (!sweep) return faults.map((fault) => [fault.cancel.moment, fault]);
  return stretchesOf(phasesOf(faults, sound)).flatMap((stretch) => {
    // A cancel may meet the agent later than it was aimed, but never earlier.
    const named = stretch.find(isSurelyAtFault) ?? (stretch.at(-1) as PhaseTrials<Faulty>);
    return [...new Set([named, ...stretch])].flatMap((part) =>
      part.faults.map((fault): [string, Faulty] => [named.name, fault]),
    );
  });
}

/** In the order of the turn. That of the trials is partly chance, most of all among tools that run at once. */
function phasesOf<Faulty extends CancelledTurn>(faults: Faulty[], sound: CancelledTurn[]): PhaseTrials<Faulty>[] {
  const phaseOf = ({ cancel }: CancelledTurn): string => cancel.phase;
  const faultsIn = groupBy(faults, phaseOf);
  const soundIn = groupBy(sound, phaseOf);
  return [...groupBy([...faults, ...sound], phaseOf)]
    .map(([name, trials]) => {
      const place = PHASES_IN_ROUND.findIndex((phase) => phase.name === name);
      const kind = PHASES_IN_ROUND[place]?.kind;
      const part = { name, kind, faults: faultsIn.get(name) ?? [], sound: soundIn.get(name) ?? [] };
      return { part, place, round: trials.map(roundOf).reduce((a, b) => Math.min(a, b)) };
    })
    .sort((a, b) => a.round - b.round || a.place - b.place)
    .map(({ part }) => part);
}

const roundOf = ({ turn, cancel }: CancelledTurn): number =>
  Math.max(1, turn.modelCalls.filter(({ at }) => at.event < cancel.at.event).length);

/** Only a sound part in which the agent waits for the harness ends a stretch. The others overlap, and run into each other. */
function stretchesOf<Faulty>(parts: PhaseTrials<Faulty>[]): PhaseTrials<Faulty>[][] {
  const stretches: PhaseTrials<Faulty>[][] = [[]];
  for (const part of parts) {
    if (part.faults.length > 0) stretches.at(-1)?.push(part);
    else if (part.kind === "waiting") stretches.push([]);
  }
  return stretches.filter((stretch) => stretch.length > 0);
}

const isHeld = ({ cancel }: CancelledTurn): boolean => cancel.heldBy !== undefined;

function isSurelyAtFault({ kind, faults, sound }: PhaseTrials<CancelledTurn>): boolean {
  // The time after a tool may be so short that every cancel in it meets the agent in the next part.
  if (kind === "after-tool") return false;
  // The agent was right while it waited here, so the wrong answers are down to other work that went on meanwhile.
  if (sound.some(isHeld)) return false;
  return faults.length > sound.length || faults.some(isHeld);
}

/**
 * A cancel may cross the next request to the model, by chance. An agent that then sits
 * that request out has the same fault as one that does so when cancelled before the first token.
 */
export function crossedRequest({ cancel, modelCalls }: Turn): string | undefined {
  const didCross = cancel && !cancel.isNamed && modelCalls.some(({ at }) => at.event > cancel.at.event);
  return didCross ? "before-first-update" : undefined;
}

/** Stored baselines know a cancel that had no label by a name with no number. */
function formerNameOf({ moment, isNamed, point }: Cancel): string | undefined {
  if (isNamed || point) return undefined;
  if (/^after-|-reply$/.test(moment)) return "mid-stream";
  return /-(permission|tool)$/.exec(moment)?.[1];
}

export type TrialFault = [Violation, CancelledTurn];

/** Reports each fault with the number of trials at its subject's moments, among those that could have shown it. */
export function reportTrials(
  { report, pass }: Pick<RuleContext, "report" | "pass">,
  faults: TrialFault[],
  tried: CancelledTurn[],
): void {
  const triedAt = groupBy(tried, ({ cancel }) => cancel.moment);
  const faultsAt = groupBy(faults, ([, { cancel }]) => cancel.moment);
  for (const moment of triedAt.keys()) if (!faultsAt.has(moment)) pass(moment);
  for (const alike of groupBy(faults, ([{ subject }]) => subject).values()) {
    const moments = new Set(alike.map(([, { cancel }]) => cancel.moment));
    const trials = [...moments].reduce((sum, moment) => sum + (triedAt.get(moment)?.length ?? 0), 0);
    for (const [violation, trial] of alike) {
      // Only where the agent waited for us is it sure where a cancel met it. Any other may have met it a part later.
      const { moment } = trial.cancel;
      const isPlaced = isHeld(trial) && violation.subject !== crossedRequest(trial.turn);
      const isChance = !isPlaced || faultsAt.get(moment)?.length !== triedAt.get(moment)?.length;
      report({
        situation: isPlaced ? moment : violation.subject,
        formerSubject: violation.subject === moment ? formerNameOf(trial.cancel) : undefined,
        ...violation,
        isChance: violation.isChance ?? isChance,
        trials,
      });
    }
  }
}
