import { defineRule } from "../../judge/engine/rule.js";
import { isAbsolutePath, isOn } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { stringAt } from "../../support/json.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "turn/plan-update",
  // The schema says that such a client takes both kinds, and Desktop is not known to be one.
  severity: "note",
  summary: "A client that offers the plan capability gets plan_update, with absolute paths",
  harm: "The client shows the plan in its older form.",
  rank: "cosmetic",
  fix: "Send plan_update in place of plan when clientCapabilities.plan is present.",
  source: spec("agent-plan"),
  covers: ["PLAN-002", "PLAN-003"],
  unexercised: "no plan was sent to a client that offers the capability",
  create: ({ report, pass, conversation }) => ({
    update({ kind, body, replay }) {
      if ((kind !== "plan" && kind !== "plan_update") || replay || !isOn(conversation.connection.offered, "plan"))
        return;
      const path = stringAt(body, "plan", "path");
      // A recording may be of any client, and what Desktop does in v2 is not known.
      const isOurOffer = conversation.header?.scenario !== undefined && conversation.connection.version === 1;
      const scope = isOurOffer
        ? " This concerns only other clients than Desktop, which does not offer that capability."
        : "";
      if (kind === "plan")
        report({
          subject: "plan",
          message: `A client that offered the plan capability got the older \`plan\` update, which it also takes.${scope}`,
        });
      else if (path === undefined || isAbsolutePath(path)) pass();
      else
        report({
          subject: "path",
          harm: "The client cannot open the plan's file.",
          rank: "misleading",
          severity: "error",
          message: `A client that offered the plan capability got a plan whose path is ${show(path)}.${scope}`,
          fix: "Give an absolute path, not a relative one or a URI.",
        });
    },
  }),
});
