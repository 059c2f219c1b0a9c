import { parseMoment } from "../moments.js";
import type { PlayedTurn } from "./play-turn.js";
import { cancelOf, invitesRetry, repliesOf } from "./step-facts.js";
import type { PromptStep } from "./types.js";

/**
 * An answer other than "cancelled", where nothing held the turn open, is no race only if the agent would have gone on.
 * This gives the same turn without its cancel, which shows that, if it calls nothing but the harness's own jobs.
 */
export function controlFor(step: PromptStep, { phase, result }: PlayedTurn): PromptStep | undefined {
  const [cancel, replies] = [cancelOf(step), repliesOf(step)];
  if (!cancel || !phase || result.stopReason === "cancelled") return undefined;
  if (["held", "permission"].includes(parseMoment(cancel.at).name)) return undefined;
  if (replies.some(({ shell, write, edit, call, delegate }) => shell ?? write ?? edit ?? call ?? delegate))
    return undefined;
  if (!replies.some((reply) => reply.job ?? (invitesRetry(reply) && !result.error))) return undefined;
  const { prompt, session, permission } = step;
  const model = replies.map(({ hold, job = [], ...reply }) => ({
    ...reply,
    job: [job].flat().map(() => "quick" as const),
  }));
  return { prompt, session, permission, model };
}
