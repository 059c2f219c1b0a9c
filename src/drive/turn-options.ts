import type { PermissionAnswer } from "../client/permissions.js";
import type { FormAnswer } from "../client/services/forms.js";
import type { ModelStep } from "../model/step.js";
import { UsageError } from "../support/errors.js";
import type { JsonObject } from "../support/json.js";
import { problemWithOptions } from "../support/option-check.js";
import type { CancelLabels } from "../trace/events.js";
import type { Job } from "./job.js";

/** One answer for all permission requests of a turn, or one for each. */
export type PermissionPolicy = PermissionAnswer | "hold" | (PermissionAnswer | "hold")[];

/** The answer to each form of a turn. `hold` leaves it open for `fillIn` or `cancel`. */
export type FormPolicy = FormAnswer | "hold";

/** What the scripted model and the client do in one turn. */
export interface PromptOptions {
  /** What the scripted model does in this turn. By default it says a sentence. */
  model?: ModelStep | ModelStep[];
  /** What it does if it is asked again after a cancel. By default it goes on with `model`. */
  modelAfterCancel?: ModelStep;
  /** Text that the turn's request to the scripted model should hold. */
  modelShouldSee?: string;
  /**
   * Keeps the turn's last request to the scripted model in memory.
   * @internal
   */
  keepsRequest?: boolean;
  /**
   * How permission requests are answered; by default, `reject`. `hold` leaves them open for `answer` or `cancel`.
   * A list has an answer for each request, and its last one repeats.
   */
  permission?: PermissionPolicy;
  /** How forms are answered; by default, `decline`. */
  form?: FormPolicy;
  /** Jobs, and paths of files, whose effect goes into the trace. */
  watch?: (Job | string)[];
  /** Sends `session/cancel` in the same write as the prompt. */
  cancelAtOnce?: boolean;
  /** Cancels the turn after this time, without blame for not having ended. */
  giveUpAfterMs?: number;
  /** The same, but counted from when the scripted model fails or is asked for a step again. */
  retriesForMs?: number;
  /**
   * Leaves out the pauses in which a tool can show that it does not wait for permission, or runs late.
   * @internal
   */
  answersAtOnce?: boolean;
  /**
   * From this turn on, the scripted model's context holds only so many tokens more than the last turn's request.
   * @internal
   */
  contextRoom?: number;
  /**
   * How side calls go wrong while this turn runs.
   * @internal
   */
  modelAside?: ModelStep;
  /**
   * The labels of the cancel that `cancelAtOnce` sends.
   * @internal
   */
  cancelLabels?: CancelLabels;
  /** A mark for a rule of your own to listen for. */
  probe?: string;
  /** The `_meta` of the prompt. */
  meta?: JsonObject;
  /** Sent only in v2. A prompt that repeats a key and gets the first one's id is over at once. */
  idempotencyKey?: string;
}

/** How a turn is cancelled. */
export interface CancelOptions {
  /** Names the moment in findings. By default it is worked out from the trace. */
  moment?: string;
  /** How many times it is sent. */
  times?: number;
  /** The `_meta` of the cancel. */
  meta?: JsonObject;
  /** Leaves open permission requests for `answer`, to see whether the agent takes them back, as it must in v2. */
  leavesRequests?: boolean;
  /** @internal */
  labels?: CancelLabels;
}

export function checkPromptOptions(options: PromptOptions): void {
  const problem = problemWithOptions("prompt", options, "it");
  if (problem) throw new UsageError(`In the options of a prompt, ${problem}`);
}
