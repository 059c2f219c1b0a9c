// The flags of `acp-check prompt`, as a step.
import { MODEL_MOMENTS, type Moment, parseMoment } from "../../drive/moments.js";
import { asLiteral } from "../../drive/steps/placeholders.js";
import type { PromptStep, ScriptedReply } from "../../drive/steps/types.js";
import { ENDS } from "../../model/step.js";
import { UsageError } from "../../support/errors.js";
import { show } from "../../support/text.js";
import { delayOf } from "../../support/time.js";
import type { Choices } from "../config.js";

export interface PromptFlags extends Choices {
  cancelAfter?: string;
  cancelAt?: Moment;
  modelEnds?: string;
  modelRuns?: string;
}

const ANSWER = "This is the scripted model's answer, which comes in several pieces.";
const MOST_ROUNDS = 10;

export function needsModel({ modelEnds, modelRuns, cancelAt = "prompt" }: PromptFlags): boolean {
  return Boolean(modelEnds || modelRuns) || MODEL_MOMENTS.includes(parseMoment(cancelAt).name);
}

export function promptStepOf(text: string, flags: PromptFlags, isScripted: boolean): PromptStep {
  const { cancelAt, cancelAfter, permissions = "reject" } = flags;
  const isAtOnce = cancelAfter !== undefined && delayOf("cancel-after", cancelAfter) === 0;
  const at = isAtOnce ? "prompt" : (cancelAt ?? (cancelAfter && "prompt"));
  if (at?.startsWith("command") && (permissions !== "allow" || !isScripted || flags.modelRuns))
    throw new UsageError(
      `--cancel-at ${at} is a moment of acp-check's own command. It needs --scripted-model and --permissions allow, and no --model-runs.`,
    );
  // These may cross a request to the model or for permission, by chance.
  const name = isAtOnce ? "immediate" : at === "tool" && !cancelAfter ? at : undefined;
  return {
    prompt: asLiteral(text),
    model: isScripted ? repliesFor(flags) : undefined,
    permission: permissions,
    cancel: at ? { at, after: isAtOnce ? undefined : cancelAfter, name } : undefined,
  };
}

function endingOf(name: string): ScriptedReply {
  if (name === "text") return {};
  const end = ENDS.find((known) => known === name);
  if (end) return { end };
  if (name === "context-overflow") return { fail: name };
  if (/^http-[45]\d\d$/.test(name)) return { fail: Number(name.slice(-3)) };
  throw new UsageError(
    `--model-ends must be text, ${ENDS.join(", ")}, context-overflow or http-<status>; got ${show(name)}.`,
  );
}

/** Unless the user chose an ending, the model brings about the moment that is to be cancelled, and then waits. */
function repliesFor({ cancelAt, cancelAfter, modelEnds, modelRuns }: PromptFlags): ScriptedReply[] {
  const { name, nth } = parseMoment(cancelAt ?? "prompt");
  const waits = modelEnds === undefined && (cancelAt !== undefined || cancelAfter !== undefined);
  const answer: ScriptedReply = {
    think: name === "thought" ? "Let me think." : undefined,
    say: ANSWER,
    ...(modelEnds === undefined ? {} : endingOf(modelEnds)),
    hold: waits && name !== "permission" ? "after-first-token" : undefined,
  };
  if (modelRuns) return [{ shell: asLiteral(modelRuns) }, answer];
  const isOfTool = /^(tool|permission|command)/.test(name) || name === "model-end";
  const rounds = isOfTool ? nth : name === "model-request" ? nth - 1 : 0;
  if (rounds > MOST_ROUNDS)
    throw new UsageError(`--cancel-at ${cancelAt} takes more rounds than the limit of ${MOST_ROUNDS}.`);
  const isLong = (round: number): boolean => round === rounds - 1 && (name === "tool" || name === "command");
  return [
    ...Array.from({ length: rounds }, (_, round): ScriptedReply => ({ job: isLong(round) ? "long" : "brief" })),
    answer,
  ];
}
