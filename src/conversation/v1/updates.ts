import { commandsIn, currentModeIn, isOutput } from "../../protocol/v1/accessors.js";
import { isObject, type JsonObject, stringAt } from "../../support/json.js";
import { clip } from "../../support/text.js";
import type { FoldState } from "../fold-state.js";
import type { ToolEvent } from "../signals.js";
import type { TurnFold } from "../turns.js";
import { noteGarbled } from "../turns.js";
import type { Connection, Restore, Session, Turn } from "../types.js";
import { addShownWork } from "./shown-work.js";

export const TEXT_KEPT = 4096;
const CHUNKS_KEPT = 200;

/** Applies `session/update` notifications to their sessions, turns and tool calls. */
export class UpdateFold {
  constructor(
    private readonly state: FoldState,
    private readonly connection: Connection,
    private readonly turns: TurnFold,
  ) {}

  push(params: unknown, invalid: boolean): void {
    const { sessionId, update: body } = isObject(params) ? params : ({} as JsonObject);
    const session = typeof sessionId === "string" ? this.connection.sessions.get(sessionId) : undefined;
    if (!session && this.connection.earlierSessions.includes(sessionId as string)) return;
    if (invalid || !session) this.turns.garble(session);
    if (invalid && session?.restore) noteGarbled(session.restore, this.state);
    if (typeof sessionId !== "string" || !isObject(body) || typeof body.sessionUpdate !== "string") return;
    const kind = body.sessionUpdate;
    const turn = session?.openTurns[0];
    const restore = session?.restore;
    const replay = restore !== undefined && (restore.request.ending === undefined || !turn);
    if (restore && replay) this.replayed(restore, kind, body);
    if (turn) this.extend(turn, kind, body);
    if (session && (kind === "tool_call" || kind === "tool_call_update")) this.toolCall(session, body, kind, replay);
    if (session && kind === "config_option_update" && !invalid) session.settings.configOptions = body.configOptions;
    if (session && (kind === "config_option_update" || kind === "current_mode_update"))
      session.mode = currentModeIn(body) ?? session.mode;
    if (session && kind === "available_commands_update") session.commands = commandsIn(body);
    this.state.signal("update", { sessionId, session, kind, body, turn, replay });
  }

  toolCall(session: Session, body: JsonObject, via: ToolEvent["via"], replay: boolean): void {
    if (typeof body.toolCallId !== "string") return;
    const id = clip(body.toolCallId);
    const turn = replay ? undefined : session.openTurns[0];
    let call = session.toolCalls.get(id);
    const known = call?.announced === true;
    if (!call || (via === "tool_call" && known && !replay && (!turn || call.at.event < turn.at.event))) {
      call = { id, at: this.state.here(), announced: false, status: "pending" };
      session.toolCalls.set(id, call);
      turn?.toolCalls.push(call);
      this.state.track();
    }
    call.announced ||= via === "tool_call" || replay;
    if (typeof body.kind === "string") call.kind = clip(body.kind, 40);
    if (typeof body.status === "string" && via !== "permission") call.status = clip(body.status, 40);
    if (turn?.script && (body.status === "completed" || body.status === "failed")) call.endedAt = this.state.here();
    if (turn?.script) addShownWork(call, body, () => this.state.here());
    if (!replay) this.state.signal("toolCall", { call, body, via, known, turn });
  }

  private extend(turn: Turn, kind: string, body: JsonObject): void {
    if (kind === "plan" || kind === "plan_update") turn.plans++;
    else if (!isOutput(kind)) return;
    if (turn.outputs++ === 0) {
      turn.firstOutputAt = this.state.here();
      this.state.conversation.turnsWithOutput++;
    }
    if (kind === "agent_thought_chunk" && turn.thoughts.length < TEXT_KEPT)
      turn.thoughts += clip(stringAt(body, "content", "text") ?? "", TEXT_KEPT);
    if (kind !== "agent_message_chunk" || turn.textCut) return;
    const text = stringAt(body, "content", "text");
    if (!text) return;
    turn.textCut = turn.text.length + text.length > TEXT_KEPT;
    turn.text += turn.textCut ? clip(text, TEXT_KEPT - turn.text.length) : text;
    if (turn.chunkEnds.length < CHUNKS_KEPT) turn.chunkEnds.push(turn.text.length);
  }

  private replayed(restore: Restore, kind: string, body: JsonObject): void {
    if (kind !== "user_message_chunk" && kind !== "agent_message_chunk") return;
    const part = restore.request.ending === undefined ? restore.before : restore.after;
    const speaker = kind === "user_message_chunk" ? "user" : "agent";
    part.firstAt ??= this.state.here();
    if (part[speaker].length < TEXT_KEPT) part[speaker] += clip(stringAt(body, "content", "text") ?? " ", TEXT_KEPT);
  }
}
