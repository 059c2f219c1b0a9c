import { failedOnItsOwn, failureOf, speaksOfBeingBusy } from "../../conversation/symptoms.js";
import { defineRule } from "../../judge/rule.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { spec } from "../../protocol/sources.js";

const CAPABILITIES: Record<string, string> = { image: "image", audio: "audio", resource: "embeddedContext" };

export default defineRule({
  id: "turn/prompt-content",
  severity: "error",
  summary: "Prompts with a resource link, with _meta, or with advertised content complete",
  fix: "Accept text and resource_link blocks and any _meta, and every kind of block that promptCapabilities advertises.",
  source: spec("initialization#prompt-capabilities"),
  covers: ["PROMPT-003", "PROMPTCAP-001", "PROMPTCAP-002", "PROMPTCAP-003", "META-001"],
  unexercised: "no such prompt was answered",
  create: ({ report, pass, conversation }) => ({
    turn(turn) {
      const [kind = "_meta"] = turn.attachments;
      if (turn.probe !== "content" && turn.probe !== "meta") return;
      if (turn.stopReason) return pass();
      if (!turn.error || !failedOnItsOwn(turn, conversation) || speaksOfBeingBusy(turn.error)) return;
      // A real model may be the one that cannot take an image or a sound.
      const mayBeTheModel =
        (kind === "image" || kind === "audio") &&
        turn.error.code !== ERROR.invalidParams &&
        !turn.previous?.modelCalls.length;
      const basis = CAPABILITIES[kind] ? `, though promptCapabilities.${CAPABILITIES[kind]} is advertised` : "";
      const severity = kind === "_meta" || mayBeTheModel ? "warning" : "error";
      report({
        subject: kind,
        severity,
        message: `A prompt with ${kind} ${failureOf(turn)}${basis}.`,
        evidence: [turn.at, turn.endedAt],
      });
    },
  }),
});
