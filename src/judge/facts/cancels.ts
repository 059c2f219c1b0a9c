// What a cancel leaves of a turn that something held.
import { startOfResult } from "../../session/outlines.js";
import type { ModelRequest } from "../../session/signals.js";
import { hasRun } from "../../session/tool-effects.js";
import type { Turn } from "../../session/types.js";
import { clauses } from "./line.js";

const CALLS_KEPT = 5;

type Words = (text: string) => string;

/** How many calls there are up to the last that began. Whether those are told of as killed or as aborted is a race. */
function begunIn({ effects }: Turn): number {
  const jobs = [...new Set(effects.map(({ name }) => name))];
  return jobs.findLastIndex((job) => effects.some((effect) => effect.name === job && hasRun(effect))) + 1;
}

/** There are `words` only for a hardship. Elsewhere the client also answers the call's request, and which of the two words it is a race. */
export function callsLeftBy(turn: Turn, words: Words | undefined): string | undefined {
  const begun = words ? begunIn(turn) : 0;
  const call = turn.toolCalls[begun];
  if (!call) return undefined;
  const text = begun === 0 && turn.transcript.textOf("tool_call");
  return clauses([`leaves its ${begun > 0 ? "next " : ""}call ${call.status}`, text && words?.(text)], " with ");
}

export function laterResults(turn: Turn, results: string[] = [], words: Words): string | undefined {
  const told = results.slice(begunIn(turn)).map(words);
  return told.length > 0 ? `the model later gets ${told.join(", ")}` : undefined;
}

export const resultsIn = ({ messages }: ModelRequest): string[] =>
  messages
    .flatMap(({ parts }) => parts.filter(({ kind }) => kind === "result"))
    .slice(-CALLS_KEPT)
    .map(startOfResult);

/** Whether a cancel ended what held the turn, however long that took. */
export function stoppedBy({ cancel, modelCalls, effects }: Turn): string[] {
  const held = modelCalls.findLast(({ heldAt }) => heldAt);
  if (cancel?.heldBy === "model" && held?.endedAt && !held.hungUp) return ["lets its model go on"];
  return effects.some(({ state }) => state === "survived") ? ["lets its command go on"] : [];
}
