import type { PermissionAnswer } from "../desktop/permissions.js";
import type { ModelStep } from "../stubs/model/step.js";
import { UsageError } from "../support/errors.js";
import type { JsonObject } from "../support/json.js";
import { problemWithOptions } from "../support/option-check.js";
import { show } from "../support/text.js";
import type { Job } from "./job.js";

export interface PromptOptions {
  /** What the scripted model does in this turn. By default it says a sentence. */
  model?: ModelStep | ModelStep[];
  /** Text that the turn's request to the scripted model should hold. */
  modelShouldSee?: string;
  /** How permission requests are answered; by default, `reject`. `hold` leaves them open for `answer` or `cancel`. */
  permission?: PermissionAnswer | "hold";
  /** Jobs, and paths of files, whose effect goes into the trace. */
  watch?: (Job | string)[];
  /** Sends `session/cancel` in the same write as the prompt. */
  cancelAtOnce?: boolean;
  /** Cancels the turn after this time, without blame for not having ended. */
  giveUpAfterMs?: number;
  /** The same, but counted from when the scripted model fails or is asked for a step again. */
  retriesForMs?: number;
  /** A mark for a rule of your own to listen for. */
  probe?: string;
  meta?: JsonObject;
}

const MOMENTS = ["output", "chunk", "tool", "permission", "held", "command"] as const;

/** `held`: the scripted model is holding its reply. `command`: a long job is running. */
export type Moment = (typeof MOMENTS)[number];

export interface CancelOptions {
  /** Names the moment in findings. By default it is worked out from the trace. */
  moment?: string;
  times?: number;
}

export function checkPromptOptions(options: PromptOptions): void {
  const problem = problemWithOptions("prompt", options, "it");
  if (problem) throw new UsageError(`In the options of a prompt, ${problem}`);
}

export function checkMoments(moments: Moment[]): void {
  const unknown = moments.find((moment) => !MOMENTS.includes(moment));
  if (unknown !== undefined)
    throw new UsageError(`A turn has no moment ${show(unknown)}. There are ${MOMENTS.join(", ")}.`);
}
