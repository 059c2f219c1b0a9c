import { LIMITS } from "../support/limits.js";
import { clip } from "../support/text.js";
import { GIVING_UP, type WireEvent } from "../trace/events.js";
import { addAction } from "./client-actions.js";
import type { FoldState } from "./fold-state.js";
import { phaseAt } from "./phases.js";
import { TranscriptFold } from "./transcript.js";
import { isHeldByModel } from "./turn-facts.js";
import type { Cancel, ClientAction, ClientRequest, Exchange, ObservedSession, Permission, Turn } from "./types.js";
import { factsOfPrompt } from "./wire/prompts.js";

const GARBLED_KEPT = 5;

/** What a turn has through its request. */
const OF_EXCHANGE = Object.fromEntries(
  (
    [
      ...(["connection", "probe", "at", "ending", "endedAt", "error", "timeout"] as const),
      ...(["gaveUpAt", "repliedAt", "receipt", "refusal", "unreadableReply"] as const),
    ] satisfies (keyof Exchange)[]
  ).map((key) => [
    key,
    {
      enumerable: true,
      get(this: Turn) {
        return this.request[key];
      },
    },
  ]),
);

/** The turns of one process, from start to end. What marks those on the wire is for a version's own fold to say. */
export class TurnFold {
  /** The model's script for each session's next prompt. */
  readonly nextScripts = new Map<string, { holds: boolean; claim(turn: Turn): void }>();
  readonly running = new Set<Turn>();

  constructor(private readonly state: FoldState) {}

  /** What names no session belongs to a turn only if no other is running. */
  get sole(): Turn | undefined {
    return this.running.size === 1 ? this.running.values().next().value : undefined;
  }

  begin(request: ClientRequest, session: ObservedSession, earlier: Turn | undefined): Turn {
    const script = this.nextScripts.get(session.id);
    const transcript = new TranscriptFold(this.state.room, request.connection, true);
    const own: Omit<Turn, keyof Exchange> = {
      ...factsOfPrompt(request.params, session),
      request,
      session,
      earlier,
      first: earlier?.first ?? earlier,
      afterRestore: session.restore?.request,
      startedAt: session.openTurns.length === 0 ? request.at : undefined,
      previous: session.lastTurn,
      beganBeside: [...this.running].find((other) => other.session !== session),
      afterCancel: session.lastCancel,
      script: script && { holds: script.holds },
      actions: [],
      get disturbedBy() {
        return this.actions.find(({ kind }) => kind !== "message")?.kind as Turn["disturbedBy"];
      },
      garbled: false,
      garbledBy: [],
      outputs: 0,
      transcript,
      get text() {
        return transcript.textOf("agent");
      },
      get textCut() {
        return transcript.isCut("agent");
      },
      get thoughts() {
        return transcript.textOf("thought");
      },
      get invalid() {
        return request.resultInvalid;
      },
      toolCalls: [],
      permissions: [],
      forms: [],
      servedFiles: [],
      unsaved: request.connection.unsaved,
      modelCalls: [],
      childCalls: [],
      effects: [],
    };
    const turn = Object.defineProperties(own, OF_EXCHANGE) as Turn;
    for (const shown of [transcript, session.transcript]) shown.prompted(request.params.prompt);
    script?.claim(turn);
    this.nextScripts.delete(session.id);
    session.openTurns.push(turn);
    // Refusing, queueing and merging are all allowed for a prompt sent during a turn.
    if (session.openTurns.length > 1) this.disturb(session.openTurns, "overlap");
    session.lastTurn = turn;
    session.lastCancel = undefined;
    this.state.conversation.turns.push(turn);
    this.state.track();
    if (this.running.add(turn).size > LIMITS.openTurns)
      this.state.conversation.limit ??= `The trace has more than the limit of ${LIMITS.openTurns} turns open at once.`;
    return turn;
  }

  end(turn: Turn, given: string | undefined): void {
    turn.stopReason = turn.ending === "result" && !turn.invalid ? given : undefined;
    turn.givenStopReason = given && clip(given, 60);
    const { session } = turn;
    session.openTurns = session.openTurns.filter((open) => open !== turn);
    const [next] = session.openTurns;
    if (next) next.startedAt ??= this.state.here();
    this.running.delete(turn);
  }

  /** Takes back the turn of a prompt that only repeated an earlier one. */
  forget(turn: Turn): void {
    const { turns } = this.state.conversation;
    turns.splice(turns.indexOf(turn), 1);
    if (turn.session.lastTurn === turn) turn.session.lastTurn = turn.previous;
  }

  cancel(session: ObservedSession, labels: WireEvent): void {
    const { moment } = labels;
    const at = this.state.here();
    if (moment !== GIVING_UP) session.lastCancel ??= session.openTurns.length > 0 ? "turn" : "idle";
    for (const turn of this.running) {
      if (turn.session === session.child?.root) continue;
      if (turn.session !== session) addAction(turn, { kind: "message", method: "session/cancel", elsewhere: true, at });
      else if (moment !== GIVING_UP)
        turn.cancel ??= cancelOf(turn, at, labels, !this.state.conversation.header?.scenario);
      else {
        if (!turn.gaveUpAt) this.disturb([turn], "timeout");
        turn.givingUpAt ??= at;
      }
    }
  }

  /** The client sent something, for a session or for none, that is no part of the running turns. */
  sent(message: Pick<ClientAction, "method" | "at" | "request">, session: ObservedSession | undefined): void {
    for (const turn of this.running)
      addAction(turn, { ...message, kind: "message", elsewhere: turn.session !== session });
  }

  disturb(turns: Iterable<Turn>, kind: NonNullable<Turn["disturbedBy"]>): void {
    for (const turn of turns) addAction(turn, { kind, at: this.state.here() });
  }

  /** The current event could not be read, and may be part of the output of a session's turns, or of anyone's. */
  garble(session?: ObservedSession): void {
    for (const turn of session?.openTurns ?? this.running) {
      turn.garbled = true;
      noteGarbled(turn, this.state);
    }
  }
}

export function noteGarbled({ garbledBy }: Pick<Turn, "garbledBy">, state: FoldState): void {
  if (garbledBy.length < GARBLED_KEPT) garbledBy.push(state.here());
}

function cancelOf(turn: Turn, at: Cancel["at"], { moment, point, crowded }: WireEvent, isRecording: boolean): Cancel {
  let heldBy: Cancel["heldBy"];
  // A turn need not wait for its children.
  const holds = ({ answer, withdrawn, session }: Permission): boolean => !answer && !withdrawn && !session?.child;
  if (turn.permissions.some(holds)) heldBy = "permission";
  else if (turn.forms.some(({ answeredAt }) => !answeredAt)) heldBy = "form";
  else if (isHeldByModel(turn)) heldBy = "model";
  else if (
    // A command in the background holds nothing once the model has had its last word.
    turn.modelCalls.at(-1)?.calls &&
    turn.childCalls.length === 0 &&
    turn.effects.some((effect) => effect.state === "running")
  )
    heldBy = "command";
  // Beside a point, a stored moment is the phase as the driver saw it, which baselines may hold.
  const phase = (point && moment) || phaseAt(turn, at, isRecording);
  return {
    at,
    phase,
    moment: moment ?? phase,
    isNamed: moment !== undefined && !point,
    point,
    crowded,
    heldBy,
    textLength: turn.text.length,
  };
}
