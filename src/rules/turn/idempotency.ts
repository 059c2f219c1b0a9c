import { wasRefused } from "../../judge/diagnosis/diagnosis.js";
import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { isUsers } from "../../protocol/accessors.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { specV2 } from "../../protocol/sources.js";
import type { ClientRequest } from "../../session/types.js";
import { asString, stringsIn } from "../../support/json.js";
import { LIMITS } from "../../support/limits.js";
import { clip, show } from "../../support/text.js";

const ATTEMPTS_KEPT = 20;
/** A shorter key may turn up by chance. */
const TELLING_LENGTH = 12;

export default defineRule({
  id: "turn/idempotency",
  severity: "error",
  protocolVersion: 2,
  summary: "A prompt with a repeated idempotencyKey gets the first one's id, and inserts nothing",
  harm: "A prompt that the client sends again after a lost connection runs twice, or fails.",
  rank: "unsafe",
  fix: "Store each prompt's idempotencyKey with its messageId, in the session. For a key that you know, return that id and do nothing else.",
  source: specV2("prompt-lifecycle"),
  explains: ["turn/completes", "turn/while-busy"],
  keyword: "MUST",
  unexercised: "no repeat of an idempotencyKey could be judged",
  create({ report, pass, conversation }) {
    const attempts = new Map<string, ClientRequest[]>();
    const replayed = new Set<unknown>();
    const keys = new Set<string>();
    return {
      request(request) {
        const { method, params, wellFormed, mistake } = request;
        const { sessionId, idempotencyKey: key } = params;
        if (method !== "session/prompt" || typeof key !== "string" || !wellFormed || mistake) return;
        const id = show([sessionId, key], 1000);
        attempts.set(id, [...(attempts.get(id) ?? []), request].slice(-ATTEMPTS_KEPT));
        if (key.length >= TELLING_LENGTH && !JSON.stringify(params.prompt).includes(key)) keys.add(key);
      },
      update({ kind, body, replay }) {
        if (keys.size + attempts.size === 0 || !isUsers(kind)) return;
        if (replay && replayed.size < LIMITS.trackedItems) replayed.add(clip(asString(body.messageId)));
        if (stringsIn(body).some((text) => keys.has(text)))
          report({
            subject: "echoed",
            harm: "A key that is the client's own shows up in the conversation.",
            rank: "cosmetic",
            severity: "warning",
            keyword: "SHOULD",
            message: "A prompt's idempotencyKey came back in its user message.",
            fix: "Keep the key to yourself, and make the messageId of something else.",
          });
      },
      end() {
        for (const requests of attempts.values()) {
          const [first, ...retries] = requests.slice(
            Math.max(
              0,
              requests.findIndex(({ receipt }) => receipt),
            ),
          );
          const id = first?.receipt?.messageId;
          for (const retry of id && first ? retries : []) {
            const { receipt, refusal, connection, at } = retry;
            // A key need last only as long as its message.
            const mayBeForgotten = (connection !== first?.connection || retry.turn?.afterRestore) && !replayed.has(id);
            const evidence = [first?.at, first?.receipt?.at, at, receipt?.at ?? refusal?.at];
            if (receipt?.messageId === id) pass();
            else if (receipt && !mayBeForgotten)
              report({
                subject: "inserted-again",
                message: `A prompt with a key that had been used got the new id ${show(receipt.messageId)}, so a retry runs twice.`,
                evidence,
              });
            else if (refusal && refusal.error.code !== ERROR.cancelled && wasRefused(retry, conversation))
              report({
                subject: "refused",
                message: `A prompt with a key that had been used ${failureOf(retry)}.`,
                evidence,
                failed: [retry],
              });
          }
        }
      },
    };
  },
});
