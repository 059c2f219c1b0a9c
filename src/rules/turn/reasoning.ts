import { defineRule } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { wasSentDuring } from "../../session/client-actions.js";
import { firstMessageAt, succeeded } from "../../session/turn-facts.js";
import type { Turn } from "../../session/types.js";
import { show } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";
import { damaged, damageIn } from "../damaged.js";

const reasoningMarks = ({ modelCalls }: Turn): string[] =>
  modelCalls.flatMap(({ reply, text }) => marksIn(reply?.reasoning).filter((mark) => !text?.includes(mark)));

export default defineRule({
  id: "turn/reasoning",
  severity: "warning",
  summary: "The model's reasoning reaches the client as thoughts or not at all, never as the message",
  harm: "The user takes the model's reasoning for its answer, or does not see it.",
  rank: "misleading",
  fix: "Send reasoning as agent_thought_chunk, or leave it out, and store it apart from the answer.",
  source: spec("prompt-turn#3-agent-reports-output"),
  needsModel: true,
  unexercised: "the model gave no reasoning in a turn that ended well; some providers give it only when asked",
  fields: ["/params/update/sessionUpdate"],
  create: ({ report, pass }) => ({
    turn(turn) {
      const marks = reasoningMarks(turn);
      if (marks.length === 0 || !succeeded(turn)) return;
      const evidence = [turn.modelCalls.find(({ reply }) => reply?.reasoning)?.at, turn.firstOutputAt, turn.endedAt];
      const isRepeated = (mark: string): boolean =>
        turn.thoughts.split(mark).length - 1 > marks.filter((other) => other === mark).length;
      // An agent may show only some of it.
      const damage = turn.modelCalls
        .flatMap(({ reply }) => (reply?.reasoning && damageIn(reply.reasoning, turn.thoughts)) || [])
        .find(({ kind }) => kind !== "cut" && kind !== "added" && kind !== "line-ends");
      if (marks.some((mark) => turn.text.includes(mark)))
        report({
          subject: "as-message",
          symptom: "live",
          message: `The model's reasoning was sent as the agent's message: ${show(turn.text, 200)}.`,
          evidence,
        });
      else if (marks.some(isRepeated) && !wasSentDuring(turn, "session/load"))
        report({
          subject: "twice",
          message: "The model's reasoning was sent twice.",
          fix: "Send each piece of reasoning once: as it streams, or whole at the end.",
          evidence,
        });
      else if (damage && !turn.garbled)
        report({
          subject: "damaged",
          ...damaged("The model's reasoning reached the client", damage),
          // Thoughts are often laid out anew, under headings.
          severity: damage.kind === "characters" ? undefined : "note",
          evidence,
        });
      else pass();
    },
    end({ restores }) {
      for (const { request, history, replay } of restores) {
        if (!history.flatMap(reasoningMarks).some((mark) => replay.textOf("agent").includes(mark))) continue;
        report({
          subject: "as-message",
          symptom: "replayed",
          message: `${request.method} replayed the model's reasoning as the agent's message.`,
          evidence: [request.at, firstMessageAt(replay)],
        });
      }
    },
  }),
});
