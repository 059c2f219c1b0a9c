import { parseMoment } from "../moments.js";
import type { PlayedTurn } from "./play-turn.js";
import { cancelOf, invitesRetry, repliesOf } from "./step-facts.js";
import type { PromptStep } from "./types.js";

export const MOST_CONTROLS = 3;

/**
 * An answer other than "cancelled", where nothing held the turn open, is no race only if the agent would have gone on.
 * The same turn without its cancel shows that. A scripted one is played again only if it calls nothing but our own jobs.
 */
export function controlsFor(step: PromptStep, { wasCancelled, result }: PlayedTurn, isScripted: boolean): PromptStep[] {
  const [cancel, replies] = [cancelOf(step), repliesOf(step)];
  const { prompt, session, permission } = step;
  if (!cancel || !wasCancelled || result.stopReason === "cancelled") return [];
  if (["held", "permission"].includes(parseMoment(cancel.at).name)) return [];
  // The agent's own model costs money, so it is timed only for trials, and takes its time by chance, so several times.
  if (!isScripted) return step.repeat ? Array(MOST_CONTROLS).fill({ prompt, session, permission }) : [];
  if (replies.some(({ shell, write, edit, call, delegate }) => shell ?? write ?? edit ?? call ?? delegate)) return [];
  if (!replies.some((reply) => reply.job ?? (invitesRetry(reply) && !result.error))) return [];
  const model = replies.map(({ hold, job = [], ...reply }) => ({
    ...reply,
    job: [job].flat().map(() => "quick" as const),
  }));
  return [{ prompt, session, permission, model }];
}
