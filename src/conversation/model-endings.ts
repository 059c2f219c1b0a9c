import { ranFreely } from "./symptoms.js";
import type { ModelCall, Turn } from "./types.js";

export interface ModelEnding {
  /** `text`, `max-tokens`, `refusal`, `cut`, `http-<status>` or `tool-loop`. */
  kind: string;
  /** The same in words, to follow "The model". */
  description: string;
  expected: string;
  got: string;
  right: boolean;
  call: ModelCall;
}

/** More tool rounds than any script has, so the script was an endless loop. */
const LOOP_ROUNDS = 5;

/** Sets how the scripted model ended a turn against what the agent made of it. */
export function modelEndingOf(turn: Turn): ModelEnding | undefined {
  const call = turn.modelCalls.at(-1);
  if (!call || !ranFreely(turn) || (turn.ending !== "error" && !turn.stopReason)) return undefined;
  const got = turn.stopReason ?? `error ${turn.error?.code}`;
  const ending = (kind: string, description: string, expected: string, right = got === expected): ModelEnding => ({
    kind,
    description,
    expected,
    got,
    right,
    call,
  });
  switch (call.serves) {
    case "text":
      return turn.modelCalls.length === 1 ? ending("text", "finished its answer", "end_turn") : undefined;
    case "tools":
      return turn.modelCalls.length < LOOP_ROUNDS
        ? undefined
        : ending("tool-loop", "called tools without end", "max_turn_requests");
    case "max-tokens":
      // An agent may ask the model to go on until its own limit on requests stops it.
      return ending(
        "max-tokens",
        "hit the token limit",
        "max_tokens",
        got === "max_tokens" || (got === "max_turn_requests" && turn.modelCalls.length > 1),
      );
    case "refusal":
      return ending("refusal", "refused", "refusal");
    default: {
      const description =
        call.serves === "cut" ? "broke off mid-stream" : `failed with ${call.serves.replace("http-", "HTTP ")}`;
      return ending(call.serves, description, "an error", got !== "end_turn");
    }
  }
}
