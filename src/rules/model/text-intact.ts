import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import type { Copy } from "../../trace/outline.js";
import { damaged } from "../damaged.js";

const ARRIVALS: Record<Copy["of"], string> = {
  prompt: "The prompt reached the model",
  attachment: "An embedded file reached the model",
  output: "A command's output reached the model",
  file: "A file that the model read reached it",
  "earlier-prompt": "A prompt that first reached the model whole is in a later request",
  answer: "The model's own answer came back in its history",
  reasoning: "The model's reasoning came back in its history",
  arguments: "The arguments of the model's call came back in its history",
};

const SHORTEST_PAGE = 1000;

export default defineRule({
  id: "model/text-intact",
  severity: "warning",
  summary: "Prompts, files, command output and the history reach the model character for character",
  harm: "The model works from other text than the user, a file or a command gave, and copies the damage into its edits.",
  rank: "misleading",
  fix: "Pass text on as it is. It may be wrapped, or escaped in a way that can be undone.",
  source: spec("content"),
  needsModel: true,
  unexercised: "no text was compared with its copy in a request to the model",
  create: ({ report, pass }) => ({
    turn({ modelCalls, at: promptedAt }) {
      const copies = modelCalls.flatMap(({ copies = [], at }) => copies.map((copy) => ({ ...copy, at })));
      // A request for a title or a route may have been taken for the turn's, and may hold an excerpt.
      const hasWholePrompt = copies.some(({ of, damage }) => of === "prompt" && !damage);
      for (const { of, damage, at } of copies) {
        // A tool that numbers lines joins them as it likes.
        const isLegal = damage?.kind === "line-ends" && of === "file";
        if (!damage || isLegal) pass(of);
        else if (of !== "prompt" || !hasWholePrompt)
          report({
            subject: of,
            situation: of,
            ...damaged(ARRIVALS[of], damage),
            // A tool's description may say that it gives a long file a page at a time.
            ...(of === "file" && damage.kind === "cut" && damage.at > SHORTEST_PAGE && { severity: "note" }),
            evidence: [promptedAt, at],
          });
      }
    },
  }),
});
