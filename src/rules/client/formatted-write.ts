import { defineRule } from "../../judge/engine/rule.js";
import { servedFor } from "../../session/client-work.js";
import { followedCalls } from "../../session/followed-calls.js";
import { show } from "../../support/text.js";

export default defineRule({
  id: "client/formatted-write",
  severity: "warning",
  summary: "A write that the editor has saved counts as done, though it was formatted",
  harm: "A file is changed, and the user and the model are told that it was not.",
  rank: "misleading",
  fix: "Take the result of fs/write_text_file for success. Do not expect to read back what you sent: the editor formats a file as it saves it.",
  protocolVersion: 1,
  needsModel: true,
  isFor: ({ files }) => files.formats === true,
  unexercised: "the editor formatted no scripted write",
  create: ({ report, pass }) => ({
    turn(turn) {
      for (const { kind, before, ran, toolCall, result, evidence } of followedCalls(turn)) {
        if (!ran || !before || (kind !== "write" && kind !== "edit")) continue;
        const written = servedFor(turn, before.name).findLast(({ isWrite, text }) => isWrite && text !== undefined);
        const saved = turn.effects.findLast(({ name }) => name === before.name)?.text;
        if (!written || saved === written.text) continue;
        if (toolCall?.status === "failed")
          report({
            subject: "failed",
            message: `${turn.connection.client.title} saved a file and formatted it, but the call was shown as "failed". The model was told ${show(result?.tail, 200)}.`,
            evidence: [written.at, written.answeredAt, ...evidence],
          });
        else if (toolCall?.status === "completed") pass();
      }
    },
  }),
});
