import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { spec } from "../../protocol/sources.js";
import { outcomeOfCall } from "../../session/tool-effects.js";
import type { Turn } from "../../session/types.js";
import { UNSERVED_CALLS } from "../explanations.js";
import { tiesOfUnwritten } from "../origins.js";

export default defineRule({
  id: "tool/write-works",
  severity: "warning",
  summary: "The agent's write tool can make a new file",
  harm: "The agent cannot make a new file.",
  rank: "broken",
  fix: "Take error -32002 from fs/read_text_file to mean that the file is new, and go on to write it.",
  inV2: { fix: "Write to the path that the model gave, and make the file if it is not there." },
  source: spec("file-system"),
  explains: ["tool/status"],
  followsFrom: UNSERVED_CALLS,
  needsModel: true,
  unexercised: "no turn whose only call was a scripted write could be followed to its end",
  create({ report, pass, notExercised }) {
    const notFound = new Set<Turn>();
    return {
      answer({ method, errorCode, turn }) {
        if (turn && method === "fs/read_text_file" && errorCode === ERROR.notFound) notFound.add(turn);
      },
      turn(turn) {
        const outcome = outcomeOfCall(turn, "write");
        if (!outcome) return;
        const { ran, toldModel, evidence } = outcome;
        if (ran) pass();
        else if (notFound.has(turn))
          report({
            subject: "new-file",
            message: `The agent read the new file first, got "not found", and gave up. ${toldModel}`,
            evidence,
          });
        else if (turn.servedFiles.length > 0 && turn.servedFiles.every(({ isWrite, text }) => !isWrite && text === ""))
          report({
            subject: "empty-file",
            message: `The agent read the new file first, which ${turn.connection.client.title} gives as empty text, and did not write it. ${toldModel}`,
            evidence: [...evidence, turn.servedFiles[0]?.answeredAt],
            fix: "Some clients answer a read of a missing file with empty text. Look on the disk to see whether it exists.",
          });
        else if (turn.toolCalls.some(({ status }) => status === "completed"))
          report({
            subject: "not-written",
            ...tiesOfUnwritten(false, toldModel),
            message: `The write was shown as "completed", but the file is not there. ${toldModel}`,
            evidence,
            fix: 'Write to the path that the model gave, and report a write that did not work as "failed".',
          });
        else notExercised("a write was let run and left no file, which the agent's own settings may explain");
      },
    };
  },
});
