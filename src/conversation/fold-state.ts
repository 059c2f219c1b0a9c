import { LIMITS } from "../support/limits.js";
import type { TraceEvent, TraceHeader } from "../trace/events.js";
import { excerptOf } from "./describe.js";
import type { Listeners, Signals } from "./signals.js";
import type { Connection, Conversation, Excerpt } from "./types.js";

export function newConnection(): Connection {
  return { authenticated: false, sessions: new Map(), earlierSessions: [], garbledAt: 0, lastOutputT: 0, stderr: [] };
}

type Subscribers = { [Name in keyof Signals]: ((payload: Signals[Name]) => void)[] };

/** What the parts of the fold share: the conversation so far, the current event, and the rules' listeners. */
export class FoldState {
  readonly conversation: Conversation;
  readonly on: Subscribers = {
    oddLine: [],
    message: [],
    update: [],
    toolCall: [],
    agentRequest: [],
    answer: [],
    strayReply: [],
    request: [],
    settled: [],
    observation: [],
    turn: [],
    process: [],
    end: [],
  };
  event: TraceEvent = { t: 0, event: "spawn" };
  eventNumber = 0;
  /** The method that the current event answers, if it is a response. */
  replyTo: string | undefined;
  private tracked = 0;

  constructor(header: TraceHeader | undefined) {
    const connection = newConnection();
    this.conversation = {
      header,
      connection,
      connections: [],
      turns: [],
      restores: [],
      agentMessages: 0,
      sessionsOpened: 0,
      setbacks: [],
    };
  }

  subscribe(listeners: Listeners): void {
    for (const [name, listener] of Object.entries(listeners)) this.on[name as keyof Signals].push(listener as never);
  }

  signal<Name extends keyof Signals>(name: Name, payload: Signals[Name]): void {
    for (const listener of this.on[name]) listener(payload);
  }

  here(): Excerpt {
    return excerptOf(this.event, this.eventNumber, this.replyTo);
  }

  /** Counts one more thing that must be remembered until the trace ends. */
  track(): void {
    if (++this.tracked <= LIMITS.trackedItems) return;
    this.conversation.limit ??= `The trace has more than the limit of ${LIMITS.trackedItems} turns, tool calls and requests.`;
  }
}
