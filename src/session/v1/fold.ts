import { type JsonObject, stringAt } from "../../support/json.js";
import { clip } from "../../support/text.js";
import type { FoldState } from "../fold-state.js";
import type { ToolEvent, Update } from "../signals.js";
import type { ClientRequest, ObservedSession, Restore, Turn } from "../types.js";
import { newToolCall, reportToolCall } from "../wire/tool-calls.js";
import { extendTurn } from "../wire/updates.js";
import type { Conclude, ReplyBody, VersionFold } from "../wire/version-fold.js";

/** In v1 a turn ends with the reply to its prompt, chunks only add, and a tool call is announced. */
export class FoldV1 implements VersionFold {
  constructor(
    private readonly state: FoldState,
    private readonly conclude: Conclude,
  ) {}

  requested(): void {}

  cancelled(): void {}

  mistakeIn(): undefined {}

  replied(request: ClientRequest, outcome: ReplyBody): void {
    this.conclude(request, { ...outcome, stopReason: stringAt(outcome.result, "stopReason") });
  }

  isReplay({ request }: Restore, _: ObservedSession, turn: Turn | undefined): boolean {
    return request.ending === undefined || !turn;
  }

  update(
    { session, turn, kind, body, replay }: Update & { session: ObservedSession },
    _: boolean,
    signal: () => void,
  ): void {
    if (turn) extendTurn(this.state, turn, kind, body);
    if (kind === "tool_call" || kind === "tool_call_update") this.toolCall(session, body, kind, replay);
    signal();
  }

  askedAbout(session: ObservedSession, toolCall: JsonObject): void {
    this.toolCall(session, toolCall, "permission", false);
  }

  private toolCall(session: ObservedSession, body: JsonObject, via: ToolEvent["via"], replay: boolean): void {
    if (typeof body.toolCallId !== "string") return;
    const id = clip(body.toolCallId);
    const turn = replay ? undefined : session.openTurns[0];
    let call = session.toolCalls.get(id);
    const known = call?.announced === true;
    if (!call || (via === "tool_call" && known && !replay && (!turn || call.at.event < turn.at.event)))
      call = newToolCall(this.state, session, id, turn);
    call.announced ||= via === "tool_call" || replay;
    reportToolCall(this.state, { call, body, via, known, turn }, { replay, setsStatus: via !== "permission" });
  }
}
