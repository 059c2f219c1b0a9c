import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { MISTAKES } from "../../protocol/probes.js";
import { specV2 } from "../../protocol/sources.js";
import { wasAnswered } from "../../session/turn-facts.js";
import type { Excerpt } from "../../session/types.js";
import { dig } from "../../support/json.js";
import { show } from "../../support/text.js";

const LINES_KEPT = 100;

interface BadLine {
  fault: string | undefined;
  isProbe: boolean;
  /** A later request was answered. */
  wasRead?: boolean;
  at: Excerpt;
  replies: { id: unknown; code: unknown; at: Excerpt }[];
}

const inWords = (replies: BadLine["replies"]): string =>
  replies
    .map(({ id, code }) => `${code === undefined ? "a result" : `error ${show(code)}`} with the id ${show(id)}`)
    .join(" and ") || "no reply";

export default defineRule({
  id: "jsonrpc/malformed-reply",
  severity: "warning",
  protocolVersion: 2,
  summary: "A batch gets one error -32600 and is not run; a line that is not JSON gets error -32700, if anything",
  harm: "A faulty client is not told plainly what it did wrong.",
  rank: "cosmetic",
  fix: "Answer a JSON array with one error -32600, and a line that is not JSON with -32700 or not at all. Give both the id null.",
  source: specV2("transports"),
  keyword: "SHOULD",
  unexercised: "no batch, and no line that is not JSON, was seen to be read",
  create({ report, pass, here }) {
    const lines: BadLine[] = [];
    return {
      badLine({ event, fault }) {
        if (lines.length < LINES_KEPT)
          lines.push({ fault, isProbe: event.probe !== undefined, at: here(), replies: [] });
      },
      message({ kind, method, json }) {
        const replies = lines.at(-1)?.replies;
        if (kind === "response" && method === undefined && replies && replies.length < 2)
          replies.push({ id: json.id, code: dig(json, "error", "code"), at: here() });
      },
      settled(request) {
        const last = lines.at(-1);
        if (last && request.at.event > last.at.event && wasAnswered(request)) last.wasRead = true;
      },
      end() {
        for (const { fault, isProbe, wasRead, at, replies } of lines) {
          const [reply, second] = replies;
          if ((fault !== "batch" && fault !== "not-json") || (!reply && (fault === "not-json" || !wasRead))) continue;
          const code = fault === "batch" ? ERROR.invalidRequest : ERROR.parse;
          if (reply?.code === code && reply.id === null && !second) pass();
          else if (isProbe)
            report({
              subject: fault,
              message: `For ${MISTAKES[fault].what}, the agent gave ${inWords(replies)}. Expected one error ${code} with the id null.`,
              evidence: [at, reply?.at, second?.at],
            });
        }
      },
    };
  },
});
