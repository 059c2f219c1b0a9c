import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { isOn } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { followedCalls } from "../../session/followed-calls.js";
import type { AskedForm } from "../../session/types.js";
import { show } from "../../support/text.js";
import type { PartOutline } from "../../trace/outline.js";

/** The agent may fall back on a choice, if it says that the user made none. */
const OF_NO_ANSWER = /declin|dismiss|cancel|skip|reject|refus|default|without|\b(no|not)\b|n't|…/i;

function faultOf({ action, offered, chosen }: AskedForm, result: PartOutline): Violation | "pass" | undefined {
  const told = offered.filter((mark) => result.marks?.includes(mark));
  const words = result.tail ? `was told ${show(result.tail, 200)}` : "was told nothing";
  if (action === "accept") {
    if (chosen.length === 0) return undefined;
    if (chosen.every((mark) => told.includes(mark))) return "pass";
    // An agent may name a choice by its number.
    if (told.length === 0 && result.length > 0) return undefined;
    return {
      subject: "accepted",
      message: `The user filled a form in, but the model ${words}, which lacks their choice.`,
    };
  }
  if (told.length !== 1 || result.failed || OF_NO_ANSWER.test(result.tail ?? "…")) return "pass";
  const how = action === "decline" ? "declined" : "dismissed";
  return {
    subject: how,
    keyword: "MUST",
    message: `The user ${how} a form, but the model ${words}, as if they had chosen that.`,
    fix: 'Use a form\'s content only if its action is "accept". For "decline" and "cancel", tell the model that the user gave no answer.',
  };
}

export default defineRule({
  id: "form/answer",
  severity: "warning",
  summary: "The model gets what the user chose in a form, and no choice from one that they declined or dismissed",
  harm: "The model acts on an answer that the user did not give.",
  rank: "unsafe",
  fix: "Give the model the values in the `content` of the form's result.",
  source: spec("elicitation#responses"),
  needsModel: true,
  concerns: ({ capabilities }) => isOn(capabilities, "elicitation.form"),
  unexercised: "no form with marked choices was followed to the model",
  create: ({ report, pass }) => ({
    turn(turn) {
      const [form, ...others] = turn.forms;
      if (!form?.answeredAt || form.offered.length < 2 || others.length > 0) return;
      const { result, request } = followedCalls(turn).findLast((call) => call.request.at.event < form.at.event) ?? {};
      const fault = result && faultOf(form, result);
      if (fault === "pass") pass();
      else if (fault) report({ ...fault, evidence: [form.at, form.answeredAt, request?.followUp?.at] });
    },
  }),
});
