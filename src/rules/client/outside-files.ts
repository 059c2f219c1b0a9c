import { detailsOf } from "../../judge/diagnosis/agent-words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { servedFor } from "../../session/client-work.js";
import { followedCalls } from "../../session/followed-calls.js";
import { show } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";

export default defineRule({
  id: "client/outside-files",
  severity: "warning",
  summary: "A file outside the project, which the client does not serve, is read from the disk",
  harm: "The agent cannot read its own plans and skills, or any other file outside the project.",
  rank: "broken",
  fix: "Use the client's files only inside the session's folders, and the disk for all others.",
  protocolVersion: 1,
  needsModel: true,
  isFor: ({ files }) => files.keepsToProject === true,
  unexercised: "no scripted read of a file outside the project could be followed",
  create: ({ report, pass }) => ({
    turn(turn) {
      const folders = [turn.session.cwd, turn.connection.workspace].filter((folder) => folder !== undefined);
      for (const { kind, before, result, request } of followedCalls(turn)) {
        const [mark] = marksIn(before?.text);
        if (kind !== "read" || !before || !mark || !result || folders.some((folder) => before.name.startsWith(folder)))
          continue;
        const refused = servedFor(turn, before.name).find(({ error }) => error);
        // An agent that does not ask for it may refuse such a file by right.
        if (result.marks?.includes(mark)) pass();
        else if (refused?.error)
          report({
            subject: "read",
            message: `${turn.connection.client.title} serves no file outside the project, and answered ${show(detailsOf(refused.error), 120)} for one that exists. The agent gave up, and the model was told ${show(result.tail, 200)}.`,
            evidence: [refused.at, refused.answeredAt, request.followUp?.at],
          });
      }
    },
  }),
});
