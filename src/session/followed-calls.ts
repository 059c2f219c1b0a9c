import type { PartOutline, ServedCall } from "../trace/outline.js";
import { asAgentHadIt } from "./client-work.js";
import { hasRun, isAbout, lastPartOf, mayHaveDeclined, soleCall } from "./tool-effects.js";
import { isInOtherSetting, ranFreely, wasAnswered } from "./turn-facts.js";
import type { Conversation, Effect, Excerpt, ModelCall, Permission, ToolCall, Turn } from "./types.js";

/** One tool call of the scripted model, as the disk, the client and the model then saw it. */
export interface FollowedCall extends ServedCall {
  /** The request in whose reply it was made. */
  request: ModelCall;
  /** What was known of its job or file before the turn, and after it. Absent if nobody watched. */
  before?: Effect;
  after?: Effect;
  /** Unknown if nobody watched, or another call was about the same thing. */
  ran?: boolean;
  /** The client's view of it. */
  toolCall?: ToolCall;
  /** How the client answered for it, if it was asked. */
  answer?: string;
  /** Some call of its reply was not allowed, after which the agent may drop the rest. */
  isBesideRefusal: boolean;
  /** What the model was given under its id. */
  result?: PartOutline;
  evidence: (Excerpt | undefined)[];
}

/** A turn with more is a loop, in which calls cannot be told apart. */
const MOST_FOLLOWED = 50;

const followed = new WeakMap<Turn, FollowedCall[]>();

/** The sound calls that were served whole, in a turn that the client let run to its end. */
export const followedCalls = (turn: Turn): FollowedCall[] => allFollowed(turn).filter(({ flaw }) => !flaw);

/** The same for those that the model got wrong. */
export const flawedCalls = (turn: Turn): FollowedCall[] => allFollowed(turn).filter(({ flaw }) => flaw);

const allFollowed = (turn: Turn): FollowedCall[] => (mayHaveDeclined(turn) ? [] : callsServedIn(turn));

/** Both, and also those that the agent may have declined by right. */
export function callsServedIn(turn: Turn): FollowedCall[] {
  if (!ranFreely(turn) || !wasAnswered(turn) || turn.lackedTerminal) return [];
  const known = followed.get(turn) ?? follow(turn);
  followed.set(turn, known);
  return known;
}

/** What the disk showed of the work that a permission request was about. `isScripted` if nothing else can have done it. */
export function workAskedAbout(
  turn: Turn,
  permission: Permission,
): { effects: Effect[]; isScripted: boolean; kind: string } {
  const { paths, about, toolCallId, answer } = permission;
  const sole = soleCall(turn)?.calls?.[0];
  if (sole && !permission.isForeign) return { effects: turn.effects, isScripted: true, kind: sole };
  const own = followedCalls(turn).find(
    (call) => call.ran !== undefined && call.toolCall?.id === toolCallId && call.answer === answer,
  );
  const isNamed = ({ name }: Effect): boolean =>
    own ? name === own.before?.name : paths.includes(name) || about.includes(name);
  return { effects: turn.effects.filter(isNamed), isScripted: own !== undefined, kind: own?.kind ?? "tool" };
}

/** The commands and changes of files that were seen to happen in a turn. `isUnasked` if no permission covers them. */
export function workDone(turn: Turn, { turns }: Conversation): { call: FollowedCall; isUnasked: boolean }[] {
  const done = followedCalls(turn).filter(({ ran }) => ran);
  // One answer may hold for a whole turn, or for good.
  const mayBeCovered =
    done.length === 0 ||
    turn.garbled ||
    isInOtherSetting(turn) ||
    turn.permissions.length > 0 ||
    turns.some(({ permissions }) => permissions.some(({ isForGood }) => isForGood));
  return done.map((call) => ({ call, isUnasked: !mayBeCovered }));
}

function follow(turn: Turn): FollowedCall[] {
  const requests = turn.modelCalls.filter(({ serves, endedAt, hungUp }) => serves === "tools" && endedAt && !hungUp);
  const served = requests.flatMap((request) => request.reply?.calls.map((call) => ({ ...call, request })) ?? []);
  if (served.length > MOST_FOLLOWED) return [];
  // An update may reach us after the next request, which comes another way. Where each call is shown, the order tells.
  const isInOrder =
    turn.toolCalls.length === served.length &&
    served.every(({ request }, index) => (turn.toolCalls[index]?.at.event ?? 0) > request.at.event);
  return served.map((call) => {
    const { request, id, kind } = call;
    const isInRound = ({ at }: { at: Excerpt }): boolean =>
      at.event > request.at.event && at.event < (request.followUp?.at.event ?? Number.POSITIVE_INFINITY);
    const effects = turn.effects.filter((effect) => isAbout(call, effect));
    const [before, after] = asAgentHadIt(
      turn,
      effects[0],
      effects.findLast(({ at }) => at.event > (turn.endedAt?.event ?? 0)),
    );
    const actors = served.filter((other) => before && other.kind !== "read" && isAbout(other, before));
    const ofRound = turn.toolCalls.filter((one, index) =>
      isInOrder ? served[index]?.request === request : isInRound(one),
    );
    const toolCall = shownAs(call, before && lastPartOf(before.name), turn.toolCalls, ofRound);
    const permissions = turn.permissions.filter(isInRound);
    const permission =
      permissions.findLast(({ toolCallId }) => toolCallId === toolCall?.id) ??
      (request.calls?.length === 1 ? permissions.at(-1) : undefined);
    return {
      ...call,
      before,
      after,
      ran: after && kind !== "read" && actors.length === 1 ? hasRun(after) : undefined,
      toolCall,
      answer: permission?.answer,
      isBesideRefusal: permissions.some(({ answer }) => answer !== "allowed"),
      result: request.followUp?.parts.find((part) => part.kind === "result" && part.id === id),
      evidence: [
        request.at,
        toolCall?.endedAt ?? toolCall?.at,
        permission?.answeredAt,
        request.followUp?.at ?? turn.endedAt,
        after?.at,
      ],
    };
  });
}

/** Agents may give the client ids of their own, so a call is also known by what it is about, or by being the only one. */
function shownAs(
  { id, request }: ServedCall & { request: ModelCall },
  subject: string | undefined,
  all: ToolCall[],
  ofRound: ToolCall[],
): ToolCall | undefined {
  const about = ofRound.filter(({ shown }) => subject !== undefined && shown?.about.includes(subject));
  // An agent may show its review of a call as another call.
  const isWork = ({ kind }: ToolCall): boolean => kind !== "think";
  const candidates = ofRound.length > 1 ? ofRound.filter(isWork) : ofRound;
  return (
    all.find((call) => call.id.includes(id)) ??
    about.findLast(isWork) ??
    about.at(-1) ??
    (request.calls?.length === 1 && candidates.length === 1 ? candidates[0] : undefined)
  );
}
