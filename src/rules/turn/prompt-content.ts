import { failureOf } from "../../judge/diagnosis/words.js";
import { defineRule } from "../../judge/engine/rule.js";
import { CONTENT_CAPABILITIES, isAdvertisedContent, isWindowsAttachment } from "../../protocol/accessors.js";
import { nameOfFeature } from "../../protocol/handshake.js";
import { ERROR } from "../../protocol/jsonrpc.js";
import { spec } from "../../protocol/sources.js";
import type { Turn } from "../../session/types.js";
import { failedForItsContent } from "../helpers.js";

export default defineRule({
  id: "turn/prompt-content",
  severity: "error",
  summary: "Prompts with a resource link, with _meta, or with advertised content complete",
  harm: "A prompt with an attachment fails.",
  rank: "broken",
  fix: "Accept text and resource_link blocks and any _meta, and every kind of block that promptCapabilities advertises.",
  inV2: {
    fix: "Accept text and resource_link blocks and any _meta, and every kind of block that session.prompt advertises.",
  },
  source: spec("initialization#prompt-capabilities"),
  explains: ["turn/completes"],
  keyword: "MUST",
  covers: ["PROMPT-003", "PROMPTCAP-001", "PROMPTCAP-002", "PROMPTCAP-003", "META-001"],
  unexercised: "no prompt with an attachment could be judged",
  create({ report, pass, conversation }) {
    const kindOf = ({ attachments, hasMeta }: Turn): string | undefined =>
      attachments[0] ?? (hasMeta ? "_meta" : undefined);
    const completed = new Set<string | undefined>();
    return {
      settled: ({ turn }) => turn?.stopReason && completed.add(kindOf(turn)),
      turn(turn) {
        const kind = kindOf(turn);
        const capability = CONTENT_CAPABILITIES.get(kind);
        const isOwed =
          kind && capability
            ? isAdvertisedContent(turn.connection.features, kind)
            : kind === "resource_link" || kind === "_meta";
        if (!kind || !isOwed) return;
        if (turn.stopReason) return pass();
        if (completed.has(kind) || !failedForItsContent(turn, conversation)) return;
        // A real model may be the one that cannot take an image or a sound, and another client's link may lead nowhere.
        const isCertain =
          turn.error?.code === ERROR.invalidParams ||
          conversation.proven === "model" ||
          (conversation.header?.scenario !== undefined && kind !== "image" && kind !== "audio");
        report({
          subject: kind,
          severity: isCertain && kind !== "_meta" && !turn.links.some(isWindowsAttachment) ? "error" : "warning",
          message: `A prompt with ${kind} ${failureOf(turn)}${capability ? `, though ${nameOfFeature(`promptCapabilities.${capability}`, turn.connection.version)} is advertised` : ""}.`,
          evidence: [turn.at, turn.endedAt],
          failed: [turn],
        });
      },
    };
  },
});
