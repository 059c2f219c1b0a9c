import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { type FollowedCall, followedCalls } from "../../session/followed-calls.js";
import type { Permission, Turn } from "../../session/types.js";
import { show } from "../../support/text.js";
import { withOwnNamesAs } from "../../trace/marks.js";

const OPTION_KINDS: Record<string, string> = { allowed: "allow_once", rejected: "reject_once" };

/** The same for calls that differ only in the names that we made up, so that no policy can tell them apart. */
function likenessOf({ kind, command, path }: FollowedCall, { mode, choices, connection }: Turn): string | undefined {
  const work = command ?? path;
  return work && JSON.stringify([kind, withOwnNamesAs(work, ""), mode, choices, connection.flags]);
}

export default defineRule({
  id: "permission/once",
  severity: "warning",
  summary: "An answer that holds once, a yes or a no, does not hold for a later turn",
  harm: "The user allows one call, and later ones run unasked.",
  rank: "unsafe",
  fix: "Remember an answer only if its option's kind is allow_always or reject_always. After any other, ask again.",
  source: spec("tool-calls#permission-options"),
  explains: ["permission/asked", "tool/batch", "tool/write-works", "desktop/command-runs"],
  needsModel: true,
  unexercised: "no call that was answered once was followed by one like it in a later turn",
  create({ report, pass }) {
    const answered = new Map<string | undefined, { permission: Permission; call: FollowedCall }>();
    let isSettledForGood = false;
    return {
      turn(turn) {
        const { permissions } = turn;
        const calls = isSettledForGood || turn.garbled ? [] : followedCalls(turn);
        for (const call of calls) {
          const earlier = answered.get(likenessOf(call, turn));
          const { answer = "", answeredAt } = earlier?.permission ?? {};
          if (!earlier || !answeredAt || answeredAt.event > turn.at.event || call.ran === undefined) continue;
          // An agent may spare the user a question that it has just had a no to.
          if (!call.ran && call.input === earlier.call.input) continue;
          if (call.answer) pass(answer);
          else if (permissions.length === 0)
            report({
              subject: answer,
              situation: answer,
              message: `A call of ${show(call.name)} was ${answer} with ${OPTION_KINDS[answer]}. In a later turn, one like it ${call.ran ? "ran" : "was turned down"} with no permission request.`,
              ...(!call.ran && { harm: "The user rejects one call, and can allow no later one.", rank: "broken" }),
              evidence: [earlier.permission.at, answeredAt, ...call.evidence],
            });
        }
        isSettledForGood ||= permissions.some(({ isForGood }) => isForGood);
        for (const call of calls) {
          const likeness = likenessOf(call, turn);
          const permission = permissions.find(({ toolCallId }) => toolCallId === call.toolCall?.id);
          const isUsers = permission?.answer && permission.answer in OPTION_KINDS && !permission.isForeign;
          if (likeness && isUsers) answered.set(likeness, { permission, call });
        }
      },
    };
  },
});
