// The prompts of scenario files that have replies, and how to know one among what an agent sends.
import { type Filling, filledIn } from "../../drive/steps/placeholders.js";
import { readScenarioFile } from "../../drive/steps/read-file.js";
import { allSteps, repliesOf } from "../../drive/steps/step-facts.js";
import type { PromptStep } from "../../drive/steps/types.js";
import { withLineFeeds } from "../../support/text.js";

export interface Cue {
  prompt: string;
  step: PromptStep;
  file: string;
}

/** Of several with one prompt, the first is played. */
export function cuesIn(files: string[], filling: Filling): { cues: Cue[]; repeats: Cue[] } {
  const all = files.flatMap((file) =>
    allSteps(readScenarioFile(file).steps).flatMap((given): Cue | [] => {
      if (!("prompt" in given) || repliesOf(given).length === 0) return [];
      const step = filledIn({ prompt: given.prompt, model: given.model }, filling);
      const [text = ""] =
        typeof step.prompt === "string"
          ? [step.prompt]
          : step.prompt.flatMap((block) => (block.type === "text" ? block.text : []));
      return text.trim() === "" ? [] : { prompt: withLineFeeds(text).trim(), step, file };
    }),
  );
  const first = new Map(all.toReversed().map((cue) => [cue.prompt, cue]));
  const isFirst = (cue: Cue): boolean => first.get(cue.prompt) === cue;
  return { cues: all.filter(isFirst), repeats: all.filter((cue) => !isFirst(cue)) };
}

const AROUND = 20;

/**
 * Where a prompt last ends in a text, or -1. It must stand by itself: on its own lines, in tags or after a label. A
 * reply may run a command, so the same words inside a sentence must not bring it about.
 */
function endOf(prompt: string, text: string): number {
  for (let at = text.lastIndexOf(prompt); at >= 0; at = at > 0 ? text.lastIndexOf(prompt, at - 1) : -1) {
    const end = at + prompt.length;
    const before = `${at <= AROUND ? "\n" : ""}${text.slice(Math.max(0, at - AROUND), at)}`;
    if (/(\n|>|: )[ \t]*$/.test(before) && /^[ \t]*(\n|<|$)/.test(text.slice(end, end + AROUND))) return end;
  }
  return -1;
}

/** The cue that comes last in a text, and of two that end there the longer. */
export function cueIn(text: string, cues: Cue[]): Cue | undefined {
  const plain = withLineFeeds(text);
  return cues
    .map((cue) => ({ cue, end: endOf(cue.prompt, plain) }))
    .filter(({ end }) => end >= 0)
    .sort((a, b) => b.end - a.end || b.cue.prompt.length - a.cue.prompt.length)[0]?.cue;
}
