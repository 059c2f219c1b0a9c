import { PROFILES } from "../client/profiles/index.js";
import type { Reading } from "../protocol/message.js";
import type { ProtocolVersion } from "../protocol/versions.js";
import { LIMITS } from "../support/limits.js";
import type { Proven, TraceEvent, TraceHeader } from "../trace/events.js";
import { Clock } from "./clock.js";
import { Contact } from "./contact.js";
import { excerptOf } from "./describe.js";
import type { Listeners, Signals } from "./signals.js";
import { SIGNALS } from "./signals.js";
import { Room } from "./transcript.js";
import type { AgentProcess, Conversation, Excerpt, Owner } from "./types.js";

/** A recording has no version of its own. */
export const versionOfScenario = (header: TraceHeader | undefined): ProtocolVersion | undefined =>
  header?.scenario === undefined ? undefined : (header.protocolVersion ?? 1);

export function newConnection(header: TraceHeader | undefined): AgentProcess {
  return {
    version: versionOfScenario(header) ?? 1,
    client: PROFILES[header?.client ?? "desktop"],
    authenticated: false,
    sessions: new Map(),
    unsaved: new Map(),
    clientTerminals: new Map(),
    earlierSessions: [],
    garbledAt: 0,
    stderr: [],
    footprints: [],
  };
}

type Subscribers = { [Name in keyof Signals]: ((payload: Signals[Name]) => void)[] };

/** What the parts of the fold share: the conversation so far, the current event, and the rules' listeners. */
export class FoldState {
  readonly conversation: Conversation;
  readonly clock = new Clock();
  readonly on = Object.fromEntries(SIGNALS.map((name) => [name, []])) as unknown as Subscribers;
  /** Listeners for `message` that read no chunk's text. They are spared chunks in the `plainFrame`. */
  readonly onForm: Subscribers["message"] = [];
  /** That of a valid chunk in which none of those has found a fault. */
  plainFrame: object | undefined;
  event: TraceEvent = { t: 0, event: "spawn" };
  /** The same without its secrets, for excerpts. */
  shownEvent = this.event;
  shownReading: Reading | undefined;
  eventNumber = 0;
  /** The number of the event that the current signal is about: a request, a turn's prompt, or the event itself. */
  cause: number | undefined;
  owner: Owner = {};
  readonly room = new Room(() => this.here());
  private tracked = 0;
  /** Where the trace turned from one process to another. */
  private readonly stretches: { from: number; connection: AgentProcess }[] = [];

  constructor(header: TraceHeader | undefined) {
    const connection = newConnection(header);
    this.conversation = {
      header,
      connection,
      connections: [],
      turns: [],
      restores: [],
      agentMessages: 0,
      sessionsOpened: 0,
      servesModel: header?.scriptedModel === true && !header.noModel,
      failures: [],
      contact: new Contact(),
    };
  }

  turnTo(connection: AgentProcess): void {
    this.conversation.connection = connection;
    this.plainFrame = undefined;
    if (this.stretches.length < LIMITS.trackedItems) this.stretches.push({ from: this.eventNumber, connection });
  }

  /** The version of the connection that an event belongs to, or else of the current one. */
  versionAt(event: number | undefined): ProtocolVersion {
    const stretch = event === undefined ? undefined : this.stretches.findLast(({ from }) => from <= event);
    return (stretch ?? this.conversation).connection.version;
  }

  subscribe(listeners: Listeners, hears?: () => boolean, readsText = true): void {
    for (const [name, listener] of Object.entries(listeners))
      (name === "message" && !readsText ? this.onForm : this.on[name as keyof Signals]).push(
        hears && name !== "end" ? (payload: unknown) => hears() && listener(payload) : listener,
      );
  }

  signal<Name extends keyof Signals>(name: Name, payload: Signals[Name]): void {
    for (const listener of this.on[name]) listener(payload);
  }

  signalAbout<Name extends "request" | "settled" | "turn">(name: Name, payload: Signals[Name]): void {
    const outer = this.cause;
    this.cause = payload.at.event;
    this.signal(name, payload);
    this.cause = outer;
  }

  prove(proven: Proven | undefined, by: "run" | "trace"): void {
    const { conversation } = this;
    if (proven && conversation.proven !== "model") conversation.proven = proven;
    if (proven && conversation.provenBy !== "trace") conversation.provenBy = by;
  }

  here(): Excerpt {
    return this.clock.stamp(excerptOf(this.shownEvent, this.eventNumber, this.owner.method, this.shownReading));
  }

  /** Counts one more thing that must be remembered until the trace ends. */
  track(): void {
    if (++this.tracked <= LIMITS.trackedItems) return;
    this.conversation.limit ??= `The trace has more than the limit of ${LIMITS.trackedItems} turns, tool calls and requests.`;
  }
}
