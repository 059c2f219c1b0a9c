// What a scenario file takes from beside itself: the files that it copies, and the scripts that it runs.
import { accessSync, constants, statSync } from "node:fs";
import { resolve } from "node:path";
import { reasonOf } from "../../support/errors.js";
import { LIMITS, showBytes } from "../../support/limits.js";
import { show } from "../../support/text.js";
import { asLiteral } from "./placeholders.js";
import type { Step } from "./types.js";

/** Why a file cannot be copied into the workspace, if it cannot. */
export function troubleWithSource(path: string): string | undefined {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error(stats.isDirectory() ? "it is a folder" : "it is no plain file");
    if (stats.size > LIMITS.copiedBytes)
      throw new Error(`it is larger than the limit of ${showBytes(LIMITS.copiedBytes)}`);
    accessSync(path, constants.R_OK);
    return undefined;
  } catch (error) {
    return `cannot copy ${show(path, 300)}: ${reasonOf(error)}`;
  }
}

/** The steps with each `from` and `{here}` made absolute, so that they can be played from any folder. */
export function anchoredIn(folder: string, steps: Step[]): Step[] {
  const anchor = (word: string): string =>
    word.replace(/\{(\{here\})\}|\{here\}/g, (_, literal) => literal ?? asLiteral(folder));
  return steps.map((step) => {
    if ("run" in step) return { run: step.run.map(anchor), folder };
    if ("file" in step && step.from !== undefined)
      return { ...step, from: resolve(folder, step.from.replace(/^\{here\}/, ".")) };
    if (!("prompt" in step)) return step;
    const { during, behindCancel } = step;
    return {
      ...step,
      ...(during && { during: { ...during, steps: anchoredIn(folder, during.steps) } }),
      ...(behindCancel && { behindCancel: anchoredIn(folder, behindCancel) }),
    };
  });
}
