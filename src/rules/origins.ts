// Bugs that show under several rules. Each gives the name and the fix with which its findings make one block.
import type { Violation } from "../judge/engine/rule.js";
import type { ModelEnding } from "../session/model-endings.js";
import type { Turn } from "../session/types.js";

type Ties = Pick<Violation, "origin" | "mayFollow" | "fix">;

export const REPLACED_SESSION = {
  origin: "a load replaces the live session",
  fix: "When a live session is loaded or resumed, keep the one that you have, so that its running turn can still be cancelled, and its answer is stored.",
} satisfies Ties;

export const MODES_UNSHOWN = "modes are offered as no config option";

export const NO_REPLAY_MARKER = "a replay has no marker";

export const WRONG_FOLDER = "tools work outside the session's folder";

/** For a file that was not written. A tool in the wrong folder puts a relative path there, and may refuse an absolute one. */
export const tiesOfUnwritten = (isRelative: boolean, toldModel = ""): Ties => ({
  mayFollow: isRelative || /\b(path|directory|folder)\b/i.test(toldModel) ? [WRONG_FOLDER] : undefined,
});

export const REQUEST_LEFT_OPEN = "the model's request is not aborted";

const UNHEEDED_CANCEL = "a cancel is not heeded";

/**
 * For a stopped turn that did not end as cancelled. `wasHeeded`: it ended at once, so only its answer is wrong.
 * An agent that gets the plainest cancel wrong shows nothing more by getting a harder one wrong too.
 */
export function tiesOfWrongStop({ cancel, error, givenStopReason }: Turn, wasHeeded: boolean): Ties {
  const origin = wasHeeded
    ? `a stopped turn ends with ${error ? `error ${error.code}` : givenStopReason}`
    : UNHEEDED_CANCEL;
  const isPlain = cancel?.heldBy === "model" && cancel.moment === "mid-stream" && !cancel.point;
  return { origin: isPlain ? origin : undefined, mayFollow: [...new Set([origin, UNHEEDED_CANCEL])] };
}

/** For a turn whose ending does not say how its model's reply ended. */
export function tiesOfWrongEnding({ kind, got }: ModelEnding, { connection }: Turn): Ties {
  const swallowed = `a failure of the model gives ${got}`;
  if (kind.startsWith("http-")) return { origin: swallowed };
  if (kind === "tool-loop") return {};
  const hasReason = kind === "max-tokens" || kind === "refusal";
  const failure = connection.version === 1 ? "a JSON-RPC error" : '"error" with an `error` object';
  return {
    origin: "the finish reason is not passed on",
    mayFollow: hasReason ? undefined : [swallowed],
    fix: `Read the model's finish reason, and end the turn to match: "max_tokens" for length, max_tokens, max_output_tokens or MAX_TOKENS; "refusal" for refusal, content_filter or SAFETY; ${failure} if its stream holds an error or ends with no reason.`,
  };
}
