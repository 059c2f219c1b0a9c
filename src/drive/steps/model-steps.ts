import type { ModelStep } from "../../model/step.js";
import type { Job, JobOptions } from "../job.js";
import { repliesOf } from "./step-facts.js";
import type { PromptStep, ScriptedReply } from "./types.js";

/** A step's replies as the scripted model takes them, with a command for each job. */
export function modelStepsOf(step: PromptStep, makeJob: (options: JobOptions) => Job): ModelStep[] {
  const withJobs = ({ job: kinds = [], shell = [], delegate, ...reply }: ScriptedReply): ModelStep => {
    const jobs = [kinds].flat().map((kind) => makeJob(typeof kind === "string" ? { [kind]: true } : kind));
    return {
      ...reply,
      shell: [shell, jobs.map(({ command }) => command)].flat(),
      delegate: delegate && { ...delegate, model: [delegate.model ?? {}].flat().map(withJobs) },
    };
  };
  return repliesOf(step).map(withJobs);
}
