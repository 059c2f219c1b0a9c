import { commandsIn, currentModeIn, isOutput, isSpeech } from "../../protocol/accessors.js";
import { isObject, type JsonObject, objectOr } from "../../support/json.js";
import type { FoldState } from "../fold-state.js";
import type { Update } from "../signals.js";
import type { TurnFold } from "../turns.js";
import { noteGarbled } from "../turns.js";
import type { AgentProcess, ObservedSession, Turn } from "../types.js";
import type { ChildFold } from "./children.js";
import type { KnownSessions } from "./known-sessions.js";
import type { VersionFold } from "./version-fold.js";

const EARLY_KEPT = 1000;

/** Applies `session/update` notifications to their sessions, as far as the versions agree on them. */
export class UpdateFold {
  constructor(
    private readonly state: FoldState,
    private readonly connection: AgentProcess,
    private readonly turns: TurnFold,
    private readonly children: ChildFold,
    private readonly known: KnownSessions,
  ) {}

  push(params: unknown, invalid: boolean, version: VersionFold): void {
    const { sessionId, update: body } = objectOr(params);
    const session = typeof sessionId === "string" ? this.connection.sessions.get(sessionId) : undefined;
    if (!session && this.connection.earlierSessions.includes(sessionId as string)) return;
    if (invalid || !session) this.turns.garble(session);
    if (invalid && session?.restore) noteGarbled(session.restore, this.state);
    if (typeof sessionId !== "string" || !isObject(body) || typeof body.sessionUpdate !== "string") return;
    const kind = body.sessionUpdate;
    const turn = session?.openTurns[0];
    const lastRestore = (session?.child?.root ?? session)?.restore;
    const restore = lastRestore?.request.ending === undefined ? lastRestore : undefined;
    const isInRestore = session?.child ? restore : lastRestore;
    const replay = session !== undefined && isInRestore !== undefined && version.isReplay(isInRestore, session, turn);
    const update: Update = { sessionId, session, kind, body, turn, replay, restore, isBackground: false };
    if (!session) {
      const commands = commandsIn(body);
      if (commands && this.known.earlyCommands.size < EARLY_KEPT) this.known.earlyCommands.set(sessionId, commands);
      this.state.signal("update", update);
      return;
    }
    const shown = replay ? session.restore?.[restore ? "replay" : "lateReplay"] : session.transcript;
    this.state.owner.item = shown?.update(kind, body);
    if (kind !== "agent_message_chunk") this.applyToSession(session, update, invalid);
    version.update(update as Update & { session: ObservedSession }, invalid, () => this.state.signal("update", update));
  }

  private applyToSession(session: ObservedSession, update: Update, invalid: boolean): void {
    const { kind, body } = update;
    if (kind === "config_option_update" && !invalid) session.settings.configOptions = body.configOptions;
    if (kind === "config_option_update" || kind === "current_mode_update")
      session.mode = currentModeIn(body) ?? session.mode;
    if (kind === "available_commands_update") session.commands = commandsIn(body) ?? [];
    if (kind === "subagent_update") this.children.update(session, update);
  }
}

/** Adds an update to what a turn has shown. */
export function extendTurn(state: FoldState, turn: Turn, kind: string, body: JsonObject): void {
  turn.transcript.update(kind, body);
  if (isOutput(kind) && turn.outputs++ === 0) turn.firstOutputAt = state.here();
  const call = turn.modelCalls.at(-1);
  if (call && isSpeech(kind)) call.shownAt ??= state.here();
}
