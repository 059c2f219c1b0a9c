import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { servedFor } from "../../session/client-work.js";
import { type FollowedCall, followedCalls } from "../../session/followed-calls.js";
import { remarkOn } from "../../session/odd-calls.js";
import type { Turn } from "../../session/types.js";
import { show } from "../../support/text.js";

export const FAILURE_UNSHOWN = "a failed tool is shown as completed";

function faultOf(
  { kind, name, ran, answer, after, result }: FollowedCall,
  status: string,
  turn: Turn,
): Violation | undefined {
  const tool = show(name);
  if (status === "failed") {
    const { title, files } = turn.connection.client;
    const isServed = after && servedFor(turn, after.name).some(({ isWrite, error }) => isWrite && !error);
    if (ran && isServed && files.writeResult === null)
      return {
        subject: "written",
        message: `${title} wrote the file and answered with null, and the call of ${tool} was shown as "failed". The model was told ${show(result?.tail, 200)}.`,
        fix: "Take any answer to fs/write_text_file that has no error for success, also one whose result is null.",
      };
    if (!ran || after?.exitCode || (answer ?? "allowed") !== "allowed" || kind !== "shell") return undefined;
    return {
      subject: "succeeded",
      message: 'A command ran and exited with code 0, but its call was shown as "failed".',
      fix: 'Report a call that worked as "completed".',
    };
  }
  if (ran && after?.exitCode)
    return {
      subject: "exit-code",
      severity: "note",
      mayFollow: [FAILURE_UNSHOWN],
      message: `A command exited with code ${after.exitCode}, and its call was shown as "completed".`,
      fix: 'Report it as "failed", so that the user sees that something went wrong.',
    };
  if (ran) return undefined;
  if (answer === "rejected")
    return {
      subject: "rejected",
      origin: FAILURE_UNSHOWN,
      message: `The call of ${tool} was rejected and did not run, but was shown as "completed".`,
    };
  if (kind === "shell") return undefined;
  const told = result?.tail ? ` The model was told ${show(result.tail, 200)}.` : "";
  return {
    subject: "not-written",
    origin: FAILURE_UNSHOWN,
    message: `The call of ${tool} changed nothing on disk, but was shown as "completed".${told}`,
  };
}

export default defineRule({
  id: "tool/status",
  severity: "warning",
  summary: "A call's last status says what became of it",
  harm: "A tool that failed looks as if it had worked, or the other way round.",
  rank: "misleading",
  fix: 'Report a call as "failed" when it is rejected or its tool gives an error, whether that is thrown or returned.',
  source: spec("tool-calls#status"),
  needsModel: true,
  unexercised: "no scripted call could be followed to both a certain outcome and a last status",
  fields: ["/params/update/status"],
  create: ({ report, pass }) => ({
    turn(turn) {
      for (const call of followedCalls(turn)) {
        const status = call.toolCall?.status;
        if (call.ran === undefined || (status !== "completed" && status !== "failed")) continue;
        const fault = faultOf(call, status, turn);
        if (fault)
          report({
            ...fault,
            message: fault.message + remarkOn(call, turn),
            situation: call.kind,
            evidence: call.evidence,
          });
        else if ((status === "completed") === (call.ran && !call.after?.exitCode)) pass(call.kind);
      }
    },
  }),
});
