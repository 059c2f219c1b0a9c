// Makes a reply out of a step, and says for the trace what it holds.
import { randomBytes, randomUUID } from "node:crypto";
import { clip } from "../../support/text.js";
import { FILE_TEXT_KEPT } from "../../trace/events.js";
import type { ServedReply, TokenCounts } from "../../trace/outline.js";
import type { PlannedCall } from "./calls.js";
import type { ModelReply } from "./reply.js";
import type { ModelStep } from "./step.js";

const WORDS_PER_TOKEN = /(?:\S+\s*){1,4}|\s+/g;
const INPUT_KEPT = 2000;

const newId = (): string => randomUUID().replaceAll("-", "");

/** Small, so that no agent decides to compact its history, and unlike those of the requests around it. */
const usualCounts = (request: number): TokenCounts => ({ input: 211 + 47 * (request % 17), output: 10 });

/** A reply that is not streamed has no middle in which to go wrong, so it fails in the nearest way that it can. */
export function asServed(step: ModelStep, streaming: boolean): ModelStep {
  if (streaming) return step;
  if (step.end === "stream-error") return { ...step, fail: 500 };
  return step.end === "no-finish" ? { ...step, end: "cut" } : step;
}

export function replyOf(
  { think, say, end, tokens }: ModelStep,
  calls: PlannedCall[],
  model: string,
  request: number,
): ModelReply {
  return {
    id: newId(),
    model,
    reasoning: think?.match(WORDS_PER_TOKEN) ?? [],
    tokens: (say ?? (calls.length > 0 ? "" : "Done.")).match(WORDS_PER_TOKEN) ?? [],
    signature: randomBytes(24).toString("base64"),
    calls: calls.map(({ name, namespace, input }) => ({ id: `call_${newId()}`, name, namespace, input })),
    ending: end === undefined || end === "cut" ? "done" : end,
    usage: tokens ?? usualCounts(request),
  };
}

export function outlineOfReply(
  { id, reasoning, signature, calls, usage }: ModelReply,
  planned: PlannedCall[],
): ServedReply {
  const kept = (text: string | undefined): string | undefined => text && clip(text, FILE_TEXT_KEPT);
  return {
    id,
    reasoning: reasoning.join("") || undefined,
    signature,
    calls: planned.map(({ kind, name, input, plan, path, oldText, newText }, index) => ({
      id: calls[index]?.id ?? "",
      kind,
      name: clip(name),
      input: clip(JSON.stringify(input), INPUT_KEPT),
      plan,
      path,
      oldText: kept(oldText),
      newText: kept(newText),
    })),
    tokens: usage,
  };
}
