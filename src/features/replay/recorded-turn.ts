import type { Permission, TranscriptItem, Turn } from "../../session/types.js";

/** The scripted model streams a reply a few words at a time. */
const LONGEST_REPLY = 4000;

export interface RecordedCall {
  state: "pending" | "asking" | "running" | "over";
  answer: "allow" | "reject" | "error";
}

/** What the agent showed of one reply of its model. */
export interface RecordedRound {
  think: string;
  say: string;
  calls: RecordedCall[];
}

/** One turn of a recording. What came after its cancel is left out, so that it is as it was just then. */
export interface RecordedTurn {
  rounds: RecordedRound[];
  /** From the last thing that it showed, or else from its prompt, to its cancel. */
  cancelledAfterMs?: number;
  cancels: number;
  stopReason?: string;
  hasFailed?: boolean;
  hasPlan: boolean;
}

/** A client may withdraw its dialog just before it sends the cancel, so `cancelled` is no answer. */
const ANSWERS = {
  allowed: "allow",
  rejected: "reject",
  error: "error",
  unoffered: "error",
  cancelled: undefined,
} as const;

/** Also gives the number of the event at which the call was over. */
function callOf({ status, endedAt }: Partial<TranscriptItem>, asked: Permission | undefined): [RecordedCall, number] {
  const answer = asked ? ANSWERS[asked.answer ?? "cancelled"] : "allow";
  const overAt = (answer && answer !== "allow" ? asked?.answeredAt : endedAt)?.event;
  const state = !answer ? "asking" : asked || status === "in_progress" ? "running" : "pending";
  return [{ state: overAt ? "over" : state, answer: answer ?? "allow" }, overAt ?? Number.POSITIVE_INFINITY];
}

/** The turn as it stands. A round is taken to be over when all its calls are. */
export function shownIn(turn: Turn | undefined): Pick<RecordedTurn, "rounds" | "hasPlan"> {
  const items = turn?.transcript.items ?? [];
  const own = turn?.permissions.filter(({ session }) => session === turn.session) ?? [];
  const asked = new Map(own.map((permission) => [permission.toolCallId, permission]));
  const ids = new Set(items.map(({ type, id }) => type === "tool_call" && id));
  // In v2 a permission request may be about a command that is no tool call.
  const bare = [...asked].flatMap(([id, { at }]) =>
    ids.has(id) ? [] : ({ type: "tool_call", id, at, text: "" } as const),
  );
  const rounds: RecordedRound[] = [];
  let overAt = 0;
  for (const item of [...items, ...bare].sort((a, b) => a.at.event - b.at.event)) {
    if (item.type !== "agent" && item.type !== "thought" && item.type !== "tool_call") continue;
    const last = rounds.at(-1);
    const round =
      last && (last.calls.length === 0 || overAt > item.at.event) ? last : { think: "", say: "", calls: [] };
    if (round !== last) rounds.push(round);
    if (item.type === "tool_call") {
      const [call, endedAt] = callOf(item, asked.get(item.id));
      round.calls.push(call);
      overAt = Math.max(overAt, endedAt);
    } else {
      const key = item.type === "agent" ? "say" : "think";
      round[key] = (round[key] + item.text).slice(0, LONGEST_REPLY);
    }
  }
  return { rounds, hasPlan: items.some(({ type }) => type === "plan") };
}
