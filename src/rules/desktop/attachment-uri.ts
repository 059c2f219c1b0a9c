import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { isWindowsAttachment } from "../../protocol/accessors.js";
import { DESKTOP_REPORTS } from "../../protocol/sources.js";
import { failedForItsContent } from "../helpers.js";

export default defineRule({
  id: "desktop/attachment-uri",
  severity: "warning",
  summary: "A prompt with Desktop's Windows attachment URI completes",
  harm: "On Windows, a prompt with an attached file fails.",
  rank: "broken",
  fix: "Percent-decode the URI before reading it as a path, and pass a link that you cannot read on as text.",
  protocolVersion: 1,
  source: DESKTOP_REPORTS.attachments,
  explains: ["turn/completes", "turn/prompt-content"],
  unexercised: "no prompt with a Windows attachment URI could be judged",
  create: ({ report, pass, conversation }) => ({
    turn(turn) {
      if (!turn.links.some(isWindowsAttachment)) return;
      // The URI is the cause only if the prompt before it worked.
      const isControlled = turn.previous?.stopReason !== undefined;
      if (turn.stopReason) pass();
      else if (isControlled && failedForItsContent(turn, conversation)) {
        report({
          subject: "windows-uri",
          message: `On Windows, Desktop is reported to send links such as file:///C%3A%5Cwork%5Cmain.ts. A prompt with one ${failureOf(turn)}.`,
          evidence: [turn.at, turn.endedAt],
          failed: [turn],
        });
      }
    },
  }),
});
