// Plays the scenarios of one client in one version.

import { type AgentFacts, isSettled, MISSED_MODEL, wentPastModel } from "../drive/context.js";
import type { Scenario } from "../drive/scenario.js";
import { rankReached, stageRank } from "../judge/diagnosis/inconclusive.js";
import { progressOf } from "../judge/diagnosis/progress.js";
import type { TraceResult } from "../judge/engine/trace-result.js";
import type { Conversation } from "../session/types.js";
import type { Overrides, PlaceInRun, Run } from "./run.js";

/** The first scenario to start the agent runs alone, and shows what the rest can do. */
export async function playPart(
  run: Run,
  scenarios: Scenario[],
  placeOf: (scenario: Scenario) => PlaceInRun,
): Promise<TraceResult[]> {
  const results: TraceResult[] = [];
  const waiting = [...scenarios];
  const byLead = (a: Scenario, b: Scenario): number => (b.lead ?? 0) - (a.lead ?? 0);
  let first: TraceResult | undefined;
  let rest: Promise<TraceResult[]> | undefined;
  const play = async (scenario: Scenario, overrides?: Overrides): Promise<TraceResult> => {
    const result = await run.play(unlessHopeless(scenario, first, run.agentFacts), placeOf(scenario), overrides);
    run.bailOn(result);
    return result;
  };
  const playRest = (): Promise<TraceResult[]> => {
    const left = waiting.splice(0);
    const started = new Map(left.toSorted(byLead).map((scenario) => [scenario, play(scenario)]));
    rest ??= Promise.all(left.map((scenario) => started.get(scenario) as Promise<TraceResult>));
    return rest;
  };
  // Until a turn has reached the scripted model, prompts that are sent side by side might all be paid for.
  const mayPay = (): boolean => run.settings.scriptedModel && !isSettled(run.agentFacts);
  // Nothing says which scenario a daemon asks for.
  const hasOnePort = run.settings.modelPort !== undefined;
  // A turn that has worked shows all that the rest wait for, so they need not wait for the agent's exit too.
  const onPlayed = (conversation: Conversation): void => {
    // One that is left by itself must not start beside another, which would excuse a failure to start.
    if (waiting.length < 2 || hasOnePort || mayPay() || run.mayBail || progressOf(conversation).reached !== "turn")
      return;
    // It is awaited below, unless this scenario throws first.
    playRest().catch(() => {});
  };
  while (waiting.length > 0 && (!first || mayPay() || hasOnePort)) {
    const result = await play(waiting.shift() as Scenario, { onPlayed });
    results.push(result);
    if (result.speaksOnly !== undefined && !rest) return results;
    if (result.contact.spawned && result.scenario.status !== "not-applicable") first ??= result;
    if (waiting.every(({ needs = "turn" }) => needs !== "turn") && first && !hasOnePort) break;
  }
  return [...results, ...(await playRest())];
}

/** Skips a scenario that needs more than the first one could get from the agent. */
function unlessHopeless(scenario: Scenario, first: TraceResult | undefined, agentFacts: AgentFacts): Scenario {
  const { needsModel, adaptsToModel, needsAsking, needsTools, needsAllow, ...unprepared } = scenario;
  const skipped = (reason: string): Scenario => ({ ...unprepared, run: async (driver) => driver.skip(reason) });
  const needed = Math.min(stageRank(scenario.needs ?? "turn"), stageRank(first?.header?.needs));
  if (first && rankReached([first]) < needed)
    return skipped(`the agent did not get far enough in ${first.scenario.id}`);
  return wentPastModel(agentFacts) ? skipped(MISSED_MODEL) : scenario;
}
