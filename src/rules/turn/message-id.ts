import { defineRule } from "../../judge/engine/rule.js";
import { asksForReplay } from "../../protocol/methods.js";
import { specV2 } from "../../protocol/sources.js";
import { succeeded } from "../../session/turn-facts.js";
import type { TranscriptItem, Turn } from "../../session/types.js";
import { show } from "../../support/text.js";

const KINDS = [
  { type: "agent", subject: "message", what: "answer", severity: "error" },
  { type: "thought", subject: "thought", what: "thought", severity: "warning" },
] as const;

const written = ({ transcript }: Turn, wanted: string): TranscriptItem[] =>
  transcript.items.filter(({ type, id, text }) => type === wanted && id !== undefined && text !== "");

export default defineRule({
  id: "turn/message-id",
  severity: "error",
  protocolVersion: 2,
  summary: "A new answer or thought has a messageId that the session has not used",
  harm: "A new answer is added to an old one, or replaces it, far above the prompt that it answers.",
  rank: "broken",
  fix: "Make a new messageId, such as a UUID, for each message. A client puts all that has one id into one message.",
  source: specV2("prompt-lifecycle"),
  keyword: "MUST",
  unexercised: "no session had two answers in turns that ended well",
  fields: ["/params/update/messageId"],
  create({ report, pass }) {
    /** By session, the messages of its turns that ended well. One that was cut short may be taken up again. */
    const finished = new Map<string, Map<string, TranscriptItem>>();
    return {
      turn(turn) {
        const { session, afterRestore, command, at } = turn;
        // A replay may have given the old messages other ids.
        const earlier = (!(afterRestore && asksForReplay(afterRestore)) && finished.get(session.id)) || new Map();
        finished.set(session.id, earlier);
        if (!succeeded(turn) || turn.stopReason !== "end_turn" || turn.garbled || command) return;
        const hasHistory = earlier.size > 0;
        for (const { type, subject, what, severity } of KINDS) {
          const items = written(turn, type);
          const [last] = items.slice(-1);
          const before = items.map(({ id }): TranscriptItem | undefined => earlier.get(`${type} ${id}`));
          // Beside a message of its own, a turn may change an older one.
          if (last && before.every(Boolean))
            report({
              subject,
              severity,
              message: `The ${what} ${show(last.text, 60)} was sent under the messageId ${show(last.id)} of an earlier turn's.`,
              evidence: [before.at(-1)?.at, at, last.at],
            });
          else if (last && hasHistory && type === "agent") pass();
          for (const item of items) earlier.set(`${type} ${item.id}`, item);
        }
      },
    };
  },
});
