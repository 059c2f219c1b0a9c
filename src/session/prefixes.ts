// A provider's cache serves only the start that a request shares with an earlier one: model, tools, then messages.
import type { RequestOutline } from "../trace/outline.js";
import { endedFull } from "./full-context.js";
import { marksOf, sizeOf, sizeOfPart } from "./outlines.js";
import type { ModelCall, ObservedSession, Prefix, Turn } from "./types.js";

/** A tool or a part of a message, without its cache marks. */
interface Piece {
  key: string;
  size: number;
  /** The index of its message. */
  message?: number;
}

interface Sent {
  outline: RequestOutline;
  pieces: Piece[];
  call: ModelCall;
  turn: Turn;
  /** The client's latest change of a setting, and the mode, by then. */
  settings: unknown[];
}

function piecesOf({ tools, messages }: RequestOutline): Piece[] {
  return [
    ...tools.map(({ name, digest, length = 0 }) => ({ key: `${name} ${digest}`, size: length })),
    ...messages.flatMap(({ role, parts }, message) =>
      parts.map((part) => ({
        key: `${role} ${part.kind} ${part.id} ${part.digest}`,
        size: sizeOfPart(part),
        message,
      })),
    ),
  ];
}

const hasDigests = ({ messages }: RequestOutline): boolean =>
  messages.some(({ parts }) => parts.some(({ digest }) => digest));

/** Whether the client, or the scripted model, gave the agent a reason to begin otherwise. */
function wasProvoked(before: Sent, now: Sent): boolean {
  const { turn } = now;
  const hasCommand = (one: Turn | undefined): boolean => one?.prompt.startsWith("/") === true;
  const isNewTurn = turn !== before.turn;
  return (
    now.settings.some((value, index) => value !== before.settings[index]) ||
    turn.fullContext !== undefined ||
    (isNewTurn && (turn.afterRestore !== undefined || endedFull(turn.earlier))) ||
    (isNewTurn && (hasCommand(turn) || hasCommand(turn.earlier)))
  );
}

/** Where what the agent added for a request's own turn begins. It may attach passing context to that. */
function ownStartOf({ messages, promptAt = 0 }: RequestOutline): number {
  const lastReply = messages.slice(0, promptAt).findLastIndex(({ role }) => role === "assistant");
  const afterInstructions = messages.findIndex(({ role }) => role === "user");
  return Math.max(lastReply + 1, afterInstructions);
}

function changeAt(index: number, before: Sent, now: Sent): Prefix["change"] {
  const [old, fresh] = [before.pieces[index], now.pieces[index]];
  if (before.outline.model !== now.outline.model) return { place: "model" };
  if (!old) return undefined;
  if (old.message === undefined || (fresh && fresh.message === undefined))
    return { place: "tools", tool: (now.outline.tools[index] ?? before.outline.tools[index])?.name };
  const { messages } = before.outline;
  if (old.message >= ownStartOf(before.outline)) return { place: "end" };
  const isAhead = (of: typeof messages, at = -1): boolean =>
    of[at]?.role === "system" && !of.slice(0, at).some(({ role }) => role === "user");
  if (isAhead(messages, old.message) || isAhead(now.outline.messages, fresh?.message)) return { place: "system" };
  const earlier = messages.slice(0, old.message).filter(({ role }) => role !== "system");
  const firstPrompt = earlier.findIndex(({ role }) => role === "user");
  const isFirst = firstPrompt < 0 || earlier.slice(firstPrompt).every(({ role }) => role === "user");
  return { place: "messages", message: earlier.length + 1, isFirst };
}

/** Sets each request of a session's turns against the one before it, in the same process. */
export class PrefixFold {
  private readonly latest = new WeakMap<ObservedSession, Sent>();
  private readonly summaries = new Set<string>();
  private summarisedAt = 0;

  push(call: ModelCall, outline: RequestOutline, turn: Turn | undefined): void {
    if (call.summaryMark) {
      this.summaries.add(call.summaryMark);
      this.summarisedAt = call.at.event;
    }
    if (!turn || !hasDigests(outline) || outline.form?.partial) return;
    const { session } = turn;
    const before = this.latest.get(session);
    const now = { outline, pieces: piecesOf(outline), call, turn, settings: [session.lastChange, session.mode] };
    const isComparable = before?.turn.connection === turn.connection && !wasProvoked(before, now);
    // A request without the usual tools may be a side call that went unrecognised.
    if (isComparable && outline.tools.length === 0 && before.outline.tools.length > 0) return;
    this.latest.set(session, now);
    if (isComparable && (before.outline.tools.length > 0 || outline.tools.length === 0))
      call.prefix = this.prefixOf(before, now);
  }

  private prefixOf(before: Sent, now: Sent): Prefix | undefined {
    const differs = before.pieces.findIndex(({ key }, index) => key !== now.pieces[index]?.key);
    const kept = before.outline.model !== now.outline.model ? 0 : differs < 0 ? before.pieces.length : differs;
    const change = changeAt(kept, before, now);
    // The tools of an MCP server may come late, or change.
    const mayHaveNewTools = now.turn.connection.hasMcpServers || before.call.calls?.includes("search");
    if ((change?.place === "tools" || change?.place === "system") && mayHaveNewTools) return undefined;
    if (change && this.isCompacted(before, now, change)) return undefined;
    return {
      earlierAt: before.call.at,
      shared: before.pieces.slice(0, kept).reduce((sum, { size }) => sum + size, 0),
      repeated: Math.min(sizeOf(before.outline), sizeOf(now.outline)),
      change,
    };
  }

  private isCompacted(before: Sent, now: Sent, { place }: NonNullable<Prefix["change"]>): boolean {
    if (place === "model" || place === "tools") return false;
    // The agent may have found no use for the scripted model's summary.
    if (this.summarisedAt > before.call.at.event && sizeOf(now.outline) < sizeOf(before.outline)) return true;
    const known = marksOf(before.outline);
    const hasNewSummary = [...marksOf(now.outline)].some((mark) => this.summaries.has(mark) && !known.has(mark));
    return hasNewSummary || (now.call.abridges === true && (place !== "system" || !before.call.abridges));
  }
}
