import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { isItemCancel } from "../../protocol/methods.js";
import { MISTAKES } from "../../protocol/probes.js";
import { specV2 } from "../../protocol/sources.js";
import { awakeBetween } from "../../session/clock.js";
import { PATIENCE } from "../../session/patience.js";
import { wasAnswered } from "../../session/turn-facts.js";
import type { ClientRequest, Excerpt, Terminal, ToolCall } from "../../session/types.js";
import { hasEnded, itemCancelledBy } from "../../session/v2/mistakes.js";
import { showTime } from "../../support/text.js";

export default defineRule({
  id: "tool/cancel",
  severity: "error",
  protocolVersion: 2,
  summary: "A terminal or a tool call that advertises `cancel` takes that request and then ends; no other takes it",
  harm: "The user cannot stop one command or tool call, or cannot tell that it has stopped.",
  rank: "broken",
  fix: "For a live item that advertises cancel, also a subagent's, stop it, answer {}, and report its end. Answer any other with error -32602.",
  source: specV2("tool-calls"),
  keyword: "MUST",
  unexercised: "no item that advertises `cancel` was cancelled and seen to end",
  create({ report, pass, here }) {
    const accepted: { request: ClientRequest; item: Terminal | ToolCall }[] = [];
    const offering = new Set<string>();
    let listenedAt: Excerpt | undefined;
    return {
      terminal: ({ terminal }) => terminal.canCancel && offering.add("terminal/cancel"),
      toolCall: ({ call }) => call.canCancel && offering.add("tool_call/cancel"),
      observation({ event }) {
        if (event === "quiet") listenedAt = here();
      },
      settled(request) {
        const { method, mistake, result, error, wellFormed, at, endedAt } = request;
        if (!isItemCancel(method) || !wellFormed || !offering.has(method) || !wasAnswered(request)) return;
        const [item, evidence] = [itemCancelledBy(request), [at, endedAt]];
        if (mistake) {
          const message = `For ${MISTAKES[mistake].what}, ${method} ${error ? `gave error ${error.code}` : "succeeded"}. Expected error ${ERROR.invalidParams}.`;
          if (result) report({ subject: "accepted", message, evidence });
          else if (error?.code !== ERROR.invalidParams)
            report({ subject: "code", severity: "warning", keyword: "SHOULD", message, evidence });
        } else if (item && result) accepted.push({ request, item });
        // It may have ended just as the request came.
        else if (item?.canCancel && !hasEnded(item))
          report({
            subject: "refused",
            message: `For a live item that advertises it, ${method} ${failureOf(request)}.`,
            evidence,
            failed: [request],
          });
      },
      end() {
        for (const { request, item } of accepted) {
          const { method, at, endedAt = at } = request;
          const waitedMs = listenedAt ? awakeBetween(endedAt, listenedAt) : 0;
          if (!hasEnded(item) && waitedMs >= PATIENCE.itemCancel)
            report({
              subject: "not-ended",
              message: `${method} was accepted, but ${showTime(waitedMs)} later the item had not ended.`,
              evidence: [at, endedAt, listenedAt],
            });
          else if (hasEnded(item) && item.canCancel)
            report({
              subject: "still-offered",
              harm: "The user is offered a Stop for work that is over.",
              rank: "cosmetic",
              severity: "warning",
              keyword: "SHOULD",
              message: "An item that has ended still advertises `cancel`.",
              fix: 'Send "capabilities": null with its end.',
              evidence: [at, endedAt],
            });
          else if (hasEnded(item)) pass();
        }
      },
    };
  },
});
