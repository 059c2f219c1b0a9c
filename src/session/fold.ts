import { parseLine, type Reading } from "../protocol/message.js";
import type { TraceEvent, TraceHeader, WireEvent } from "../trace/events.js";
import { FoldState } from "./fold-state.js";
import { ObservationFold } from "./observations.js";
import { settledPhase } from "./phases.js";
import { TaskFold } from "./tasks.js";
import { wasLetGoAtCancel } from "./turn-facts.js";
import { KnownSessions } from "./wire/known-sessions.js";
import { RequestFold } from "./wire/requests.js";

const MOST_PROCESSES = 100;

/** Folds a trace's events into requests, sessions, turns and tool calls, and signals each to the rules. */
export class Fold {
  readonly state: FoldState;
  private readonly processes = new Map<number, RequestFold>();
  private readonly observations: ObservationFold;
  private readonly known = new KnownSessions();

  constructor(header: TraceHeader | undefined) {
    this.state = new FoldState(header);
    this.observations = new ObservationFold(this.state);
    new TaskFold(this.state).listen();
  }

  push(event: TraceEvent, shown: TraceEvent, reading?: Reading): void {
    const { state } = this;
    state.event = event;
    state.shownEvent = shown;
    state.shownReading = shown === event ? reading : undefined;
    state.cause = ++state.eventNumber;
    state.owner = {};
    // Past a limit the picture has holes, and a finding drawn from it could be false.
    if (state.conversation.limit) return;
    const process = this.processes.get(event.process ?? 1) ?? this.addProcess(event.process ?? 1);
    if (state.conversation.connection !== process.connection) state.turnTo(process.connection);
    if (event.event !== undefined) this.observations.push(event, process);
    else if (process.connection.otherVersion === undefined)
      this.pushWire(event, reading ?? parseLine(event.line), process);
  }

  finish(): void {
    const { state } = this;
    for (const process of this.processes.values()) {
      state.conversation.connection = process.connection;
      process.noteClientLeft();
      process.settleAll("abandoned");
    }
    state.cause = undefined;
    state.conversation.isOver = true;
    for (const turn of state.conversation.turns) {
      // In a turn that offered tools, a request without them was a side call that went unrecognised.
      const withTools = turn.modelCalls.filter((call) => call.toolsOffered);
      if (withTools.length > 0) turn.modelCalls = withTools;
      const { cancel, modelCalls } = turn;
      if (!cancel) continue;
      cancel.phase = settledPhase(turn, cancel);
      if (!cancel.isNamed) cancel.moment = cancel.phase;
      if (cancel.heldBy === "model" && modelCalls.some((call) => wasLetGoAtCancel(call, turn)))
        cancel.heldBy = undefined;
    }
    for (const turn of state.conversation.turns) {
      state.conversation.connection = turn.connection;
      state.signalAbout("turn", turn);
    }
    for (const connection of state.conversation.connections) {
      state.conversation.connection = connection;
      state.signal("process", connection);
    }
    state.signal("end", state.conversation);
  }

  private addProcess(number: number): RequestFold {
    const process = new RequestFold(this.state, this.known);
    this.processes.set(number, process);
    if (this.state.conversation.connections.push(process.connection) > MOST_PROCESSES) {
      this.state.conversation.limit = `The trace has more than the limit of ${MOST_PROCESSES} agent processes.`;
    }
    return process;
  }

  private pushWire(event: WireEvent, reading: Reading, process: RequestFold): void {
    this.state.owner = process.ownerOf(reading);
    if (reading.fault === "limit") this.state.conversation.limit = reading.limit;
    else if (event.from === "agent") process.fromAgent(event, reading);
    else process.fromClient(event, reading);
  }
}
