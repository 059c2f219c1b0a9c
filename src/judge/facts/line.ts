import type { Excerpt } from "../../session/types.js";

/** One fact of a conversation: what we did, and what the agent made of it. */
export interface Line {
  label: string;
  says: string;
  /** Lines stand in the order of the first of these. */
  evidence: Excerpt[];
}

/** What kind of conversation a line is about. */
export interface Telling {
  /** It comes from a scenario of the user's. */
  isUsers: boolean;
  /** Each call has a line of its own, and is not told once for all like it. */
  isAlone: boolean;
  /** Things go so wrong that a shell or a system may word the rest of a result. */
  isHardship: boolean;
}

type Clause = string | false | undefined;

export const clauses = (all: Clause[], between = "; "): string => all.filter(Boolean).join(between);

/** No line where there is nothing to say. */
export function lineOf(label: string, said: Clause[], evidence: (Excerpt | undefined)[]): Line[] {
  const says = clauses(said);
  return says === "" ? [] : [{ label, says, evidence: evidence.filter((at) => at !== undefined) }];
}

/** How many alike follow each other may depend on chunks or on timing. */
export const withoutRepeats = (words: string[]): string[] => words.filter((word, index) => word !== words[index - 1]);

export const sortedSet = (words: Iterable<string>): string[] => [...new Set(words)].sort();
