import { defineRule } from "../../judge/engine/rule.js";
import { isUsers, textIn } from "../../protocol/accessors.js";
import { asksForReplay } from "../../protocol/methods.js";
import { specV2 } from "../../protocol/sources.js";
import type { Restore } from "../../session/types.js";
import { LIMITS } from "../../support/limits.js";
import { clip, show } from "../../support/text.js";
import { marksIn } from "../../trace/marks.js";

/** For each kind of chunk, the update that gives the whole of what it adds to. */
const WHOLE = new Map([
  ["user_message_chunk", "user_message"],
  ["agent_message_chunk", "agent_message"],
  ["agent_thought_chunk", "agent_thought"],
  ["session_message_chunk", "session_message"],
  ["tool_call_content_chunk", "tool_call_update"],
  ["terminal_output_chunk", "terminal_update"],
]);

export default defineRule({
  id: "session/replay-ids",
  severity: "error",
  protocolVersion: 2,
  summary: "In a replay, prompts keep the ids of their receipts, and a chunk follows a whole update of its id",
  harm: "A reopened conversation shows messages twice.",
  rank: "misleading",
  fix: "Store each prompt with its messageId. Replay a message whole, or start it with a whole update whose content is empty, so that the client drops what it had.",
  source: specV2("session-setup"),
  keyword: "MUST",
  unexercised: "no replay held a prompt that had got a receipt",
  create({ report, pass, here }) {
    const begun = new WeakMap<Restore, Set<string>>();
    return {
      update({ session, restore, replay, kind, body }) {
        // During a turn, what is replayed cannot be told from what is new.
        if (!session || !restore || !replay || restore.request.during || !asksForReplay(restore.request)) return;
        const id = body.messageId ?? body.terminalId ?? body.toolCallId;
        if (typeof id !== "string") return;
        const [ids, whole] = [begun.get(restore) ?? new Set<string>(), WHOLE.get(kind)];
        const key = show([session.id, whole ?? kind, id], 500);
        const evidence = [restore.request.at, here()];
        if (whole && !ids.has(key) && ids.size < LIMITS.trackedItems)
          report({
            subject: "chunk",
            message: `A replayed ${kind} had no ${whole} of its id before it, so a client that has the message shows it twice.`,
            evidence,
          });
        if (!whole && ids.size < LIMITS.trackedItems) begun.set(restore, ids.add(key));
        const text = isUsers(kind) && !session.child ? textIn(body) : undefined;
        const alike = text ? restore.history.filter(({ prompt }) => prompt === text) : [];
        const receipts = alike.flatMap(({ receipt }) => (receipt?.messageId ? receipt : []));
        // Other turns, such as cancelled ones, may have had the same words.
        const isSole = receipts.length === 1 && marksIn(text).length > 0;
        if (receipts.some(({ messageId }) => messageId === clip(id))) pass();
        else if (isSole)
          report({
            subject: "user-id",
            message: `A prompt whose receipt had the id ${show(receipts[0]?.messageId)} was replayed as ${show(id)}.`,
            evidence: [receipts[0]?.at, ...evidence],
          });
      },
    };
  },
});
