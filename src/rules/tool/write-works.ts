import { outcomeOfCall } from "../../conversation/tool-effects.js";
import type { Turn } from "../../conversation/types.js";
import { defineRule } from "../../judge/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { spec } from "../../protocol/sources.js";

export default defineRule({
  id: "tool/write-works",
  severity: "warning",
  summary: "The agent's write tool can make a new file",
  fix: "Take error -32002 from fs/read_text_file to mean that the file is new, and go on to write it.",
  source: spec("file-system"),
  needsModel: true,
  unexercised: "no scripted write was allowed",
  create({ report, pass }) {
    const notFound = new Set<Turn>();
    return {
      answer({ method, errorCode, turn }) {
        if (turn && method === "fs/read_text_file" && errorCode === ERROR.notFound) notFound.add(turn);
      },
      turn(turn) {
        const outcome = outcomeOfCall(turn, "write");
        if (outcome?.ran) pass();
        // With a permission request, a write that fails is the finding of permission/allowed-runs.
        else if (outcome && turn.permissions.length === 0 && notFound.has(turn)) {
          report({
            subject: "new-file",
            message: `The agent read the new file first, got "not found", and gave up. ${outcome.toldModel}`,
            evidence: outcome.evidence,
          });
        }
      },
    };
  },
});
