import { clip } from "../support/text.js";
import type { Observation } from "../trace/events.js";
import { describeExit } from "./describe.js";
import type { FoldState } from "./fold-state.js";
import type { ModelCall, Turn } from "./types.js";
import type { RequestFold } from "./v1/requests.js";

const STDERR_LINES_KEPT = 12;

type Stamped<Name> = Extract<Observation, { event: Name }> & { t: number };

/** Applies what was seen off the wire: the process, the model, the disk. */
export class ObservationFold {
  private readonly turnsByScript = new Map<number, Turn>();
  private readonly openCalls = new Map<number, { call: ModelCall; turn: Turn }>();

  constructor(private readonly state: FoldState) {}

  push(event: Observation & { t: number }, process: RequestFold): void {
    const { state } = this;
    const { connection, sessions } = process;
    switch (event.event) {
      case "stderr":
        if (event.text.trim() !== "" && connection.stderr.push(clip(event.text, 300)) > STDERR_LINES_KEPT) {
          connection.stderr.shift();
        }
        break;
      case "stdin-closed":
        connection.stdinClosedAt ??= state.here();
        sessions.stdinClosed();
        break;
      case "takeover":
        connection.earlierSessions = event.sessions;
        break;
      case "kill":
        connection.signalled = true;
        break;
      case "stdout-closed":
      case "exit":
        this.exited(event, process);
        break;
      case "timeout":
        this.timedOut(event, process);
        break;
      case "stall":
        sessions.stalled(event.ms);
        break;
      case "limit":
        state.conversation.limit = event.message;
        break;
      case "script":
        sessions.nextScripts.set(event.sessionId, {
          holds: event.holds,
          claim: (turn) => this.turnsByScript.set(event.script, turn),
        });
        break;
      case "model-request":
      case "model-hold":
      case "model-end":
        this.model(event);
        break;
      case "effect": {
        const { name, state: found, cwd, output } = event;
        connection.sessions
          .get(event.sessionId)
          ?.lastTurn?.effects.push({ name, state: found, cwd, output, at: state.here() });
        state.track();
        break;
      }
    }
    state.signal("observation", event);
  }

  private exited(event: Stamped<"exit" | "stdout-closed">, process: RequestFold): void {
    const { connection } = process;
    const unprompted = !connection.stdinClosedAt && !connection.signalled;
    connection.exit ??= {
      at: this.state.here(),
      how: event.event === "exit" ? describeExit(event) : "closed its stdout",
      unprompted,
      silentMs: event.t - connection.lastOutputT,
      awaited: process.oldestPending(),
    };
    if (event.event === "exit") connection.exit.stderrBytes = event.stderrBytes;
    process.settleAll(unprompted ? "exit" : "abandoned");
  }

  private timedOut({ id, waitedMs, shortened, t }: Stamped<"timeout">, process: RequestFold): void {
    const request = id === undefined ? undefined : process.pendingWithId(id);
    if (!request) return;
    const { lastOutputT, stderr } = process.connection;
    const silentMs = t - Math.max(lastOutputT, request.at.t);
    // A request that timed out stays open, because what makes the reply come at last shows the cause.
    if (shortened) process.settle(request, "abandoned");
    else request.timeout ??= { at: this.state.here(), waitedMs, silentMs, stderr: [...stderr] };
  }

  private model(event: Stamped<"model-request" | "model-hold" | "model-end">): void {
    const at = this.state.here();
    if (event.event === "model-request") {
      const turn = this.turnsByScript.get(event.script ?? -1);
      if (!turn) return;
      const call = { ...event, at };
      turn.modelCalls.push(call);
      this.openCalls.set(event.request, { call, turn });
      this.state.track();
      return;
    }
    const open = this.openCalls.get(event.request);
    if (!open) return;
    if (event.event === "model-hold") open.call.heldAt = at;
    else {
      Object.assign(open.call, { endedAt: at, hungUp: event.hungUp, textLengthAtEnd: open.turn.text.length });
      this.openCalls.delete(event.request);
    }
  }
}
