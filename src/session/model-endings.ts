import { wasAnswered, wasLeftAlone } from "./turn-facts.js";
import type { ModelCall, Turn } from "./types.js";

export interface ModelEnding {
  /** `text`, `max-tokens`, `refusal`, `cut`, `http-<status>` or `tool-loop`. */
  kind: string;
  /** The same in words, to follow "The model". */
  description: string;
  expected: string;
  got: string;
  right: boolean;
  /** The client gave the turn up while the agent was still asking its model. */
  unjudged: boolean;
  call: ModelCall;
}

const BREAKS = new Map([
  ["cut", "broke off mid-stream"],
  ["stream-error", "sent an error inside its stream"],
  ["no-finish", "closed its stream with no finish reason"],
]);

/** More tool rounds than any script has, so the script was an endless loop. */
const LOOP_ROUNDS = 5;

function outcomeOf({ ending, gaveUpAt, givenStopReason, error, modelCalls }: Turn): string {
  if (ending === "error") return `error ${error?.code}`;
  if (ending === "result") return givenStopReason ?? "no stop reason";
  if (ending === "exit") return "nothing: it exited";
  if (!gaveUpAt || ending !== "abandoned") return "no answer";
  return modelCalls.length > 1 ? "still retrying" : "nothing yet";
}

/** Sets how the scripted model ended a turn against what the agent made of it. */
export function modelEndingOf(turn: Turn): ModelEnding | undefined {
  const calls = turn.modelCalls.filter(({ at }) => at.event < (turn.givingUpAt?.event ?? Number.POSITIVE_INFINITY));
  // A reply that the agent hung up on was never served to its end.
  const call = calls.findLast(({ endedAt, hungUp, serves }) => serves !== "text" || (endedAt && !hungUp));
  if (!call || !wasLeftAlone(turn) || (call.serves === "tools" && call !== calls.at(-1))) return undefined;
  const got = outcomeOf(turn);
  const isAfterTool =
    call.serves !== "text" && call.serves !== "tools" && calls.some(({ serves }) => serves === "tools");
  const ending = (kind: string, description: string, expected: string, right = got === expected): ModelEnding => ({
    kind,
    description: isAfterTool ? `${description} after a tool` : description,
    expected,
    got,
    right: right && wasAnswered(turn),
    unjudged: turn.ending === "abandoned",
    call,
  });
  switch (call.serves) {
    case "text":
      return ending("text", "finished its answer", "end_turn");
    case "tools":
      return turn.modelCalls.length < LOOP_ROUNDS
        ? undefined
        : ending("tool-loop", "called tools without end", "max_turn_requests");
    case "max-tokens":
      // An agent may ask the model to go on until its own limit on requests stops it.
      return ending(
        "max-tokens",
        call.calls ? "hit the token limit inside a tool call" : "hit the token limit",
        "max_tokens",
        got === "max_tokens" || (got === "max_turn_requests" && turn.modelCalls.length > 1),
      );
    case "context-overflow":
      return ending(call.serves, "found its context full", "an error", turn.ending === "error" || got === "max_tokens");
    case "refusal":
      return ending("refusal", "refused", "refusal");
    default: {
      const description = call.status
        ? `refused the key, with HTTP ${call.status}`
        : (BREAKS.get(call.serves) ?? `failed with ${call.serves.replace("http-", "HTTP ")}`);
      return ending(
        call.serves,
        description,
        "an error",
        turn.ending === "error" || (got !== "end_turn" && !turn.invalid),
      );
    }
  }
}
