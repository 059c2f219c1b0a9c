// Where in a snapshot each part of a tool call is told.
import type { CallLine } from "./calls.js";
import { clauses, type Line } from "./line.js";

export interface PlayedCall extends CallLine {
  /** What was unusual about its turn, such as a mode. */
  occasion: string | undefined;
}

/** A line of its conversation. Only a user's own tool has its manner there. */
export const inFull = ({ label, occasion, manner, says, evidence }: PlayedCall, withManner: boolean): Line => ({
  label,
  says: clauses([occasion, ...(withManner ? manner : []), says]),
  evidence,
});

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
