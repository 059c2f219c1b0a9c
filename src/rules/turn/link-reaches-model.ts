import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { judgingTurnRequests, marksHeld } from "../model/requests.js";

const LOST = "The request to the model holds neither the linked file's name nor its content.";

export default defineRule({
  id: "turn/link-reaches-model",
  severity: "warning",
  summary: "A resource link in the prompt reaches the model",
  harm: "The model answers without the file that the user attached.",
  rank: "misleading",
  fix: "Give the model the link's path, or the file's content. Desktop sends attached files as resource_link blocks.",
  inV2: { fix: "Give the model the link's path, or the file's content." },
  source: spec("content"),
  covers: ["PROMPT-003"],
  needsModel: true,
  unexercised: "no prompt with a link to a file was followed to the model",
  create: (context) => {
    const byMarks = judgingTurnRequests(context, ({ messages }, { marks, modelCalls }) => {
      const links = marks.filter(({ block }) => block === "resource_link");
      if (links.length === 0 || modelCalls.some(({ calls, followUp }) => calls && followUp)) return undefined;
      const held = marksHeld(messages);
      const lost = links.findIndex(({ mark }) => !held.has(mark));
      const which = links.length > 1 ? ` That is link ${lost + 1} of the prompt's ${links.length}.` : "";
      return lost < 0 ? [] : [{ subject: "resource_link", message: LOST + which }];
    });
    return {
      ...byMarks,
      turn(turn) {
        byMarks.turn?.(turn);
        const { attachments, modelCalls, at } = turn;
        const [call] = modelCalls;
        if (!attachments.includes("resource_link") || call?.sawExpected === undefined) return;
        if (modelCalls.some(({ sawExpected }) => sawExpected)) context.pass();
        else context.report({ subject: "resource_link", message: LOST, evidence: [at, call.at] });
      },
    };
  },
});
