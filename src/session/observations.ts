import { clip, show } from "../support/text.js";
import type { Observation } from "../trace/events.js";
import { awakeBetween } from "./clock.js";
import { describeExit } from "./describe.js";
import type { FoldState } from "./fold-state.js";
import { addFootprint, timeStartup } from "./footprints.js";
import { ModelCallFold } from "./model-calls.js";
import type { Owner, Turn } from "./types.js";
import type { RequestFold } from "./wire/requests.js";

const STDERR_LINES_KEPT = 12;
const UNSAVED_KEPT = 20;

const DURING_TURNS = new Set<Observation["event"]>([
  "stderr",
  "stall",
  "quiet",
  "mcp",
  "stdout-closed",
  "exit",
  "model-request",
  "model-unserved",
]);

type Stamped<Name> = Extract<Observation, { event: Name }> & { t: number };

/** Applies what was seen off the wire: the process, the model, the disk. */
export class ObservationFold {
  private readonly modelCalls: ModelCallFold;
  private readonly turnsByPrompt = new Map<string, Turn>();
  /** The scripts of subagents follow their parent's. */
  private latestScript: Owner = {};

  constructor(private readonly state: FoldState) {
    this.modelCalls = new ModelCallFold(state);
    state.on.request.push(({ id, turn }) => turn && this.turnsByPrompt.set(show([id, turn.session.id], 400), turn));
    state.on.settled.push(timeStartup);
  }

  push(event: Observation & { t: number }, process: RequestFold): void {
    const { state } = this;
    const { connection, turns } = process;
    if (DURING_TURNS.has(event.event)) state.owner.turn = turns.sole;
    if ("sessionId" in event) state.owner.session = event.sessionId;
    const { owner } = state;
    switch (event.event) {
      case "stderr":
        if (event.text.trim() === "") break;
        process.stderrLines++;
        if (connection.stderr.push(clip(event.text, 300)) > STDERR_LINES_KEPT) dropOne(connection.stderr);
        break;
      case "stdin-closed":
        process.noteClientLeft();
        connection.stdinClosedAt ??= state.here();
        turns.disturb(turns.running, "eof");
        break;
      case "spawn":
      case "takeover":
        Object.assign(connection, {
          folder: event.folder,
          home: event.home,
          workspace: event.workspace,
          link: event.link,
        });
        if (event.event === "takeover")
          Object.assign(connection, { earlierSessions: event.sessions, earlierScenarios: event.after ?? [] });
        else Object.assign(connection, { flags: event.flags, startup: { ms: 0, from: state.here() } });
        state.prove(event.proven, "run");
        break;
      case "footprint":
        addFootprint(state, event);
        break;
      case "unmet":
        owner.turn = connection.sessions.get(event.sessionId ?? "")?.lastTurn;
        break;
      case "handover":
        state.conversation.handoverAt = state.here();
        break;
      case "retry":
        state.conversation.retriedAt = state.here();
        for (const earlier of state.conversation.connections) earlier.superseded = true;
        break;
      case "kill":
        process.noteClientLeft();
        connection.signalledAt ??= state.here();
        break;
      case "stdout-closed":
      case "exit":
        this.exited(event, process);
        break;
      case "timeout":
        this.timedOut(event, process);
        break;
      case "stall":
        // Stored traces have false ones, from the watch of a process that was gone.
        if (!connection.exit) state.clock.stall(event.t, event.ms);
        break;
      case "step":
        if (event.adjusts) state.conversation.adjustedAt ??= state.here();
        break;
      case "declined": {
        state.owner = process.ownerIn(event.sessionId);
        const session = connection.sessions.get(event.sessionId);
        const permission = session?.openTurns[0]?.permissions.findLast(
          ({ toolCallId, answeredAt }) => !answeredAt && toolCallId === (event.toolCallId ?? ""),
        );
        if (event.inTerminal)
          for (const turn of (session?.child?.root ?? session)?.openTurns ?? []) turn.lackedTerminal = true;
        else if (permission) permission.isForeign = true;
        break;
      }
      case "unsaved":
        if (connection.unsaved.size < UNSAVED_KEPT)
          connection.unsaved = new Map(connection.unsaved).set(event.path, event.text);
        break;
      case "no-model":
      case "model-elsewhere":
        state.conversation.servesModel = event.event === "model-elsewhere";
        break;
      case "sweep":
        state.conversation.sweep = { ...event, untried: new Map() };
        break;
      case "untried":
        state.conversation.sweep?.untried.set(event.point, event.reason);
        state.track();
        break;
      case "limit":
        state.conversation.limit = event.message;
        break;
      case "script":
        state.prove(event.proven, "run");
        this.latestScript = owner;
        turns.nextScripts.set(event.sessionId, {
          holds: event.holds,
          claim: (turn) => {
            owner.turn = turn;
            this.modelCalls.turnsByScript.set(event.script, turn);
          },
        });
        break;
      case "child-script":
        state.owner = this.latestScript;
        this.modelCalls.parents.set(event.script, event.parent);
        state.track();
        break;
      case "model-request":
      case "model-hold":
      case "model-end":
        this.modelCalls.push(event, turns.running);
        break;
      case "effect": {
        const { event: _, t, sessionId, id, ...effect } = event;
        const turn =
          id === undefined
            ? connection.sessions.get(sessionId)?.lastTurn
            : this.turnsByPrompt.get(show([id, sessionId], 400));
        owner.turn = turn;
        turn?.effects.push({ ...effect, at: state.here() });
        state.track();
        break;
      }
    }
    state.conversation.contact.add(event);
    state.signal("observation", event);
  }

  private exited(event: Stamped<"exit" | "stdout-closed">, process: RequestFold): void {
    const { connection } = process;
    const unprompted = !connection.stdinClosedAt && !connection.signalledAt;
    connection.exit ??= {
      at: this.state.here(),
      how: event.event === "exit" ? describeExit(event) : "closed its stdout",
      unprompted,
      silentMs: awakeBetween(connection.lastOutputAt ?? connection.startup?.from ?? { t: 0 }, this.state.here()),
      awaited: process.oldestPending(),
    };
    if (event.event === "exit") connection.exit.stderrBytes = event.stderrBytes;
    process.settleAll(unprompted ? "exit" : "abandoned");
  }

  private timedOut({ id, waitedMs, shortened, children }: Stamped<"timeout">, process: RequestFold): void {
    const request = id === undefined ? undefined : process.openWithId(id);
    if (!request) return;
    this.state.owner = request.owner;
    if (!shortened) process.timedOut(request, waitedMs, children);
    else request.gaveUpAt ??= this.state.here();
  }
}

/** The oldest line goes, but the frames of a stack trace go before the error that they belong to. */
function dropOne(lines: string[]): void {
  const [oldest = "", next = ""] = lines;
  lines.splice(/^\S/.test(oldest) && /^\s+at /.test(next) ? 1 : 0, 1);
}
