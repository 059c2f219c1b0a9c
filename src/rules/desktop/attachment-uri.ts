import { failedOnItsOwn, failureOf, speaksOfBeingBusy } from "../../conversation/symptoms.js";
import { defineRule } from "../../judge/rule.js";
import { DESKTOP_REPORTS } from "../../protocol/sources.js";

export default defineRule({
  id: "desktop/attachment-uri",
  severity: "warning",
  summary: "A prompt with Desktop's Windows attachment URI completes",
  fix: "Percent-decode the URI before reading it as a path, and pass a link that you cannot read on as text.",
  source: DESKTOP_REPORTS.attachments,
  unexercised: "no such prompt was answered",
  create: ({ report, pass, conversation }) => ({
    turn(turn) {
      if (turn.probe !== "attachment-uri") return;
      // An agent that takes no link at all is the finding of turn/prompt-content.
      const takesLinks = turn.previous?.stopReason !== undefined;
      if (turn.stopReason) pass();
      else if (takesLinks && failedOnItsOwn(turn, conversation) && turn.error && !speaksOfBeingBusy(turn.error)) {
        report({
          subject: "windows-uri",
          message: `On Windows, Desktop is reported to send links such as file:///C%3A%5Cwork%5Cmain.ts. A prompt with one ${failureOf(turn)}.`,
          evidence: [turn.at, turn.endedAt],
        });
      }
    },
  }),
});
