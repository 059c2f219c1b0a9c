import type { Reading } from "../../protocol/message.js";
import type { FoldState } from "../../session/fold-state.js";
import type { Turn } from "../../session/types.js";
import { stringAt } from "../../support/json.js";
import { show } from "../../support/text.js";
import type { Observation, TraceEvent, WireEvent } from "../../trace/events.js";

/** The session and the turn that an event belongs to. A request shares its owner with its reply. */
export interface Owner {
  session?: string;
  turn?: Turn;
  /** Of the request. */
  method?: string;
  /** It is a subagent's request to the model, which does not say which subagent. */
  isDelegated?: boolean;
}

/** Follows a fold, and says whose each event is. */
export class Owners {
  /** The turns that the latest event ended. */
  ended: Turn[] = [];
  private readonly requests = new Map<string, Owner>();
  private readonly modelCalls = new Map<number, Owner>();
  /** The model's script for each session's next turn, which folds away with that turn. */
  private readonly scripts = new Map<string, Owner>();
  private readonly open = new Set<Turn>();
  private begun: Turn | undefined;

  constructor(private readonly state: FoldState) {
    state.subscribe({
      request: ({ turn }) => {
        this.begun = turn;
        if (!turn) return;
        this.open.add(turn);
        Object.assign(this.scripts.get(turn.session.id) ?? {}, { turn });
        this.scripts.delete(turn.session.id);
      },
      settled: ({ turn }) => turn && this.ended.push(turn),
    });
  }

  /** Comes before each event is folded. */
  advance(): void {
    for (const turn of this.ended) this.open.delete(turn);
    this.ended = [];
    this.begun = undefined;
  }

  ofWire(event: WireEvent, { json, kind }: Reading): Owner {
    if (!json) return { turn: this.onlyTurn() };
    if (kind === "response") {
      const key = keyOf(event, event.from === "agent" ? "client" : "agent", json.id);
      const owner = this.requests.get(key) ?? ofTurn(this.ended[0]);
      this.requests.delete(key);
      owner.session ??= stringAt(json, "result", "sessionId");
      return owner;
    }
    const session = stringAt(json, "params", "sessionId");
    const owner = { session, turn: this.begun ?? this.turnIn(session), method: stringAt(json, "method") };
    if (kind === "request") this.requests.set(keyOf(event, event.from, json.id), owner);
    return owner;
  }

  ofObservation(event: Observation & TraceEvent): Owner {
    const { turns } = this.state.conversation;
    const isLatest = (list: { at: { event: number } }[]): boolean => list.at(-1)?.at.event === this.state.eventNumber;
    switch (event.event) {
      case "model-request": {
        const turn = turns.findLast(({ modelCalls, childCalls }) => isLatest(modelCalls) || isLatest(childCalls));
        const owner = turn ? { ...ofTurn(turn), isDelegated: isLatest(turn.childCalls) } : { turn: this.onlyTurn() };
        this.modelCalls.set(event.request, owner);
        return owner;
      }
      case "model-hold":
      case "model-end":
        return this.modelCalls.get(event.request) ?? {};
      case "effect":
        return { session: event.sessionId, turn: turns.findLast(({ effects }) => isLatest(effects)) };
      case "timeout":
        return this.requests.get(keyOf(event, "client", event.id)) ?? {};
      case "script": {
        const owner = { session: event.sessionId };
        this.scripts.set(event.sessionId, owner);
        return owner;
      }
      case "unmet":
        return { session: event.sessionId };
      case "stderr":
      case "stall":
      case "quiet":
      case "mcp":
      case "model-unserved":
      case "stdout-closed":
      case "exit":
        return { turn: this.onlyTurn() };
      default:
        return {};
    }
  }

  /** A subagent's work is part of its root's turn. */
  private turnIn(id: string | undefined): Turn | undefined {
    const session = this.state.conversation.connection.sessions.get(id ?? "");
    const root = session?.child?.root ?? session;
    for (const turn of this.open) if (turn.session === root) return turn;
    return undefined;
  }

  /** What names no session folds away with a turn only if no other is running. */
  private onlyTurn(): Turn | undefined {
    const [turn] = this.open;
    return this.open.size === 1 && turn?.connection === this.state.conversation.connection ? turn : undefined;
  }
}

const ofTurn = (turn: Turn | undefined): Owner => ({ session: turn?.session.id, turn });

const keyOf = ({ process = 1 }: TraceEvent, sender: string, id: unknown): string =>
  `${process} ${sender} ${show(id, 200)}`;
