import { isActive, isFinal } from "../protocol/accessors.js";
import { backgroundIn } from "../protocol/v2/items.js";
import { asString, dig, isObject, type JsonObject, stringAt } from "../support/json.js";
import { LIMITS } from "../support/limits.js";

/** A request that cancels one terminal or tool call. */
export interface ItemCancel {
  method: "terminal/cancel" | "tool_call/cancel";
  params: JsonObject;
}

/** What a session, be it the client's or a child, was last said to be doing. */
export class Activity {
  parent: Activity | undefined;
  readonly children: Activity[] = [];
  state: string | undefined;
  /** Of a child: it takes `session/cancel`. */
  canCancel = false;
  background: string[] = [];
  /** The requests that its live items say they take. */
  readonly cancellable = new Map<string, ItemCancel>();

  constructor(readonly id: string) {}

  get isAtWork(): boolean {
    return isActive(this.state);
  }

  get rootId(): string {
    return this.parent?.rootId ?? this.id;
  }

  enter(state: JsonObject): void {
    this.state = stringAt(state, "state");
    this.background = backgroundIn(state) ?? this.background;
  }

  noteItem({ sessionUpdate, terminalId, toolCallId, capabilities, exitStatus, status }: JsonObject): void {
    const cancel: ItemCancel =
      sessionUpdate === "terminal_update"
        ? { method: "terminal/cancel", params: { sessionId: this.id, terminalId } }
        : { method: "tool_call/cancel", params: { sessionId: this.id, toolCallId } };
    const key = `${cancel.method} ${asString(terminalId ?? toolCallId)}`;
    const isLive = !exitStatus && !isFinal(status);
    if (isLive && dig(capabilities, "cancel") && this.cancellable.size < LIMITS.trackedItems)
      this.cancellable.set(key, cancel);
    else if (!isLive || capabilities !== undefined) this.cancellable.delete(key);
  }
}

/** The activities of one process. */
export class Activities {
  /** How many of its own requests the agent has taken back. */
  withdrawals = 0;
  private readonly byId = new Map<string, Activity>();

  get childIds(): string[] {
    return [...this.byId.values()].flatMap(({ id, parent }) => (parent ? id : []));
  }

  of(id: string): Activity {
    const activity = this.byId.get(id) ?? new Activity(id);
    if (this.byId.size < LIMITS.trackedItems) this.byId.set(id, activity);
    return activity;
  }

  update({ sessionId, update }: JsonObject): void {
    if (typeof sessionId !== "string" || !isObject(update)) return;
    const kind = update.sessionUpdate;
    if (kind === "state_update") this.of(sessionId).enter(update);
    else if (kind === "terminal_update" || kind === "tool_call_update") this.of(sessionId).noteItem(update);
    else if (kind === "subagent_update" && typeof update.sessionId === "string")
      this.noteChild(this.of(sessionId), this.of(update.sessionId), update);
  }

  private noteChild(parent: Activity, child: Activity, { capabilities, state }: JsonObject): void {
    if (!child.parent && parent.rootId !== child.id) {
      child.parent = parent;
      parent.children.push(child);
    }
    if (child.parent !== parent) return;
    if (capabilities !== undefined) child.canCancel = Boolean(dig(capabilities, "cancel"));
    if (isObject(state)) child.enter(state);
  }
}
