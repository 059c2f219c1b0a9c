import { defineRule, type Violation } from "../../judge/engine/rule.js";
import { spec } from "../../protocol/sources.js";
import { type FollowedCall, followedCalls } from "../../session/followed-calls.js";
import type { Turn } from "../../session/types.js";
import { show, squeezed } from "../../support/text.js";
import { inV1 } from "../helpers.js";
import { textsOf } from "./file-texts.js";

/** A diff may show the whole file or only the part that changed, and may lay it out for display. */
const isPartOf = (whole: string, part: string): boolean => squeezed(whole).includes(squeezed(part));

function faultOf({ name, toolCall }: FollowedCall, turn: Turn, was: string, now: string): Violation | undefined {
  const diffs = toolCall?.shown?.diffs ?? [];
  if (diffs.length === 0)
    return {
      subject: "none",
      severity: "note",
      message: `${show(name)} changed a file, and the client was shown no diff.`,
      fix: `Add content of type "diff", with ${inV1(turn, "path, oldText and newText") ?? "changes and a patch"}, to the tool call.`,
    };
  const sideOf = (side: string): string => inV1(turn, `${side}Text`) ?? `${side} text`;
  const evidence = [diffs[0]?.at];
  const wrongOld =
    diffs.find(({ oldText }) => !isPartOf(was, oldText ?? "")) ??
    (was.trim() && diffs.every(({ oldText }) => !oldText) ? diffs[0] : undefined);
  if (wrongOld)
    return {
      subject: "oldText",
      message: `The file held ${show(was)}, but the diff ${wrongOld.oldText ? `has the ${sideOf("old")} ${show(wrongOld.oldText)}` : `has no ${sideOf("old")}, as for a new file`}.`,
      evidence,
    };
  const wrongNew =
    diffs.find(({ newText }) => !isPartOf(now, newText)) ??
    (now.trim() && diffs.every(({ newText }) => !newText) ? diffs[0] : undefined);
  return (
    wrongNew && {
      subject: "newText",
      message: `The file now holds ${show(now)}, but the diff has the ${sideOf("new")} ${show(wrongNew.newText)}.`,
      evidence,
    }
  );
}

export default defineRule({
  id: "tool/diff",
  severity: "warning",
  summary: "A diff shows the text that the file had, and the text that it has",
  harm: "The user reviews another change than the one that was made.",
  rank: "misleading",
  fix: "Read the file before you change it, and send that as oldText and the result as newText. They are plain text, not a patch.",
  inV2: { fix: "Read the file before you change it, and make the patch from that text and the result." },
  source: spec("tool-calls#diffs"),
  needsModel: true,
  unexercised: "no diff could be set against a file that a scripted write or edit had changed",
  fields: ["/params/update/content"],
  create: ({ report, pass }) => ({
    turn(turn) {
      for (const call of followedCalls(turn)) {
        const [was, now] = [textsOf(call)?.was, call.after?.text];
        if (!call.ran || !call.toolCall || was === undefined || now === undefined || turn.garbled) continue;
        if (call.toolCall.shown?.hasBareDiff) continue;
        const fault = faultOf(call, turn, was, now);
        if (fault) report({ ...fault, situation: call.kind, evidence: [...call.evidence, ...(fault.evidence ?? [])] });
        else pass(call.kind);
      }
    },
  }),
});
