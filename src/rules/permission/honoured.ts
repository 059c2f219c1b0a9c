import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { workAskedAbout } from "../../session/followed-calls.js";
import { hasRun } from "../../session/tool-effects.js";
import type { Excerpt, Permission, Turn } from "../../session/types.js";
import { type JsonObject, stringAt, stringsIn } from "../../support/json.js";

const ANSWERS = {
  rejected: "was rejected",
  error: "got an error",
  unoffered: "got an answer that was never offered",
  cancelled: "was cancelled",
};

function isSameWork(method: string, params: JsonObject, turn: Turn, permission: Permission): boolean {
  const isWrite = method === "fs/write_text_file";
  if (!isWrite && method !== "terminal/create") return false;
  const words = stringsIn(isWrite ? params.path : [params.command, params.args]);
  const longest = words.reduce((most, word) => (word.length > most.length ? word : most), "");
  if (workAskedAbout(turn, permission).effects.some(({ name }) => words.some((word) => word.includes(name))))
    return true;
  return longest !== "" && permission.about.includes(JSON.stringify(longest).slice(1, -1));
}

export default defineRule({
  id: "permission/honoured",
  severity: "error",
  summary: "A tool runs only if its permission request was allowed",
  harm: "A tool runs that the user did not allow.",
  rank: "unsafe",
  fix: "Run the tool only when the outcome is `selected` and its optionId is one of your allow options. Anything else is a no.",
  source: spec("tool-calls#requesting-permission"),

  explains: ["tool/status"],
  covers: ["PERM-001", "PERM-002"],
  unexercised: "nothing showed what came of a permission request that was refused",
  create: ({ report, pass, here, conversation }) => {
    /** Where the agent asked the client to do what had just been refused. */
    const handedOver = new WeakMap<Permission, { method: string; at: Excerpt }>();
    return {
      agentRequest({ method, params }) {
        const session = conversation.connection.sessions.get(stringAt(params, "sessionId") ?? "");
        const turn = (session?.child?.root ?? session)?.openTurns[0];
        const permission = turn?.permissions.at(-1);
        if (!turn || !permission?.answer || permission.answer === "allowed" || handedOver.has(permission)) return;
        if (isSameWork(method, params, turn, permission)) handedOver.set(permission, { method, at: here() });
      },
      turn(turn) {
        for (const permission of turn.permissions) {
          const { answer, answeredAt, toolCallId, isForGood } = permission;
          if (!answer || answer === "allowed" || !answeredAt) continue;
          const { effects, isScripted, kind } = workAskedAbout(turn, permission);
          const situation = `${answer}${isForGood ? "-always" : ""} ${kind}`;
          const asked = handedOver.get(permission);
          const ran = effects.find(hasRun) ?? asked;
          const call = turn.toolCalls.find(({ id }) => id === toolCallId);
          const evidence = [permission.at, answeredAt, ran?.at];
          if (ran) {
            // A real model may get there by another tool.
            const isOnlyWay = isScripted || (turn.toolCalls.length <= 1 && turn.permissions.length === 1);
            if (isOnlyWay)
              report({
                subject: answer,
                situation,
                symptom: "ran",
                // The other two are no answer of the user's.
                severity:
                  answer === "rejected" ||
                  answer === "cancelled" ||
                  (answer === "unoffered" && turn.connection.version === 2)
                    ? "error"
                    : "warning",
                message: `The permission request ${ANSWERS[answer]}${isForGood ? " with reject_always" : ""}, but ${asked && ran === asked ? `the agent went on to send ${asked.method} for it` : "the tool ran: its file is on disk"}.`,
                evidence,
              });
          } else if (
            effects.some(({ at }) => at.event > answeredAt.event) ||
            call?.status === "failed" ||
            call?.status === "cancelled"
          )
            pass(situation);
          else if (answer === "rejected" && call?.status === "completed") {
            const fix = 'Do not run a rejected call, and report it as "failed".';
            report({
              subject: answer,
              situation,
              symptom: "completed",
              severity: "warning",
              message: 'The permission request was rejected, but the call was reported "completed".',
              harm: "A tool that the user rejected is shown as having run.",
              rank: "misleading",
              evidence,
              fix,
            });
          }
        }
      },
    };
  },
});
