import type { Step } from "../../drive/steps/types.js";
import { sameFinding } from "../../judge/engine/baseline.js";
import type { TraceResult } from "../../judge/engine/trace-result.js";
import type { Finding } from "../../judge/results.js";
import type { Run } from "../../run/run.js";
import type { SeededConversations } from "./generate/seeded.js";
import { type PlayPlan, type Playthrough, playThrough } from "./playthroughs.js";

const REPEATS = 5;
/** The rest of a finding's time is for seeing how often it recurs. */
const SHRINKING_SHARE = 0.7;

/** A finding, and the conversation that showed it soonest. */
export interface Lead {
  finding: Finding;
  conversation: number;
  /** How many of its steps had begun by the finding's last piece of evidence, and in all. */
  needed: number;
  played: number;
}

export interface Shrunk {
  steps: Step[];
  /** Shrinking came to its end, and not to the end of its time. */
  isMinimal: boolean;
  runs: number;
  recurrences: number;
  /** The first of those runs, which is kept as evidence. */
  result?: TraceResult;
}

export function leadOf(finding: Finding, conversation: number, { starts }: Playthrough): Lead {
  const last = finding.evidence.at(-1)?.event ?? Number.POSITIVE_INFINITY;
  return {
    finding,
    conversation,
    needed: Math.max(1, starts.filter((start) => start <= last).length),
    played: Math.max(1, starts.length),
  };
}

/** `kept` says how to play the run that is kept; `quick`, the tries that only look for the finding. */
export async function shrink(
  run: Run,
  conversations: SeededConversations,
  { finding, conversation, needed, played }: Lead,
  kept: Omit<PlayPlan, "steps">,
  quick: Pick<PlayPlan, "settings">,
): Promise<Shrunk> {
  const shows = ({ faults }: Playthrough): boolean => faults.some((fault) => sameFinding(fault, finding));
  const unseen = { ...kept, observers: [], traceDir: undefined };
  const until = performance.now() + (kept.until - performance.now()) * SHRINKING_SHARE;
  let isMinimal = true;
  const attempt = async (steps: Step[]): Promise<boolean> => {
    const isDue = !run.isStopped && performance.now() < until;
    const playthrough = isDue ? await playThrough(run, { ...unseen, ...quick, steps, until }) : undefined;
    if (playthrough?.isPartial !== false) isMinimal = false;
    return playthrough !== undefined && shows(playthrough);
  };
  const whole = conversations.steps(conversation);
  // What comes after the evidence is seldom needed, and fast-check never drops a last step.
  const length = needed < played && !(await attempt(whole.slice(0, needed))) && isMinimal ? played : needed;
  let steps = await conversations.shrink(conversation, length, attempt);
  while (steps.length > 1 && (await attempt(steps.slice(0, -1)))) steps = steps.slice(0, -1);

  const playthroughs: Playthrough[] = [];
  while (playthroughs.length < REPEATS && !run.isStopped && performance.now() < kept.until)
    playthroughs.push(
      await playThrough(run, { ...(playthroughs.length === 0 ? kept : unseen), steps, isAsFile: true }),
    );
  const counted = playthroughs.filter((playthrough) => !playthrough.isPartial || shows(playthrough));
  return {
    steps,
    isMinimal,
    runs: counted.length,
    recurrences: counted.filter(shows).length,
    result: playthroughs[0]?.result,
  };
}
