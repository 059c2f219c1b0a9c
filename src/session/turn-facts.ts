import { isActive, soundsReadOnly } from "../protocol/accessors.js";
import { REDACTED } from "../trace/events.js";
import { marksIn } from "../trace/marks.js";
import { awakeBetween } from "./clock.js";
import { PATIENCE } from "./patience.js";
import type {
  Cancel,
  ClientRequest,
  Conversation,
  Excerpt,
  Exchange,
  ModelCall,
  ObservedSession,
  Transcript,
  Turn,
} from "./types.js";

/** Whether a reply came in time, be it a result or an error. */
export const wasAnswered = ({ ending }: Exchange): boolean => ending === "result" || ending === "error";

/** Whether any of a turn's permission requests went without being allowed. */
export const permissionWithheld = (turn: Turn): boolean => turn.permissions.some(({ answer }) => answer !== "allowed");

/** In v2, an option that rejects may also stop the agent, which then says `cancelled`. */
export const mayStopAtRefusal = (turn: Turn): boolean => turn.connection.version === 2 && permissionWithheld(turn);

/** A request whose params set a session up. In v2 a resume takes all that a session/new does. */
export const setsSessionUp = ({ method, connection }: ClientRequest): boolean =>
  method === "session/new" || (method === "session/resume" && connection.version === 2);

export const isAtWork = (session: ObservedSession | undefined): boolean => isActive(session?.work?.state);

/** Whether a session has work that no prompt of the client's is open for: a child's, or what the agent began itself. */
export const worksUnprompted = ({ child, work }: ObservedSession): boolean =>
  child !== undefined || isActive(work?.state);

export const hasOutput = ({ outputs }: Turn): boolean => outputs > 0;

export const isHeldByModel = (turn: Turn): boolean => turn.modelCalls.some((call) => call.heldAt && !call.endedAt);

/** Whether the agent sat a held request out. One that its scenario let finish right at the cancel shows nothing. */
export const outlivedCancel = ({ heldAt, endedAt, hungUp }: ModelCall, cancel: Cancel): boolean =>
  heldAt !== undefined && endedAt !== undefined && !hungUp && awakeBetween(cancel.at, endedAt) >= PATIENCE.cancel;

/** A reply that looked held at the cancel, but that its scenario had just let go, so the turn could end by itself. */
export function wasLetGoAtCancel(call: ModelCall, { cancel, endedAt: turnEnd }: Turn): boolean {
  const { heldAt, endedAt, hungUp } = call;
  if (!cancel || !turnEnd || !heldAt || !endedAt || hungUp || outlivedCancel(call, cancel)) return false;
  return heldAt.event < cancel.at.event && cancel.at.event < endedAt.event && endedAt.event < turnEnd.event;
}

export const hasOpenToolCall = (turn: Turn): boolean =>
  turn.toolCalls.some(({ status }) => status === "pending" || status === "in_progress");

/** A turn in which the scripted model did nothing but answer. */
export function modelBehaved(turn: Turn): boolean {
  return (
    !turn.fullContext?.refusals.length && turn.modelCalls.every(({ serves }) => serves === "text" || serves === "tools")
  );
}

/** A turn in which the scripted model ended a reply without a word. */
export const modelSaidNothing = ({ modelCalls }: Turn): boolean =>
  modelCalls.some(({ serves, text }) => serves === "text" && text?.trim() === "");

/** A turn that the client let run: no cancel, no close, no second prompt. */
export function ranFreely(turn: Turn): boolean {
  return !turn.cancel && !turn.disturbedBy;
}

/** The same, but the client may have left or given up in the end. */
export function wasLeftAlone({ cancel, disturbedBy, timeout }: Turn): boolean {
  return !cancel && (!disturbedBy || disturbedBy === "timeout" || (disturbedBy === "eof" && timeout !== undefined));
}

export function succeeded(turn: Turn): boolean {
  return ranFreely(turn) && turn.stopReason !== undefined && turn.stopReason !== "cancelled";
}

/** More characters in a session's latest prompts than a small model's context holds. */
const LONG_PROMPTS = { characters: 80_000, turns: 5 };

function mayBeFull(turn: Turn): boolean {
  if (turn.earlier?.fullContext) return !turn.earlier.shortened;
  const turns = [...turnsBefore(turn, LONG_PROMPTS.turns), turn];
  const characters = turns.reduce((sum, { request }) => sum + request.length, 0);
  return characters > LONG_PROMPTS.characters;
}

