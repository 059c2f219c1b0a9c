// Makes a reply out of a step, and says for the trace what it holds.

import { randomBytes, randomUUID } from "node:crypto";
import type { JsonObject } from "../../support/json.js";
import { dig } from "../../support/json.js";
import { clip } from "../../support/text.js";
import { FILE_TEXT_KEPT } from "../../trace/events.js";
import type { ServedReply, TokenCounts } from "../../trace/outline.js";
import type { PlannedCall } from "./calls.js";
import type { Dialect } from "./dialects.js";
import type { ModelReply } from "./reply.js";
import type { ModelRequest } from "./request.js";
import type { ModelStep } from "./step.js";

const WORDS_PER_TOKEN = /(?:\S+\s*){1,4}|\s+/g;
const INPUT_KEPT = 2000;

const newId = (): string => randomUUID().replaceAll("-", "");

/** Small, so that no agent decides to compact its history, and unlike those of the requests around it. */
const usualCounts = (request: number): TokenCounts => ({ input: 211 + 47 * (request % 17), output: 10 });

/** A step, without what a real provider would not do for this request. */
export function asServed(step: ModelStep, { streaming }: ModelRequest, dialect: Dialect, body: JsonObject): ModelStep {
  const served = { ...step, think: dialect.showsReasoning?.(body) === false ? undefined : step.think };
  if (step.end === "refusal" && dialect.writer.lacksRefusal) return { ...served, end: undefined };
  if (streaming) return served;
  // A whole reply has no middle in which to go wrong, so it fails in the nearest way that it can.
  if (step.end === "stream-error") return { ...served, fail: 500 };
  return step.end === "no-finish" ? { ...served, end: "cut" } : served;
}

/** The calls that a reply may hold, where the request asks for one at a time. */
export function allowedCalls(calls: PlannedCall[], body: JsonObject): PlannedCall[] {
  const isSerial = body.parallel_tool_calls === false || dig(body, "tool_choice", "disable_parallel_tool_use") === true;
  return isSerial ? calls.slice(0, 1) : calls;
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
    calls: calls.map(({ name, namespace, toolType, input }) => ({
      id: `call_${newId()}`,
      name,
      namespace,
      toolType,
      input,
    })),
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
