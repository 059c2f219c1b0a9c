// The sessions that a whole list must hold.

import type { RuleContext, Violation } from "../../judge/engine/rule.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import { modelBehaved, ranFreely } from "../../session/turn-facts.js";
import type { AgentProcess, ClientRequest, Turn } from "../../session/types.js";
import { objectsAt } from "../../support/json.js";
import { show } from "../../support/text.js";

interface Listing {
  first: ClientRequest;
  /** The cursor of its next page. */
  cursor: unknown;
  ids: Set<unknown>;
}

/** Follows the sessions that were used, and the pages of each list. */
export class UsedSessions {
  private readonly firstTurns = new Map<unknown, Turn>();
  private readonly listings = new Map<AgentProcess, Listing>();

  constructor(private readonly report: RuleContext["report"]) {}

  settled(request: ClientRequest): void {
    const { method, turn, params, mistake, result, resultInvalid } = request;
    if (method === "session/delete") this.firstTurns.delete(params.sessionId);
    else if (method === "session/list" && !mistake && result && !resultInvalid) this.addPage(request);
    else if (turn?.stopReason === "end_turn" && ranFreely(turn) && modelBehaved(turn) && !turn.prompt.startsWith("/"))
      this.firstTurns.set(turn.session.id, this.firstTurns.get(turn.session.id) ?? turn);
  }

  private addPage(page: ClientRequest): void {
    const { connection, params, result } = page;
    if (params.cursor == null) this.listings.set(connection, { first: page, cursor: undefined, ids: new Set() });
    const listing = this.listings.get(connection);
    if (!listing || listing.cursor !== (params.cursor ?? undefined)) return;
    for (const { sessionId } of objectsAt(result, "sessions"))
      if (this.firstTurns.has(sessionId)) listing.ids.add(sessionId);
    listing.cursor = result?.nextCursor;
    if (typeof listing.cursor === "string") return;
    this.listings.delete(connection);
    const fault = this.missingFrom(listing, page);
    if (fault) this.report(fault);
  }

  private missingFrom({ first, ids }: Listing, last: ClientRequest): Violation | undefined {
    const isDue = ({ session, endedAt = first.at, connection }: Turn): boolean =>
      (first.params.cwd ?? session.cwd) === session.cwd &&
      endedAt.event < first.at.event &&
      (awakeBetween(endedAt, first.at) >= PATIENCE.storing || (connection.exit?.at.event ?? Infinity) < first.at.event);
    const turn = [...this.firstTurns.values()].find((used) => !ids.has(used.session.id) && isDue(used));
    return (
      turn && {
        subject: "missing",
        severity: "warning",
        keyword: undefined,
        message: `The session ${show(turn.session.id)} had had a whole turn, and is not in the list${first.params.cwd ? " for its folder" : ""}.`,
        fix: "Store each session by the end of its first turn, with its cwd, and list every stored session of the given cwd.",
        evidence: [turn.endedAt, first.at, last.endedAt],
      }
    );
  }
}
