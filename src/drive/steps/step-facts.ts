import { SETTING_METHODS } from "../../protocol/methods.js";
import { MODEL_MOMENTS, type Moment, parseMoment } from "../moments.js";
import type { CancelPoint, PromptStep, ScriptedReply, Step } from "./types.js";

export const repliesOf = ({ model = [] }: PromptStep): ScriptedReply[] => [model].flat();

export const cancelOf = ({ cancel }: PromptStep): CancelPoint | undefined =>
  typeof cancel === "string" ? { at: cancel } : cancel && { ...cancel, at: cancel.at ?? "chunk" };

/** As a trace and the cancel map show it. */
export const pointName = ({ at, after }: CancelPoint): string => (after ? `${at} +${after}` : at);

/** The moments at which the client does something in a step's turn. */
export function stopsOf(step: PromptStep): Moment[] {
  const cancel = cancelOf(step);
  return [step.during?.at, cancel?.at, cancel?.latest].filter((moment) => moment !== undefined);
}

/** An agent may answer such a reply by asking again, for as long as it likes. */
export const invitesRetry = ({ fail, end }: ScriptedReply): boolean => fail !== undefined || end !== undefined;

export const changesSettings = (step: Step): boolean =>
  "mode" in step || "set" in step || ("request" in step && SETTING_METHODS.includes(step.request));

/** Steps in order, with those that run during a turn or behind its cancel. */
export const allSteps = (steps: Step[]): Step[] =>
  steps.flatMap((step) => [
    step,
    ...("prompt" in step ? allSteps([...(step.during?.steps ?? []), ...(step.behindCancel ?? [])]) : []),
  ]);

export function speaksOfModel(step: Step): boolean {
  if (!("prompt" in step)) return false;
  const isModels = (moment: Moment): boolean => MODEL_MOMENTS.includes(parseMoment(moment).name);
  return step.model !== undefined || step.expect?.modelSees !== undefined || stopsOf(step).some(isModels);
}
