import { defineRule } from "../../judge/engine/rule.js";
import { isUsers, textIn } from "../../protocol/accessors.js";
import { specV2 } from "../../protocol/sources.js";
import { turnsBefore, typedMarks } from "../../session/turn-facts.js";
import type { Excerpt, Turn } from "../../session/types.js";
import { PROMPT_KEPT } from "../../session/wire/prompts.js";
import { asString } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { groupBy } from "../../support/lists.js";
import { clip } from "../../support/text.js";
import { marksHeld } from "../model/requests.js";

const TURNS_LOOKED_AT = 12;

interface UserMessage {
  sessionId: string;
  id: string;
  text: string;
  replay: boolean;
  at: Excerpt;
}

const whereKept = (message: UserMessage | undefined, asked: Excerpt | undefined): string =>
  [asked && "a later turn sent it to the model", message && (message.replay ? "the replay held it" : "it was echoed")]
    .filter(Boolean)
    .join(", and ");

export default defineRule({
  id: "turn/not-inserted",
  severity: "error",
  protocolVersion: 2,
  summary: "A prompt that got an error is not in the conversation",
  harm: "A prompt that the user saw fail is still acted on later.",
  rank: "misleading",
  fix: "Answer a prompt with an error only while nothing has taken it in. Once the history or the model has it, give its receipt, and end the turn with an idle.",
  source: specV2("prompt-lifecycle"),
  keyword: "MUST",
  unexercised: "no prompt that began a turn got an error",
  create({ report, pass, here }) {
    const messages: UserMessage[] = [];
    const sentLater = new Map<Turn, Excerpt>();
    return {
      update({ sessionId, kind, body, replay }) {
        const text = isUsers(kind) && messages.length < LIMITS.trackedItems && textIn(body);
        if (text)
          messages.push({
            sessionId,
            id: clip(asString(body.messageId)),
            text: clip(text, PROMPT_KEPT),
            replay,
            at: here(),
          });
      },
      modelRequest({ turn, messages: sent, call }) {
        const refused = turn ? turnsBefore(turn, TURNS_LOOKED_AT).filter(({ refusal }) => refusal) : [];
        const held = marksHeld(refused.length > 0 ? sent : []);
        for (const other of refused)
          if (typedMarks(other).some((mark) => held.has(mark)) && !sentLater.has(other)) sentLater.set(other, call.at);
      },
      end({ turns }) {
        const accepted = turns.filter(({ refusal }) => !refusal);
        const ids = new Set(accepted.map(({ receipt }) => receipt?.messageId));
        // A client may send the same words again.
        const marks = new Set(accepted.flatMap(typedMarks));
        const unclaimed = groupBy(
          messages.filter(({ id }) => !ids.has(id)),
          ({ text }) => text,
        );
        for (const turn of turns) {
          const { refusal, session, prompt, at } = turn;
          if (!refusal || typedMarks(turn).some((mark) => marks.has(mark))) continue;
          const isItsOwn = (message: UserMessage): boolean =>
            message.sessionId === session.id &&
            message.at.event > at.event &&
            (typedMarks(turn).length > 0 || (!message.replay && message.at.event < refusal.at.event));
          const message = unclaimed.get(prompt)?.find(isItsOwn);
          const asked = sentLater.get(turn);
          if (!message && !asked) pass();
          else
            report({
              subject: "kept",
              message: `A prompt got error ${refusal.error.code}, which says that it was not inserted, but ${whereKept(message, asked)}.`,
              evidence: [at, refusal.at, asked, message?.at],
              cause: [refusal.at],
            });
        }
      },
    };
  },
});
