import { isActive, isOutput, isUsers } from "../../protocol/accessors.js";
import { ERROR, errorOf } from "../../protocol/jsonrpc.js";
import { asksForReplay, endsSession, isRestore, NO_STOP_REASON, STOP_REASONS } from "../../protocol/methods.js";
import type { Mistake } from "../../protocol/probes.js";
import { type JsonObject, stringAt } from "../../support/json.js";
import { clip } from "../../support/text.js";
import type { FoldState } from "../fold-state.js";
import type { Update } from "../signals.js";
import type { ClientRequest, Item, ObservedSession, Owner, Restore, Turn } from "../types.js";
import { workOf } from "../wire/children.js";
import type { KnownSessions } from "../wire/known-sessions.js";
import { extendTurn } from "../wire/updates.js";
import type { Conclude, ReplyBody, VersionFold } from "../wire/version-fold.js";
import { ItemFold } from "./items.js";
import { mistakeInV2 } from "./mistakes.js";
import { type TurnEnding, TurnEnds } from "./turn-ends.js";

const NOT_ABOUT_SESSION: number[] = [ERROR.invalidParams, ERROR.authRequired, ERROR.quotaExceeded, ERROR.overloaded];

export const isStopReasonOfV2 = (reason: string): boolean =>
  STOP_REASONS.includes(reason) || reason === NO_STOP_REASON || reason.startsWith("_");

/** In v2 a turn ends with an `idle`, the reply to its prompt is only a receipt, and updates are upserts. */
export class FoldV2 implements VersionFold {
  private readonly ends = new Map<ObservedSession, TurnEnds<ClientRequest>>();
  private readonly items: ItemFold;
  /** The restores whose history is over, by its marker or, for an agent that sends none, by a state. */
  private readonly replayed = new WeakMap<ObservedSession, Restore>();
  /** By message id, the echoes that came while several prompts were open, and ahead of their receipts. */
  private readonly echoes = new Map<unknown, Owner[]>();
  private isEventInvalid = false;

  constructor(
    private readonly state: FoldState,
    private readonly known: KnownSessions,
    private readonly conclude: Conclude,
  ) {
    this.items = new ItemFold(state);
  }

  requested(request: ClientRequest): void {
    const { method, params, session, turn } = request;
    if (!session) return;
    if (turn) this.endsOf(session).prompted(request, params.idempotencyKey != null);
    else if (endsSession(method)) this.endsOf(session).stopped();
  }

  cancelled(session: ObservedSession): void {
    this.endsOf(session).stopped();
  }

  mistakeIn(request: ClientRequest): Mistake | undefined {
    return mistakeInV2(request);
  }

  replied(request: ClientRequest, outcome: ReplyBody): void {
    const { method, session, turn, sessionState } = request;
    const { result, error } = outcome;
    this.isEventInvalid = false;
    if (turn && session) {
      this.prompt(request, session, outcome);
      return;
    }
    // Were the session there, the resume would have had to work.
    const isForStranger = isRestore(method) && sessionState === "unknown" && request.wellFormed;
    if (isForStranger && error && !NOT_ABOUT_SESSION.includes(error.code)) request.mistake ??= "unknown-session";
    if (session && result && endsSession(method)) this.endsOf(session).closed();
    if (session && result && isRestore(method)) this.endsOf(session).reopened();
    this.conclude(request, outcome);
  }

  isReplay(restore: Restore, session: ObservedSession, turn: Turn | undefined): boolean {
    const { request } = restore;
    if (request.ending !== undefined) return !turn && !isActive(session.work?.state);
    return turn ? asksForReplay(request) && this.replayed.get(session) !== restore : true;
  }

  update(update: Update & { session: ObservedSession }, isInvalid: boolean, signal: () => void): void {
    const { session, turn, kind, body, replay, restore } = update;
    if (restore && (kind === "replay_complete" || kind === "state_update")) this.replayed.set(session, restore);
    if (kind === "state_update") this.enter(session, body);
    else if (kind !== "agent_message_chunk") update.isBackground = this.item(update)?.listedAt !== undefined;
    if (session.openTurns.length > 1 && !replay && isUsers(kind)) this.echoed(session, body);
    if (turn && !replay && !(update.isBackground && isOutput(kind))) extendTurn(this.state, turn, kind, body);
    signal();
    this.isEventInvalid = isInvalid;
    if (!session.child && (!replay || kind === "state_update")) this.endsOf(session).update(body);
  }

  askedAbout(session: ObservedSession, toolCall: JsonObject): void {
    this.items.toolCall(session, toolCall, true, false);
  }

  private echoed({ openTurns }: ObservedSession, body: JsonObject): void {
    const [id, { owner }] = [stringAt(body, "messageId"), this.state];
    const own = openTurns.find(({ receipt }) => id !== undefined && receipt?.messageId === id);
    if (own) owner.turn = own;
    else if (id !== undefined) {
      if (this.echoes.get(id)?.push(owner) === undefined) this.echoes.set(id, [owner]);
      this.state.track();
    }
  }

  private item({ session, kind, body, replay }: Update & { session: ObservedSession }): Item | undefined {
    if (kind === "terminal_update" || kind === "terminal_output_chunk")
      return this.items.terminal(session, body, replay);
    if (kind === "tool_call_update") return this.items.toolCall(session, body, false, replay);
    if (kind !== "tool_call_content_chunk") return undefined;
    return this.items.toolCall(session, { ...body, content: [body.content] }, false, replay);
  }

  private enter(session: ObservedSession, body: JsonObject): void {
    const [before, work] = [session.work, workOf(this.state, body)];
    session.work = work;
    this.items.noteBackground(session, work);
    this.state.signal("state", { session, work, before, isMirror: false, replay: false });
  }

  private prompt(request: ClientRequest, session: ObservedSession, { result, error }: ReplyBody): void {
    const [at, ends] = [this.state.here(), this.endsOf(session)];
    const id = stringAt(result, "messageId");
    Object.assign(request, error ? { refusal: { at, error } } : { receipt: { at, messageId: id && clip(id) } });
    for (const owner of this.echoes.get(id) ?? []) owner.turn = request.turn;
    this.echoes.delete(id);
    if (error) ends.refused(request, error);
    else ends.received(request, id && clip(id));
  }

  private endsOf(session: ObservedSession): TurnEnds<ClientRequest> {
    const ends =
      this.ends.get(session) ??
      new TurnEnds<ClientRequest>((request, ending) => this.end(request, ending), this.known.receiptsOf(session.id));
    this.ends.set(session, ends);
    return ends;
  }

  private end(request: ClientRequest, { stopReason, error, isRepeat }: TurnEnding): void {
    const isInvalid = this.isEventInvalid || (stopReason !== undefined && !isStopReasonOfV2(stopReason));
    const result = { messageId: request.receipt?.messageId };
    this.conclude(
      request,
      error ? { error: errorOf(error), isInvalid: false } : { result, stopReason, isInvalid, isRepeat },
    );
  }
}
