import { defineRule } from "../../judge/engine/rule.js";
import { isMessage, textIn } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { wasAnswered } from "../../session/turn-facts.js";
import type { Excerpt, Turn } from "../../session/types.js";
import { dig } from "../../support/json.js";
import { show } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";

const SAYS_WHOSE = /sub[-_ ]?agent|parent[-_]?(tool|id|agent|session)|agent[-_]?id/i;

export default defineRule({
  id: "subagent/text",
  severity: "warning",
  summary: "A subagent's text is not mixed into its parent's answer",
  harm: "The user misses what a subagent says, or takes it for the parent's answer.",
  rank: "misleading",
  fix: "Send a subagent's text on a session of its own, or in the content of the tool call that started it. Only the parent's own words go into its agent_message_chunk.",
  source: spec("subagents"),
  explains: ["turn/text-intact"],
  needsModel: true,
  unexercised: "no subagent answered for the scripted model",
  create({ report, pass, here }) {
    const unmarked = new Map<Turn, { text: string; at: Excerpt }>();
    return {
      update({ turn, kind, body }) {
        if (!turn || turn.childCalls.length === 0 || !isMessage(kind)) return;
        if (SAYS_WHOSE.test(JSON.stringify([body._meta, dig(body, "content", "_meta")]))) return;
        const { text = "", at = here() } = unmarked.get(turn) ?? {};
        if (!turn.textCut && text.length <= turn.text.length)
          unmarked.set(turn, { text: text + (textIn(body) ?? ""), at });
      },
      turn(turn) {
        const { text = "", at } = unmarked.get(turn) ?? {};
        const own = turn.modelCalls.map((call) => call.text).join("");
        for (const call of turn.childCalls) {
          const marks = call.endedAt && !call.hungUp ? marksIn(call.text).filter((mark) => !own.includes(mark)) : [];
          if (marks.length === 0 || !wasAnswered(turn)) continue;
          if (
            !marks.some((mark) => text.includes(mark)) ||
            (SAYS_WHOSE.test(text) && !SAYS_WHOSE.test(own + call.text))
          )
            pass();
          else
            report({
              subject: "flattened",
              message: `What a subagent's model said was sent as the parent's own message: ${show(text, 200)}.`,
              evidence: [call.at, at, turn.endedAt],
            });
        }
      },
    };
  },
});
