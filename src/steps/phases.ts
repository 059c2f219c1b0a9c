import { type Moment, type MomentName, partsOf } from "../driver/moments.js";
import type { TurnMoments } from "../driver/turn-moments.js";

const ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"];

const OF_REPLY: MomentName[] = ["model-request", "model-end", "held", "thought", "text", "chunk"];
const TURNING: MomentName[] = ["model-request", "permission", "permission-answer", "tool-end"];
/** These are polled for, so their place among the rest is not exact. */
const POLLED: MomentName[] = ["command-start", "command-end"];

/**
 * Names the part of a turn in which a cancel, aimed at `aim`, is about to be sent. It is the subject of findings, so it
 * is coarse enough to be the same in every run. A turn's first round has the names of the fixed cancel scenarios.
 */
export function phaseOf(moments: TurnMoments, aim: Moment): string {
  const aimed = partsOf(aim).name;
  const telling = aimed.startsWith("command") ? [...TURNING, ...POLLED] : TURNING;
  const passed = moments.boundaries.map(({ moment }) => partsOf(moment));
  const reply = OF_REPLY.includes(aimed) ? passed.findLast(({ name }) => name === "model-request") : undefined;
  const { name, nth = 1 } = reply ?? passed.findLast(({ name }) => telling.includes(name)) ?? {};
  const ordinal = ORDINALS[nth - 1] ?? "later";
  if (name === "tool-end" || name === "command-end") return `after-${ordinal}-tool`;
  if (name === "permission") return nth === 1 ? name : `${ordinal}-permission`;
  if (name === "permission-answer" || name === "command-start") return nth === 1 ? "tool" : `${ordinal}-tool`;
  if (nth > 1) return `${ordinal}-reply`;
  return moments.has("output") || moments.has("model-end") ? "mid-stream" : "before-first-update";
}
