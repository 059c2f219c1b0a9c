import type { ModelRequestEvent } from "../../../trace/events.js";

const FINISHES = new Map([
  ["text", "a normal stop"],
  ["tools", "tool calls"],
  ["max-tokens", "the token limit"],
  ["refusal", "a refusal"],
]);

const BREAKS = new Map([
  ["cut", "the connection was cut"],
  ["stream-error", "the stream ended in an error"],
  ["context-overflow", "the request was too long"],
  ["no-finish", "the stream just ended"],
]);

/** How the scripted model ends a reply. Traces of release 0.1 lack the provider's own word. */
export function finishOf({ serves, finish, status }: ModelRequestEvent): string {
  if (status) return `no finish reason: it refused the key, with HTTP ${status}`;
  const meaning = FINISHES.get(serves);
  if (!meaning) return `no finish reason: ${BREAKS.get(serves) ?? serves.replace(/^http-/, "it failed with HTTP ")}`;
  return finish === undefined ? `finish reason: ${meaning}` : `finish reason "${finish}" (${meaning})`;
}
