import type { FollowedCall } from "../../session/followed-calls.js";
import { REDACTED } from "../../trace/events.js";

/** What a write's or an edit's file held before, and should hold after. Nothing if the trace has only part of either. */
export function textsOf({
  kind,
  before,
  after,
  oldText,
  newText,
}: FollowedCall): { was?: string; due: string } | undefined {
  const was = before?.text;
  const isPartial = [was, oldText, newText, after?.text].some(
    (text) => text?.endsWith("…") || text?.includes(REDACTED),
  );
  if (newText === undefined || isPartial) return undefined;
  if (kind === "write") return { was, due: newText };
  const pieces = oldText ? was?.split(oldText) : undefined;
  return pieces?.length === 2 ? { was, due: pieces.join(newText) } : undefined;
}
