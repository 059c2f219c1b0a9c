import { backgroundIn } from "../../protocol/v2/items.js";
import { dig, isObject, type JsonObject, stringAt } from "../../support/json.js";
import { clip } from "../../support/text.js";
import type { FoldState } from "../fold-state.js";
import type { Update } from "../signals.js";
import { TranscriptFold } from "../transcript.js";
import type { AgentProcess, ObservedSession, WorkState } from "../types.js";
import type { KnownSessions } from "./known-sessions.js";
import { newSession } from "./sessions.js";

export function workOf(state: FoldState, body: JsonObject): WorkState {
  const stopReason = stringAt(body, "stopReason");
  return {
    state: clip(stringAt(body, "state") ?? "", 40),
    stopReason: stopReason && clip(stopReason, 60),
    background: backgroundIn(body),
    at: state.here(),
  };
}

/** Makes a session for each child that the agent announces. */
export class ChildFold {
  constructor(
    private readonly state: FoldState,
    private readonly connection: AgentProcess,
    private readonly known: KnownSessions,
  ) {}

  update(parent: ObservedSession, { body, replay }: Update): void {
    const { state, connection } = this;
    const id = stringAt(body, "sessionId");
    const session = id === undefined ? undefined : (connection.sessions.get(id) ?? this.announce(id, parent));
    // An id that is another session's, or another parent's child, stays what it was.
    if (!session || session.child?.parent !== parent) return;
    session.closed = parent.closed;
    session.child.updatedAt = state.here();
    if (body.capabilities !== undefined) session.child.canCancel = Boolean(dig(body, "capabilities", "cancel"));
    if (!isObject(body.state)) return;
    const [work, before] = [workOf(state, body.state), session.work];
    const isMirror = connection.version === 2;
    if (!isMirror) session.work = work;
    state.signal("state", { session, work, before, isMirror, replay });
  }

  private announce(id: string, parent: ObservedSession): ObservedSession {
    const [root, at] = [parent.child?.root ?? parent, this.state.here()];
    const child = { parent, root, at, updatedAt: at, canCancel: false, turn: root.openTurns[0] };
    const session = { ...newSession(id, parent.cwd, new TranscriptFold(this.state.room, this.connection)), child };
    this.connection.sessions.set(id, session);
    this.known.children.add(id);
    this.state.track();
    return session;
  }
}
