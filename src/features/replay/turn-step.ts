// Rebuilds a recorded turn: what its model must have replied, the user's answers, and where its cancel fell.
import { type MomentName, momentOf } from "../../drive/moments.js";
import type { CancelPoint, JobKind, PromptStep, ScriptedReply } from "../../drive/steps/types.js";
import type { RecordedCall, RecordedRound, RecordedTurn } from "./recorded-turn.js";

const MOST_ROUNDS = 10;
const MOST_CALLS_AT_ONCE = 5;
/** A cancel this soon after its prompt left the client with it. */
const IMMEDIATE_MS = 5;
const LONGEST_DELAY_MS = 2000;
/** Time for the text before a hold to reach the client. */
const STREAMING = "200ms";
/** A token has up to four words, so the last one, which is held back, is all from here. */
const UNSAID = "And so it continues.";

const ENDS = new Map<string | undefined, ScriptedReply["end"]>([
  ["max_tokens", "max-tokens"],
  ["refusal", "refusal"],
]);

type Rebuilt = Pick<PromptStep, "model" | "permission" | "cancel">;

export interface Rebuilding {
  /** Makes recorded text fit for a step. */
  text(recorded: string): string;
  remark(text: string): void;
}

const delay = (ms: number): string | undefined =>
  ms > IMMEDIATE_MS ? `${Math.round(Math.min(ms, LONGEST_DELAY_MS))}ms` : undefined;

function shortened({ cancels }: RecordedTurn, point: CancelPoint): PromptStep["cancel"] {
  const times = cancels > 1 ? Math.min(cancels, 10) : undefined;
  return point.after || point.latest || times ? { ...point, times } : point.at;
}

/** With the agent's own model, all that can be repeated is when the cancel came. */
export function unscriptedTurn(turn: RecordedTurn): Rebuilt {
  const { rounds, cancelledAfterMs } = turn;
  if (cancelledAfterMs === undefined) return {};
  const open = rounds.at(-1)?.calls ?? [];
  if (open.some(({ state }) => state === "asking")) return { cancel: shortened(turn, { at: "permission" }) };
  if (rounds.length === 0) return { cancel: shortened(turn, { at: "prompt", after: delay(cancelledAfterMs) }) };
  return { cancel: shortened(turn, { at: open.length > 0 ? "tool" : "chunk" }) };
}

/** `isHeld`: something else is sent in the middle of it. */
export function scriptedTurn(turn: RecordedTurn, isHeld: boolean, { text, remark }: Rebuilding): Rebuilt {
  const rounds = turn.rounds
    .slice(-MOST_ROUNDS)
    .map((round) => ({ ...round, calls: round.calls.slice(-MOST_CALLS_AT_ONCE) }));
  const calls = rounds.flatMap((round) => round.calls);
  if (calls.length > 0)
    remark(
      "A harmless command stands in for each recorded tool call, so no recorded command or write is run. In a saved file, call: { name: … } can take the place of job.",
    );
  if (calls.length < turn.rounds.flatMap((round) => round.calls).length)
    remark(
      `Of a long turn, only the last ${MOST_ROUNDS} rounds are played, with up to ${MOST_CALLS_AT_ONCE} calls each.`,
    );
  if (turn.hasPlan) remark("Plans are left out.");

  const point = turn.cancelledAfterMs === undefined ? undefined : cancelPoint(rounds, turn.cancelledAfterMs);
  const longOne = point?.at === "command" ? calls.find(({ state }) => state === "running") : undefined;
  const replies = rounds.map(({ think, say, calls: own }): ScriptedReply => {
    const jobs = own.map((call): JobKind => (call === longOne ? "long" : "quick"));
    return { think: text(think) || undefined, say: text(say) || undefined, job: jobs.length > 1 ? jobs : jobs[0] };
  });
  const last = rounds.at(-1)?.calls.length === 0 ? replies.pop() : undefined;
  const model = [...replies, lastReply(turn, last, isHeld || point !== undefined, remark)];
  const answers = calls.map(({ answer }) => answer);
  return {
    model: model.length > 1 ? model : model[0],
    permission: new Set(answers).size > 1 ? answers : answers[0],
    cancel: point && shortened(turn, point),
  };
}

function lastReply(
  turn: RecordedTurn,
  shown: ScriptedReply | undefined,
  isHeld: boolean,
  remark: Rebuilding["remark"],
): ScriptedReply {
  if (isHeld)
    return {
      ...shown,
      say: `${shown?.say?.trimEnd() ?? ""} ${UNSAID}`.trim(),
      hold: !shown ? "before-first-token" : shown.say ? "before-last-token" : "after-first-token",
    };
  if (!turn.hasFailed) return { ...shown, say: shown?.say ?? "Done.", end: ENDS.get(turn.stopReason) };
  remark("Why a turn ended with an error does not show on the wire. A failure of the model stands in for that.");
  return shown?.say ? { ...shown, end: "cut" } : { fail: 400 };
}

function cancelPoint(rounds: RecordedRound[], afterMs: number): CancelPoint {
  const calls = rounds.flatMap((round) => round.calls);
  const nth = (name: MomentName, state: RecordedCall["state"]): CancelPoint | undefined => {
    const index = calls.findIndex((call) => call.state === state);
    return index < 0 ? undefined : { at: momentOf(name, index + 1), latest: "held" };
  };
  const last = rounds.at(-1);
  if (!last) return { at: "prompt", after: delay(afterMs), latest: delay(afterMs) ? "held" : undefined };
  if (last.calls.length === 0) return { at: "held", after: STREAMING };
  const running: CancelPoint | undefined = calls.some(({ state }) => state === "running")
    ? { at: "command", latest: "held" }
    : undefined;
  return (
    nth("permission", "asking") ??
    running ??
    nth("tool", "pending") ?? { at: momentOf("tool-end", calls.length), after: delay(afterMs), latest: "held" }
  );
}
