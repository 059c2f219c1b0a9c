// Makes a reply out of a step, and says for the trace what it holds.

import { randomBytes, randomUUID } from "node:crypto";
import type { JsonObject } from "../support/json.js";
import { clip } from "../support/text.js";
import { FILE_TEXT_KEPT } from "../trace/events.js";
import type { ServedReply, TokenCounts } from "../trace/outline.js";
import type { Dialect } from "./dialects/index.js";
import type { Asked, ModelReply } from "./reply.js";
import type { ProviderRequest } from "./request.js";
import type { ModelStep } from "./step.js";
import { tokensOfReply } from "./tokens.js";
import type { PlannedCall } from "./tools/calls.js";
import { toolChoiceOf } from "./tools/choice.js";

const WORDS_PER_TOKEN = /(?:\S+\s*){1,4}|\s+/g;
const INPUT_KEPT = 2000;

/** As with real models, the space before a number is a token by itself. */
const tokensOf = (text: string): string[] =>
  text.split(/(?<=\S)( )(?=\d)/).flatMap((piece) => piece.match(WORDS_PER_TOKEN) ?? []);

const newId = (): string => randomUUID().replaceAll("-", "");

/** A step, without what a real provider would not do for this request. Hidden reasoning is an empty `think`. */
export function asServed(
  step: ModelStep,
  { streaming, model }: ProviderRequest,
  dialect: Dialect,
  body: JsonObject,
): ModelStep {
  const reasoning = step.think ? (dialect.reasoningFor?.(body, model) ?? "shown") : "none";
  const served = { ...step, think: { shown: step.think, hidden: "", none: undefined }[reasoning] };
  if (step.end === "refusal" && dialect.writer.lacksRefusal) return { ...served, end: undefined };
  if (streaming) return served;
  served.fillers = false;
  // A whole reply has no middle in which to go wrong, so it fails in the nearest way that it can.
  if (step.end === "stream-error") return { ...served, fail: 500 };
  return step.end === "no-finish" ? { ...served, end: "cut" } : served;
}

/** The calls that a reply may hold, where the request forbids some or asks for one at a time. */
export function allowedCalls(calls: PlannedCall[], body: JsonObject): PlannedCall[] {
  const { mode, names, isSerial } = toolChoiceOf(body);
  const allowed = calls.filter((call) => mode !== "none" && names?.includes((call.indirect ?? call).name) !== false);
  return isSerial ? allowed.slice(0, 1) : allowed;
}

/** The same reply with the parts that say nothing, as this provider has them. */
export function withFillers(reply: ModelReply, { writer }: Dialect, asked: Asked): ModelReply {
  const own = writer.fillersFor?.(asked) ?? [];
  if (reply.tokens.length === 0) return { ...reply, fillers: own.length > 0 ? own : undefined };
  return { ...reply, tokens: reply.tokens.toSpliced(1, 0, ""), fillers: [...own, "empty-delta"] };
}

export function replyOf(
  { think, say, end, inOwnWords, tokens }: ModelStep,
  calls: PlannedCall[],
  model: string,
  read: Omit<TokenCounts, "output">,
): ModelReply {
  const reply: Omit<ModelReply, "usage"> = {
    id: newId(),
    model,
    reasoning: tokensOf(think ?? ""),
    hidesReasoning: think === "",
    tokens: tokensOf(say ?? (calls.length > 0 ? "" : "Done.")),
    signature: randomBytes(24).toString("base64"),
    calls: calls.map(({ name, namespace, toolType, input, rawInput, indirect }) => ({
      id: `call_${newId()}`,
      ...(indirect ?? { name, namespace, toolType, input, rawInput }),
    })),
    ending: end === undefined || end === "cut" ? "done" : end,
    inOwnWords,
  };
  return { ...reply, usage: tokens ?? { ...read, output: tokensOfReply(reply) } };
}

export function outlineOfReply(
  { id, reasoning, hidesReasoning, signature, calls, usage, fillers }: ModelReply,
  planned: PlannedCall[],
): ServedReply {
  const kept = (text: string | undefined): string | undefined => text && clip(text, FILE_TEXT_KEPT);
  return {
    id,
    reasoning: hidesReasoning ? "" : reasoning.join("") || undefined,
    signature,
    calls: planned.map(({ kind, name, input, rawInput, flaw, plan, command, path, oldText, newText }, index) => ({
      id: calls[index]?.id ?? "",
      kind,
      name: clip(name),
      input: clip(rawInput ?? JSON.stringify(input), INPUT_KEPT),
      flaw,
      plan,
      command: kept(command),
      path,
      oldText: kept(oldText),
      newText: kept(newText),
    })),
    tokens: usage,
    fillers,
  };
}
