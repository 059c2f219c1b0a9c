import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { type FollowedCall, followedCalls } from "../../session/followed-calls.js";
import { remarkOn } from "../../session/odd-calls.js";
import type { Turn } from "../../session/types.js";
import { show } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";
import { type PartOutline, RESULT_MENTIONS } from "../../trace/outline.js";

const speaksOf = (result: PartOutline | undefined, what: keyof typeof RESULT_MENTIONS): boolean =>
  result?.mentions?.includes(what) || RESULT_MENTIONS[what].test(result?.tail ?? "");

/** The mark that the model should get back: what a job printed, or what a file that was read holds. */
function markOf({ kind, before, after, answer, toolCall, result }: FollowedCall): string | undefined {
  if ((answer ?? "allowed") !== "allowed") return undefined;
  if (kind !== "read") return after?.state === "present" && !after.printed ? after.output : undefined;
  const wentWell = toolCall?.status === "completed" && !result?.failed && !speaksOf(result, "failure");
  return wentWell ? marksIn(before?.text)[0] : undefined;
}

const OF_REFUSAL =
  /reject|refus|den[iy]|declin|cancel|abort|skip|block|forbid|permi|allow|approv|user|\b(no|not)\b|n't|false|…/i;

/** Whether all of a result is known, and nothing in it says that the call was not made. */
const hidesRefusal = (result: PartOutline): boolean =>
  Boolean(result.tail) && !result.failed && !speaksOf(result, "failure") && !OF_REFUSAL.test(result.tail ?? "");

const told = (result: PartOutline | undefined): string =>
  result?.tail ? `The model was told ${show(result.tail, 200)}.` : "The model was told nothing.";

function judge(call: FollowedCall, { stopReason }: Turn): Violation | "pass" | undefined {
  const { name, request, result, ran, answer, after, isBesideRefusal } = call;
  const tool = show(name);
  if (!request.followUp) {
    if (!ran || isBesideRefusal || stopReason === "max_turn_requests") return undefined;
    return {
      subject: "turn-ended",
      message: `${tool} ran${after?.exitCode ? ` and exited with code ${after.exitCode}` : ""}, and the turn ended there, with the model never told.`,
      fix: "Give the model each tool's result and ask it again. A command that fails is a result too, not an error of the turn.",
    };
  }
  const mark = markOf(call);
  if (mark === undefined) {
    const hasFailed = (answer !== undefined && answer !== "allowed") || ran === false;
    if (!hasFailed || !result) return undefined;
    if (answer === "rejected" && ran === false && hidesRefusal(result))
      return {
        subject: "rejection",
        // The agent may say so in words that we do not know.
        severity: "note",
        message: `The user rejected the call of ${tool}, but its result is not flagged as an error, and has no word that is known to say so. ${told(result)}`,
        harm: "The model may take a rejected call for done, and tell the user so.",
        fix: "Say in the result that the user rejected the call, and that it did not run.",
      };
    if (result.length > 0 || result.failed) return "pass";
    return {
      subject: "failure",
      symptom: "empty",
      message: `The call of ${tool} did not go through, but its result for the model is empty.`,
      fix: "Say in the result that the call was rejected or failed, and why.",
    };
  }
  const holder = [result, ...request.followUp.parts].find((part) => part?.marks?.includes(mark));
  if (holder && result && holder !== result && holder.kind === "result")
    return {
      subject: "wrong-id",
      message: `The output of one call of ${tool} reached the model under the id of another.`,
      fix: "Pair each result with its call by the call's id, not by the order in which they finish.",
    };
  if (holder) return "pass";
  if (!after?.exitCode) {
    if (speaksOf(result, "elsewhere")) return undefined;
    return { subject: "output", message: `What ${tool} gave is not in the next request. ${told(result)}` };
  }
  if (result?.failed || speaksOf(result, "failure")) return "pass";
  return {
    subject: "failure",
    symptom: "exit-code",
    message: `A command printed an error and exited with code ${after.exitCode}, but the model learns of neither. ${told(result)}`,
    fix: "Give the model a command's stderr and exit code as well as its stdout.",
  };
}

export default defineRule({
  id: "model/tool-results",
  severity: "warning",
  summary: "Each call's output or failure reaches the model under its own id, and the turn goes on",
  harm: "The model goes on without knowing what its tool did.",
  rank: "misleading",
  fix: "Put what the tool gave into the result that answers its call.",
  source: spec("prompt-turn#6-continue-conversation"),
  explains: ["turn/completes"],
  needsModel: true,
  unexercised: "no marked tool call was followed to the next request",
  create: ({ report, pass }) => ({
    turn(turn) {
      for (const call of followedCalls(turn)) {
        const outcome = judge(call, turn);
        if (outcome === "pass") pass(call.kind);
        else if (outcome)
          report({
            ...outcome,
            message: outcome.message + remarkOn(call, turn),
            situation: call.kind,
            evidence: call.evidence,
            failed: outcome.subject === "turn-ended" ? [turn] : undefined,
          });
      }
    },
  }),
});
