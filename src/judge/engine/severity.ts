export type Severity = "error" | "warning" | "note";

export const SEVERITIES: readonly Severity[] = ["error", "warning", "note"];

export const isGraver = (a: Severity, b: Severity): boolean => SEVERITIES.indexOf(a) < SEVERITIES.indexOf(b);

/** How badly a fault hurts the agent's user. Severity says whether it fails the run. */
export type Rank = "unsafe" | "broken" | "misleading" | "nuisance" | "cosmetic";

/** What each rank means, from the worst down. */
export const RANK_MEANINGS: Record<Rank, string> = {
  unsafe: "Something is done against the user's will, their work is damaged, or what is private leaks",
  broken: "Something that the user asks for does not work",
  misleading: "The user, or the model, gets a wrong or incomplete picture",
  nuisance: "It costs the user time, money or attention",
  cosmetic: "The user hardly notices",
};

export const RANKS = Object.keys(RANK_MEANINGS) as readonly Rank[];

/** For a rule that names no rank. */
export const USUAL_RANKS: Record<Severity, Rank> = { error: "broken", warning: "misleading", note: "cosmetic" };
