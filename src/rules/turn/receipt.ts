import { defineRule } from "../../judge/engine/rule.js";
import { isUsers } from "../../protocol/accessors.js";
import { specV2 } from "../../protocol/sources.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import { wasAnswered } from "../../session/turn-facts.js";
import type { Excerpt, ModelCall, Turn } from "../../session/types.js";
import { asString } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { clip, show } from "../../support/text.js";
import { outputOf } from "../explanations.js";

/** A request to the model that was held for long, and that the receipt still waited for. */
const heldPast = ({ modelCalls }: Turn, receiptAt: Excerpt): ModelCall | undefined =>
  modelCalls.find(
    ({ heldAt, endedAt }) =>
      heldAt && endedAt && endedAt.event < receiptAt.event && awakeBetween(heldAt, endedAt) >= PATIENCE.receipt,
  );

export default defineRule({
  id: "turn/receipt",
  severity: "error",
  protocolVersion: 2,
  summary: "A prompt gets its receipt when it is inserted, with a new id, and is echoed under that id",
  harm: "The user's prompt seems unsent, or is shown in the wrong place.",
  rank: "misleading",
  fix: "When you add the prompt to the conversation, give it a new messageId, send it back as a user_message, and answer the request. Do not wait for the turn.",
  source: specV2("prompt-lifecycle"),
  keyword: "MUST",
  unexercised: "no prompt got a receipt and came to its end",
  create({ report, pass }) {
    const echoed = new Set<string>();
    const receipts = new Map<string, Turn>();
    const keyOf = (sessionId: string, id: unknown): string => show([sessionId, clip(asString(id))], 500);
    return {
      update({ sessionId, kind, body, replay }) {
        if (isUsers(kind) && !replay && echoed.size < LIMITS.trackedItems) echoed.add(keyOf(sessionId, body.messageId));
      },
      turn(turn) {
        const { receipt, session, at, endedAt } = turn;
        if (!receipt?.messageId || !wasAnswered(turn)) return;
        const key = keyOf(session.id, receipt.messageId);
        const [earlier, held] = [receipts.get(key), heldPast(turn, receipt.at)];
        receipts.set(key, turn);
        if (earlier)
          report({
            subject: "reused-id",
            message: `Two prompts got the id ${show(receipt.messageId)}.`,
            evidence: [earlier.receipt?.at, at, receipt.at],
          });
        else if (held)
          report({
            subject: "late",
            message: "The model had the prompt, but the receipt came only once the model had been let go on.",
            evidence: [at, held.heldAt, held.endedAt, receipt.at],
          });
        else if (echoed.has(key)) pass();
        else if (echoed.size < LIMITS.trackedItems && turn.disturbedBy !== "close")
          report({
            subject: "no-echo",
            message: `No user message had the id ${show(receipt.messageId)} of the prompt's receipt, so a client cannot place the prompt.`,
            evidence: [at, receipt.at, endedAt],
            cause: outputOf(turn),
          });
      },
    };
  },
});
