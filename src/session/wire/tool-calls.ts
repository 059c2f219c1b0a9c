import { isFinal } from "../../protocol/accessors.js";
import { dig } from "../../support/json.js";
import { clip } from "../../support/text.js";
import type { FoldState } from "../fold-state.js";
import type { ToolEvent } from "../signals.js";
import type { ObservedSession, ToolCall, Turn } from "../types.js";
import { addShownWork } from "./shown-work.js";

export function newToolCall(state: FoldState, session: ObservedSession, id: string, turn: Turn | undefined): ToolCall {
  const call = { id, at: state.here(), announced: false, status: "pending" };
  session.toolCalls.set(id, call);
  turn?.toolCalls.push(call);
  state.track();
  return call;
}

/** Applies one message about a tool call, and shows it to the rules unless it is history. */
export function reportToolCall(
  state: FoldState,
  event: Omit<ToolEvent, "statusBefore">,
  { replay, setsStatus }: { replay: boolean; setsStatus: boolean },
): void {
  const { call, body, turn } = event;
  const statusBefore = call.status;
  if (typeof body.kind === "string") call.kind = clip(body.kind, 40);
  if (typeof body.title === "string") call.title = clip(body.title, 1000);
  if (typeof body.status === "string" && setsStatus) call.status = clip(body.status, 40);
  if (body.capabilities !== undefined) call.canCancel = Boolean(dig(body, "capabilities", "cancel"));
  if (isFinal(call.status) && !isFinal(statusBefore)) call.endedAt = state.here();
  if (turn?.script) addShownWork(call, body, () => state.here());
  if (!replay) state.signal("toolCall", { ...event, statusBefore });
}
