// Where in a snapshot each part of a tool call is told.
import type { CallLine } from "./calls.js";
import { clauses, type Line, type Telling } from "./line.js";

export interface PlayedCall extends CallLine {
  /** What was unusual about its turn, such as a mode. */
  occasion: string | undefined;
}

/** A line each, for their conversation. A built-in call's manner stands under its tool, or in a hardship's first line that has it. */
export function inFull(calls: PlayedCall[], { isUsers, isHardship }: Telling): Line[] {
  const told = new Set<string>();
  return calls.map(({ label, occasion, manner, says, evidence }) => {
    const own = manner.filter((words) => isUsers || (isHardship && !told.has(words)));
    for (const words of own) told.add(words);
    return { label, says: clauses([occasion, ...own, says]), evidence };
  });
}

/** The built-in scenarios make the same few calls again and again, so each fact is told once, under its tool. */
export function byTool(calls: PlayedCall[], withOutcomes: boolean): Line[] {
  const usual = new Set(calls.flatMap(({ tool, occasion, says }) => (occasion ? [] : `${tool} ${says}`)));
  return calls.flatMap(({ tool, occasion, manner, looksAround, says, evidence }) => {
    const outcome = clauses([!usual.has(`${tool} ${says}`) && occasion, says]);
    return [...manner, ...(withOutcomes && !looksAround ? [outcome] : [])].map((fact) => ({
      label: tool,
      says: fact,
      evidence,
    }));
  });
}
