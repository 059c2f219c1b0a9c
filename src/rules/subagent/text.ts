import { defineRule } from "../../judge/engine/rule.js";
import { isMessage, textIn } from "../../protocol/accessors.js";
import { spec } from "../../protocol/sources.js";
import { wasAnswered } from "../../session/turn-facts.js";
import type { Excerpt, ObservedSession, Turn } from "../../session/types.js";
import { dig, stringsIn } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { show } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";

const SAYS_WHOSE = /sub[-_ ]?agent|parent[-_]?(tool|id|agent|session)|agent[-_]?id/i;

/** The sessions of a turn's subagents, if each has one and came to its end, so that all they showed is known. */
function finishedChildren(turn: Turn): ObservedSession[] {
  const children = [...turn.connection.sessions.values()].filter(({ child }) => child?.turn === turn);
  const isWhole = ({ work, transcript }: ObservedSession): boolean =>
    work?.state === "idle" && work.stopReason === "end_turn" && !transcript.isCut("agent");
  const delegations = new Set(turn.childCalls.map(({ script }) => script)).size;
  return children.length >= delegations && children.every(isWhole) && !turn.garbled ? children : [];
}

export default defineRule({
  id: "subagent/text",
  severity: "warning",
  summary: "A subagent's text is on its own session if it has one, and is not mixed into its parent's answer",
  harm: "The user misses what a subagent says, or takes it for the parent's answer.",
  rank: "misleading",
  fix: "Send a subagent's text on a session of its own, or in the content of the tool call that started it. Only the parent's own words go into its agent_message_chunk.",
  source: spec("subagents"),
  explains: ["turn/text-intact"],
  needsModel: true,
  unexercised: "no subagent's answer of the scripted model could be looked for",
  create({ report, pass, here }) {
    const unmarked = new Map<Turn, { text: string; at: Excerpt }>();
    const passedOn = new Set<string>();
    return {
      update({ turn, kind, body }) {
        if (kind.startsWith("session_message") && passedOn.size < LIMITS.trackedItems)
          for (const mark of marksIn(stringsIn(body.content).join(""))) passedOn.add(mark);
        if (!turn || turn.childCalls.length === 0 || !isMessage(kind)) return;
        if (SAYS_WHOSE.test(JSON.stringify([body._meta, dig(body, "content", "_meta")]))) return;
        const { text = "", at = here() } = unmarked.get(turn) ?? {};
        if (!turn.textCut && text.length <= turn.text.length)
          unmarked.set(turn, { text: text + (textIn(body) ?? ""), at });
      },
      turn(turn) {
        const { text = "", at } = unmarked.get(turn) ?? {};
        const own = turn.modelCalls.map((call) => call.text).join("");
        const children = turn.childCalls.length > 0 ? finishedChildren(turn) : [];
        const shown = [turn.text, ...children.map(({ transcript }) => transcript.textOf("agent"))];
        const isShown = (mark: string): boolean => passedOn.has(mark) || shown.some((words) => words.includes(mark));
        for (const call of turn.childCalls) {
          const marks = call.endedAt && !call.hungUp ? marksIn(call.text).filter((mark) => !own.includes(mark)) : [];
          if (marks.length === 0 || !wasAnswered(turn)) continue;
          const saysWhose = SAYS_WHOSE.test(text) && !SAYS_WHOSE.test(own + call.text);
          if (marks.some((mark) => text.includes(mark)) && !saysWhose)
            report({
              subject: "flattened",
              message: `What a subagent's model said was sent as the parent's own message: ${show(text, 200)}.`,
              evidence: [call.at, at, turn.endedAt],
            });
          else if (children.length > 0 && call.serves === "text" && !marks.some(isShown))
            report({
              subject: "lost",
              message: `A subagent has a session of its own, but its answer ${show(call.text, 60)} was not sent there.`,
              harm: "The user opens a subagent, and finds none of what it said.",
              fix: "Send the subagent's text as agent_message_chunk, with the subagent's own sessionId.",
              evidence: [children[0]?.child?.at, call.at, children.at(-1)?.work?.at],
            });
          else pass();
        }
      },
    };
  },
});
