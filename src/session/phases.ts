// The names of a turn's parts. They are subjects of findings, so they are coarse enough to be the same in every run.
import { awakeBetween } from "./clock.js";
import { PATIENCE } from "./patience.js";
import { hasRun } from "./tool-effects.js";
import type { Cancel, Excerpt, Turn } from "./types.js";

const ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"];

const ordinalOf = (nth: number): string => ORDINALS[nth - 1] ?? "later";

const PHASES = {
  permission: (nth: number): string => (nth === 1 ? "permission" : `${ordinalOf(nth)}-permission`),
  tool: (nth: number): string => (nth === 1 ? "tool" : `${ordinalOf(nth)}-tool`),
  afterTool: (nth: number): string => `after-${ordinalOf(nth)}-tool`,
  laterReply: (nth: number): string => `${ordinalOf(nth)}-reply`,
};

/** `waiting`: for the model or for a permission's answer. */
export type PhaseKind = "waiting" | "tool" | "after-tool";

const NTHS = Array.from({ length: ORDINALS.length + 1 }, (_, index) => index + 1);

const ofKind = (kind: PhaseKind, names: string[]): { name: string; kind: PhaseKind }[] =>
  names.map((name) => ({ name, kind }));

/** The order of the parts within one round, whether its tools run at once or one by one. */
export const PHASES_IN_ROUND = [
  ...ofKind("waiting", ["immediate", "before-first-update", "mid-stream", ...NTHS.slice(1).map(PHASES.laterReply)]),
  ...ofKind("waiting", NTHS.map(PHASES.permission)),
  ...ofKind("tool", NTHS.map(PHASES.tool)),
  ...ofKind("after-tool", NTHS.map(PHASES.afterTool)),
];

/**
 * The part of a turn in which the agent met what the client sent at `at`. How many tools come before a user's Stop is
 * chance, so in a recording the parts are not numbered.
 */
export function phaseAt(turn: Turn, at: Excerpt, isRecording: boolean): string {
  const { permissions, modelCalls, toolCalls, effects } = turn;
  const had = (event: Excerpt | undefined): event is Excerpt => event !== undefined && event.event < at.event;
  const isNumbered = !isRecording || modelCalls.length > 0;

  const open = permissions.findIndex(
    (one) => had(one.at) && !had(one.answeredAt) && !one.withdrawn && !one.session?.child,
  );
  if (open >= 0) return PHASES.permission(isNumbered ? open + 1 : 1);
  if (turn.forms.some((form) => had(form.at) && !had(form.answeredAt))) return "form";

  const requests = modelCalls.map((call) => call.at).filter(had);
  const answers = permissions.map(({ answeredAt }) => answeredAt).filter(had);
  const ends = toolCalls.map(({ endedAt }) => endedAt).filter(had);
  const running = toolCalls.filter((call) => had(call.at) && !had(call.endedAt));
  const lastOf = (events: Excerpt[]): number => events.reduce((last, { event }) => Math.max(last, event), 0);
  const [asked, answered, ended] = [lastOf(requests), lastOf(answers), lastOf(ends)];

  if (isNumbered && answered > Math.max(asked, ended)) return PHASES.tool(answers.length);
  // Agents call a tool `in_progress` before they ask for it, so where its work is watched, only that counts.
  const started = new Set(effects.filter((effect) => had(effect.at) && hasRun(effect)).map(({ name }) => name)).size;
  const isWatched = requests.length > 0 && effects.length > 0;
  const isNew = running.some((call) => call.at.event > Math.max(asked, ended));
  if (!isNumbered && running.length > 0) return PHASES.tool(1);
  if (isNew && (!isWatched || started > ends.length)) return PHASES.tool(Math.max(started, ends.length + 1));
  if (isNumbered && ended > asked) return PHASES.afterTool(ends.length);
  if (requests.length > 1) return PHASES.laterReply(requests.length);
  if (had(turn.firstOutputAt) || had(modelCalls[0]?.endedAt)) return "mid-stream";
  return requests.length === 0 && awakeBetween(turn.at, at) <= PATIENCE.sameWrite ? "immediate" : "before-first-update";
}

/** The phase of a cancel, with what only the rest of the trace shows. */
export function settledPhase({ at, permissions, modelCalls }: Turn, cancel: Cancel): string {
  const last = modelCalls.at(-1);
  // A cancel that crossed a permission request on the wire met the agent at that request.
  const crossed = permissions.findIndex((one) => one.at.event > cancel.at.event);
  if (crossed >= 0 && !cancel.heldBy && last && last.at.event < cancel.at.event) return PHASES.permission(crossed + 1);
  // A stall of ours between the prompt and its cancel may have been noticed only afterwards.
  const wasUnasked = modelCalls.every((call) => call.at.event > cancel.at.event);
  const isImmediate = wasUnasked && !cancel.point && awakeBetween(at, cancel.at) <= PATIENCE.sameWrite;
  return isImmediate && cancel.phase === "before-first-update" ? "immediate" : cancel.phase;
}
