import { PHASES } from "../../trace/phases.js";
import { type Moment, type MomentName, parseMoment } from "../moments.js";
import type { TurnMoments } from "../turn-moments.js";

const OF_REPLY: MomentName[] = ["model-request", "model-end", "held", "thought", "text", "chunk"];
const TURNING: MomentName[] = ["model-request", "permission", "permission-answer", "tool-end"];
/** These are polled for, so their place among the rest is not exact. */
const POLLED: MomentName[] = ["command-start", "command-end"];

/**
 * Names the part of a turn in which a cancel, aimed at `aim`, is about to be sent. It is the subject of findings, so it
 * is coarse enough to be the same in every run.
 */
export function phaseOf(moments: TurnMoments, aim: Moment): string {
  const { name: aimed, nth: aimedNth } = parseMoment(aim);
  // The request is left open, so the turn is still there, whatever else has come meanwhile.
  if (aimed === "permission") return PHASES.permission(aimedNth);
  const telling = aimed.startsWith("command") ? [...TURNING, ...POLLED] : TURNING;
  const passed = moments.boundaries.map(({ moment }) => parseMoment(moment));
  const reply = OF_REPLY.includes(aimed) ? passed.findLast(({ name }) => name === "model-request") : undefined;
  const { name, nth = 1 } = reply ?? passed.findLast(({ name }) => telling.includes(name)) ?? {};
  if (name === "tool-end" || name === "command-end") return PHASES.afterTool(nth);
  if (name === "permission") return PHASES.permission(nth);
  if (name === "permission-answer" || name === "command-start") return PHASES.tool(nth);
  if (nth > 1) return PHASES.laterReply(nth);
  return moments.has("output") || moments.has("model-end") ? "mid-stream" : "before-first-update";
}
