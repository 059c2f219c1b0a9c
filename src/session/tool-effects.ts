import { show } from "../support/text.js";
import type { ServedCall } from "../trace/outline.js";
import {
  enteredReadOnlyMode,
  isInOtherSetting,
  isInReadOnlyMode,
  permissionWithheld,
  ranFreely,
  wasAnswered,
} from "./turn-facts.js";
import type { Effect, Excerpt, ModelCall, Turn } from "./types.js";

export const hasRun = ({ state }: Effect): boolean => state !== "expected" && state !== "absent";

/** Why a rule did not judge such work. */
export const MAY_HAVE_DECLINED =
  'a mode such as plan, or a review by a model, may have declined the call; name one that lets tools run as "mode" in the config';

export const lastPartOf = (path: string): string => path.split(/[\\/]/).at(-1) ?? path;

export function isAbout({ path, input }: ServedCall, { name }: Effect): boolean {
  return path === undefined ? input.includes(name) : lastPartOf(path) === lastPartOf(name);
}

/** A reviewer gets its verdict from us, and may not have been able to read it. One that led to a question let the call by. */
export function mayBeBlockedByReview({ permissions }: Turn, request: ModelCall, callId: string): boolean {
  const reviewedAt = request.reviewedAt?.[callId];
  const roundEnd = request.followUp?.at.event ?? Number.POSITIVE_INFINITY;
  if (!reviewedAt) return false;
  return (
    request.calls?.length !== 1 || !permissions.some(({ at }) => at.event > reviewedAt.event && at.event < roundEnd)
  );
}

/** Whether the user has just rejected a tool for good. */
const followsNever = ({ earlier }: Turn): boolean =>
  earlier?.permissions.some(({ answer, isForGood }) => isForGood && answer === "rejected") === true;

/** A mode such as plan may decline any work. Some let it through once it is allowed, and that work is judged. */
export function mayHaveDeclined(turn: Turn): boolean {
  const { effects } = turn;
  const didNothing = effects.length > 0 && !effects.some(hasRun) && !permissionWithheld(turn);
  const isUndone = (call: ServedCall): boolean => {
    const own = effects.filter((effect) => isAbout(call, effect));
    return !call.flaw && own.length > 0 && !own.some(hasRun);
  };
  const mayBeBlocked =
    !permissionWithheld(turn) &&
    turn.modelCalls.some((request) =>
      request.reply?.calls.some((call) => mayBeBlockedByReview(turn, request, call.id) && isUndone(call)),
    );
  const mayBeForbidden =
    isInOtherSetting(turn) &&
    !permissionWithheld(turn) &&
    turn.modelCalls.some(({ reply }) => reply?.calls.some(isUndone));
  const wasNotTried = didNothing && (isInOtherSetting(turn) || followsNever(turn));
  return (
    mayBeBlocked || mayBeForbidden || wasNotTried || enteredReadOnlyMode(turn) || (didNothing && isInReadOnlyMode(turn))
  );
}

/** The model's request that called a tool, if the scripted model called exactly one in the turn. */
export function soleCall({ modelCalls }: Turn): ModelCall | undefined {
  const [sole, other] = modelCalls.filter(({ calls }) => calls);
  return !other && sole?.calls?.length === 1 && !sole.reply?.calls[0]?.flaw ? sole : undefined;
}

export interface CallOutcome {
  kind: string;
  ran: boolean;
  /** A sentence on what the agent reported back to its model. */
  toldModel: string;
  blamesTerminal: boolean;
  /** Both the client and the model were told that it failed, as they are when the agent's own policy forbids it. */
  wasOpenlyRefused: boolean;
  evidence: (Excerpt | undefined)[];
}

/** What came of a turn's one scripted tool call, if the client did nothing to stop it. */
export function outcomeOfCall(turn: Turn, kind: string): CallOutcome | undefined {
  const call = soleCall(turn);
  const last = turn.effects.at(-1);
  if (call?.calls?.[0] !== kind || !last || !turn.endedAt || last.at.event < turn.endedAt.event) return undefined;
  if (!ranFreely(turn) || permissionWithheld(turn) || turn.lackedTerminal) return undefined;
  if (!wasAnswered(turn) || mayHaveDeclined(turn)) return undefined;
  const result = turn.modelCalls.at(-1)?.toolResult;
  return {
    kind,
    ran: turn.effects.some(hasRun),
    toldModel: result ? `The model was told ${show(result, 300)}.` : "The model was told nothing.",
    blamesTerminal: /\bterminal\b/i.test(result ?? turn.error?.message ?? ""),
    wasOpenlyRefused: Boolean(result) && turn.toolCalls.some(({ status }) => status === "failed"),
    evidence: [call.at, turn.permissions[0]?.answeredAt, turn.endedAt, last.at],
  };
}
