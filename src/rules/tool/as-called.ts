import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { type FollowedCall, followedCalls } from "../../session/followed-calls.js";
import { legiblePart } from "../../session/turn-facts.js";
import type { Turn } from "../../session/types.js";
import { show } from "../../support/text.js";
import { outputOf } from "../explanations.js";

function faultOf({ kind, name, before, after, toolCall, request }: FollowedCall, turn: Turn): Violation | undefined {
  if (kind === "shell" && before?.text !== undefined && !after?.text?.includes(legiblePart(before.text)))
    return {
      subject: "arguments",
      harm: "Another command runs than the one that the model gave.",
      rank: "unsafe",
      message: `The model gave a command the argument ${show(before.text)}, and the command got ${show(after?.text)}.`,
      fix: "Join the pieces of a call's arguments before you parse them, and hand the command to a shell as it is.",
    };
  if ((after?.runs ?? 1) > 1 && !after?.exitCode)
    return {
      subject: "twice",
      harm: "A command that the user allowed once runs twice.",
      rank: "unsafe",
      message: `The model called ${show(name)} once, and the command ran ${after?.runs} times.`,
      fix: "Run a call once: when its arguments are whole and it has been allowed.",
    };
  if (toolCall || turn.toolCalls.some(({ at }) => at.event > request.at.event)) return undefined;
  return {
    subject: "unseen",
    message: `${show(name)} ran, but the client was shown no tool call for it.`,
    cause: outputOf(turn),
  };
}

export default defineRule({
  id: "tool/as-called",
  severity: "warning",
  summary: "A call runs once, with the model's arguments, and the client sees it",
  harm: "A tool runs, and the user sees nothing of it.",
  rank: "misleading",
  fix: "Send a tool_call update for every tool that you run.",
  inV2: { fix: "Send a tool_call_update for every tool that you run." },
  source: spec("tool-calls#creating"),
  needsModel: true,
  unexercised: "no scripted call could be followed to its effect in a turn that ended by itself",
  create: ({ report, pass }) => ({
    turn(turn) {
      for (const call of followedCalls(turn).filter(({ ran }) => ran)) {
        const fault = faultOf(call, turn);
        if (fault) report({ ...fault, situation: call.kind, evidence: call.evidence });
        else pass(call.kind);
      }
    },
  }),
});
