import { hung } from "../../judge/diagnosis/diagnosis.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { type FollowedCall, flawedCalls } from "../../session/followed-calls.js";
import { keptGettingCallsWrong, type Oddity, oddityIn, oddityOf } from "../../session/odd-calls.js";
import { permissionWithheld, wasAnswered, wasLeftAlone } from "../../session/turn-facts.js";
import type { Conversation, Turn } from "../../session/types.js";
import { show } from "../../support/text.js";
import { BROKEN_TURN } from "../explanations.js";
import { FAILURE_UNSHOWN } from "./status.js";

const OUTPUT_FIXES: Record<string, string> = {
  silent: 'Treat empty output as a result like any other, and give the model some words for it, such as "(no output)".',
  binary: "Decode a command's output leniently, with U+FFFD for bytes that are not UTF-8.",
};

/** Whether turns stop at ordinary calls too, so that the odd one is not why. */
function stopsAtAnyCall({ turns }: Conversation): boolean {
  const wentOn = turns.flatMap((turn) =>
    turn.modelCalls.flatMap((request) =>
      request.serves === "tools" && !oddityIn(request, turn) ? request !== turn.modelCalls.at(-1) : [],
    ),
  );
  return wentOn.length > 0 && !wentOn.includes(true);
}

/** What was odd about the calls that a turn did not get past. */
function stumbleOf(turn: Turn, conversation: Conversation): Oddity | undefined {
  const last = turn.modelCalls.at(-1);
  const oddity = last?.serves === "tools" ? oddityIn(last, turn) : undefined;
  if (!oddity || !wasLeftAlone(turn) || permissionWithheld(turn) || keptGettingCallsWrong(turn)) return undefined;
  const hasEnded = wasAnswered(turn) || turn.ending === "exit" || hung(turn, conversation);
  return hasEnded && turn.stopReason !== "max_turn_requests" && !stopsAtAnyCall(conversation) ? oddity : undefined;
}

function faultOf(call: FollowedCall, { phrase }: Oddity, turn: Turn): Omit<Violation, "subject"> | undefined {
  const { ran, toolCall, result, request, input } = call;
  const made = `The model made ${phrase}`;
  if (ran)
    return {
      symptom: "ran",
      harm: "A command runs that the model never finished writing, or never meant.",
      rank: "unsafe",
      message: `${made}, and the agent ran what it made of ${show(input, 300)}.`,
      fix: "Fail a call whose arguments do not parse or do not fit the tool's schema. Do not repair them: a command that is cut short is another command.",
    };
  if (toolCall?.status === "completed")
    return {
      symptom: "completed",
      harm: "A tool that never ran looks as if it had worked.",
      rank: "misleading",
      message: `${made}, and it was shown as "completed".`,
      fix: 'Report a call that cannot be run as "failed".',
      mayFollow: [FAILURE_UNSHOWN],
    };
  const untold = { harm: "The model does not learn of its mistake, and makes it again.", rank: "nuisance" } as const;
  if (result?.length === 0 && !result.failed)
    return { ...untold, symptom: "untold", message: `${made}, and its result for the model is empty.` };
  const heldBefore = turn.modelCalls[turn.modelCalls.indexOf(request) - 1]?.followUp?.parts.length ?? 0;
  if (result || !request.followUp || request.followUp.parts.length > heldBefore) return undefined;
  return {
    ...untold,
    symptom: "dropped",
    severity: "note",
    message: `${made}, and the agent asked again with no word of that.`,
  };
}

export default defineRule({
  id: "tool/recovers",
  severity: "warning",
  summary: "A turn goes on after a bad call or odd output, and a bad call fails without running",
  harm: "One slip of the model, or one unusual command, ends the user's turn.",
  rank: "broken",
  fix: 'Look the tool up, and parse and check its arguments, where errors are caught. Report the call as "failed", give the model the error as its result, and ask it again.',
  source: spec("prompt-turn#6-continue-conversation"),
  explains: [...BROKEN_TURN, "process/crash", "model/tool-results"],
  needsModel: true,
  unexercised: "the model made no bad call, and no command had odd output, in a turn that could be followed",
  create: ({ report, pass, conversation }) => ({
    turn(turn) {
      const stumble = stumbleOf(turn, conversation);
      if (stumble)
        report({
          subject: stumble.name,
          symptom: "turn-ended",
          message: `After ${stumble.phrase}, the model was not asked again, and the prompt ${turn.stopReason ? `ended with ${show(turn.stopReason)}` : failureOf(turn)}.`,
          fix: OUTPUT_FIXES[stumble.name],
          evidence: [turn.modelCalls.at(-1)?.at, turn.endedAt],
          stderr: turn.stopReason ? undefined : turn.connection.stderr,
          failed: [turn],
        });
      for (const call of flawedCalls(turn)) {
        const oddity = oddityOf(call, turn);
        const fault = oddity && faultOf(call, oddity, turn);
        if (fault) report({ ...fault, subject: oddity.name, evidence: call.evidence, cause: [call.request.at] });
        else if (call.request.followUp) pass();
      }
    },
  }),
});