/** A turn that did not ask the scripted model, which had refused the agent's key, or whose context may be full. */
export function isLockedOut(turn: Turn): boolean {
  const { connection, at, modelCalls, script } = turn;
  if (modelCalls.length > 0) return false;
  return (
    (connection.lockedOutAt?.event ?? at.event) < at.event ||
    (script !== undefined && turn.earlier !== undefined && mayBeFull(turn))
  );
}

/** A turn that did not reach the scripted model just after another model was chosen, which may be served elsewhere. */
export function wentToOtherModel({ script, modelCalls, modelOption, previous }: Turn): boolean {
  return (
    script !== undefined && modelCalls.length === 0 && previous !== undefined && previous.modelOption !== modelOption
  );
}

/** A session's first turn, with the user's own settings. Any other may be in another mode, or with another model. */
export function isAsConfigured({ earlier, connection, at }: Turn, { adjustedAt }: Conversation): boolean {
  return !earlier && !connection.flags && !(adjustedAt && adjustedAt.event < at.event);
}

/** The ids of the options, other than the model, that two turns both had, and with different values. */
export const optionsChanged = ({ choices, modelOption }: Turn, other: Turn): string[] =>
  Object.entries(choices).flatMap(([id, value]) =>
    value !== modelOption && Object.hasOwn(other.choices, id) && other.choices[id] !== value ? id : [],
  );

/** A turn with flags, or in another mode or with other options than its session's first. Those may allow or forbid anything. */
export function isInOtherSetting(turn: Turn): boolean {
  const { first = turn, mode, connection } = turn;
  return connection.flags !== undefined || mode !== first.mode || optionsChanged(turn, first).length > 0;
}

export const isInReadOnlyMode = ({ mode }: Turn): boolean => mode !== undefined && soundsReadOnly(mode);

/** A turn just after a change to a mode such as plan. */
export function enteredReadOnlyMode(turn: Turn): boolean {
  return isInReadOnlyMode(turn) && turn.earlier !== undefined && turn.earlier.mode !== turn.mode;
}

/** What the agent says while a change of a setting awaits its reply is about that, and no part of an answer. */
export const isBeingChanged = ({ lastChange }: ObservedSession): boolean =>
  lastChange !== undefined && !lastChange.ending;

/** The marks in what the user typed. */
export const typedMarks = ({ marks }: Turn): string[] =>
  marks.flatMap(({ mark, block }) => (block === "text" ? mark : []));

/** The marks of the answer with which the scripted model ended a turn. */
export function answerMarks({ modelCalls }: Turn): string[] {
  const last = modelCalls.at(-1);
  return last?.serves === "text" && last.endedAt && !last.hungUp ? marksIn(last.text) : [];
}

/** The session's latest turns before this one, in any process, oldest first. */
export function turnsBefore(turn: Turn, most: number): Turn[] {
  const turns: Turn[] = [];
  for (let other = turn.earlier; other && turns.length < most; other = other.earlier) turns.unshift(other);
  return turns;
}

/** The stretches of a text that a saved trace still holds as they were. A streamed secret may have left its start. */
export function legibleParts(text: string): string[] {
  const withoutLastWord = (part: string): string => part.slice(0, part.slice(0, -3).lastIndexOf(" ") + 1);
  return text.split(REDACTED).map((part, index, { length }) => (index === length - 1 ? part : withoutLastWord(part)));
}

export const legiblePart = (text: string): string =>
  legibleParts(text).reduce((longest, part) => (part.length > longest.length ? part : longest));

/** The model was asked during the turn, but each request got a side call's answer. */
export const hadOnlySideCalls = ({ modelCalls, lastSideCall }: Turn): boolean =>
  modelCalls.length === 0 && lastSideCall !== undefined;

/** A turn that went on for long enough to ask a model. */
export const wasDueAtModel = ({ cancel, outputs }: Turn): boolean => !cancel || outputs > 0;

/** Where a transcript's first message of the user or the agent began. */
export const firstMessageAt = ({ items }: Transcript): Excerpt | undefined =>
  items.find(({ type }) => type === "user" || type === "agent")?.at;

/** Whether a transcript shows anything of this speaker. */
export const hasSpoken = ({ items }: Transcript, speaker: "user" | "agent"): boolean =>
  items.some(({ type, text, attachments }) => type === speaker && text.length + attachments.length > 0);

/** The user or the provider has told the agent to clear or compact its history. */
export function hadToShorten({ prompt, command, fullContext }: Turn): boolean {
  const isHarmless = command !== undefined && !/clear|compact|compress|new|reset|undo|rewind/i.test(command);
  return (prompt.startsWith("/") && !isHarmless) || fullContext !== undefined;
}
