// A trace does not hold a request's text, so what we handed the agent is compared with it here, as the request is read.
import { resolve } from "node:path";
import type { ContentBlock } from "@agentclientprotocol/sdk";
import { type Fate, fateOf, fateOfOutput, isDamage, isTelling } from "../support/damage.js";
import { fileText } from "../support/disk.js";
import { stringsIn, tryParseJson } from "../support/json.js";
import { groupBy } from "../support/lists.js";
import type { Copy } from "../trace/outline.js";
import type { ModelReply } from "./reply.js";
import type { Message, Part } from "./request.js";
import type { Script } from "./script.js";
import type { PlannedCall } from "./tools/calls.js";

const TEXTS_KEPT = 16;
const SESSIONS_KEPT = 50;
/** Agents put something else in the place of `@file`, `$skill` and `$VAR`, and rewrite a prompt that is a command. */
const EXPANDED = /(?<!\w)(?:@|\$(?=[\w{]))\S+/;
const COMMAND = /^\s*[/!]/;
const SELECTED_LINE = /#L(\d+)/;

interface Original {
  of: Copy["of"];
  text: string;
  /** Of arguments, or of a file that was read. */
  callId?: string;
}

interface Compared {
  original: Original;
  fate: Fate;
}

function originalsIn(prompt: ContentBlock[]): Original[] {
  return prompt.flatMap((block): Original[] => {
    if (block.type === "resource" && "text" in block.resource) return [{ of: "attachment", text: block.resource.text }];
    if (block.type !== "text" || COMMAND.test(block.text)) return [];
    return block.text.split(EXPANDED).flatMap((text) => (text.trim() ? { of: "prompt", text } : []));
  });
}

/** An agent may store each piece of a stream as a part. */
const textIn = (messages: Message[], isWanted: (part: Part, message: Message) => boolean): string =>
  messages
    .map((message) => message.parts.flatMap((part) => (isWanted(part, message) && part.text) || []).join(""))
    .join("\n");

/** What the agent added for this turn, before any reply. */
function openingOf(messages: Message[], promptAt: number): string {
  const start = messages.slice(0, promptAt).findLastIndex(({ role }) => role === "assistant") + 1;
  return textIn(messages.slice(start), ({ kind }, { role }) => role !== "assistant" && kind !== "reasoning");
}

/** An agent may say in a message of its own, right behind a result, that it has cut it. */
function remarksAfter(messages: Message[], result: Part | undefined): string {
  const later = messages.slice(
    Math.max(
      0,
      messages.findIndex(({ parts }) => parts.some((part) => part === result)),
    ),
  );
  const end = later.findIndex(({ role }) => role === "assistant");
  const remarks =
    result && textIn(end < 0 ? later : later.slice(0, end), (part) => part.kind === "text" && part !== result);
  return remarks ? `\n${remarks}` : "";
}

/** Whether a request names the first line of each selection in the prompt, counted from 1 or from 0. */
export function namesLines(prompt: ContentBlock[], messages: Message[], promptAt: number): boolean | undefined {
  const lines = prompt.flatMap(
    (block) => (block.type === "resource" && SELECTED_LINE.exec(block.resource.uri)?.[1]) || [],
  );
  if (lines.length === 0) return undefined;
  const numbers = new Set(openingOf(messages, promptAt).match(/(?<![\da-f])\d+(?![\da-f])/g));
  return lines.every((line) => numbers.has(line) || numbers.has(String(Number(line) - 1)));
}

/** The texts that each session of one workspace has been handed, for as long as they come back whole. */
export class Originals {
  private readonly bySession = new Map<string, Original[]>();
  private readonly begun = new WeakSet<Script>();

  /** How a request of this turn holds them: for each kind of text, the first that is damaged, or else that one is whole. */
  copiesIn(messages: Message[], script: Script, promptAt: number | undefined): Copy[] | undefined {
    const { sessionId, prompt = [], outputs = [] } = script.scripted;
    const earlier = this.earlierIn(messages, this.bySession.get(sessionId) ?? []);
    const opening = promptAt === undefined || script.callsMade > 0 ? undefined : openingOf(messages, promptAt);
    const given = opening === undefined ? [] : originalsIn(prompt);
    const own = given.map((original) => ({ original, fate: fateOf(original.text, opening ?? "") }));
    const latestResults = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    const printed = outputs.flatMap((text): Compared[] => {
      const [mark = ""] = text.split("\n", 1);
      const holdsMark = (part: Part): boolean => part.text?.includes(mark) === true;
      const copy = textIn(latestResults, holdsMark);
      const remarks = remarksAfter(latestResults, latestResults.flatMap(({ parts }) => parts).findLast(holdsMark));
      return copy.trim() ? [{ original: { of: "output", text }, fate: fateOfOutput(text, copy + remarks) }] : [];
    });

    // One that was damaged would be so in every later request, and a tool's result may be pruned from those.
    const isKept = ({ original, fate }: Compared): boolean => fate === "whole" && original.of !== "file";
    const prompts = this.begun.has(script) ? [] : own.filter((one) => isKept(one) && one.original.of === "prompt");
    if (prompts.length > 0) this.begun.add(script);
    this.keep(sessionId, [
      ...earlier.filter(isKept).map(({ original }) => original),
      ...prompts.map(({ original }): Original => ({ ...original, of: "earlier-prompt" })),
    ]);
    const judged = [...own, ...earlier, ...printed].filter(({ fate }) => fate === "whole" || isDamage(fate));
    const copies = [...groupBy(judged, ({ original }) => original.of)].map(([of, all]) => {
      const damages = all.map(({ fate }) => fate).filter(isDamage);
      return { of, damage: damages.find(({ kind }) => kind !== "line-ends") ?? damages[0] };
    });
    return copies.length > 0 ? copies : undefined;
  }

  addReply({ scripted }: Script, reply: ModelReply, calls: PlannedCall[], workspace: string): void {
    const ofCalls = reply.calls.flatMap(({ id: callId, input }, index): Original[] => {
      const { kind, path } = calls[index] ?? {};
      const read = kind === "read" && path !== undefined ? fileText(resolve(workspace, path)) : undefined;
      const isText = read !== undefined && !read.includes("\0") && !read.includes("\ufffd");
      return [
        ...stringsIn(input).map((text): Original => ({ of: "arguments", text, callId })),
        ...(isText ? [{ of: "file", text: read, callId } as const] : []),
      ];
    });
    this.keep(scripted.sessionId, [
      ...(this.bySession.get(scripted.sessionId) ?? []),
      { of: "answer", text: reply.tokens.join("") },
      { of: "reasoning", text: reply.reasoning.join("") },
      ...ofCalls,
    ]);
  }

  private keep(sessionId: string, originals: Original[]): void {
    this.bySession.delete(sessionId);
    this.bySession.set(sessionId, originals.filter(({ text }) => isTelling(text)).slice(-TEXTS_KEPT));
    const [oldest = ""] = this.bySession.keys();
    if (this.bySession.size > SESSIONS_KEPT) this.bySession.delete(oldest);
  }

  private earlierIn(messages: Message[], originals: Original[]): Compared[] {
    const answers = originals.flatMap(({ of, text }) => (of === "answer" ? text.slice(0, 16) : []));
    // A text that holds both sides is a summary or a transcript of the agent's making, and is laid out as it likes.
    const isTranscript = ({ text = "" }: Part): boolean => answers.some((start) => text.includes(start));
    const spoken: Partial<Record<Copy["of"], string>> = {
      "earlier-prompt": textIn(
        messages,
        (part, { role }) => role === "user" && part.kind === "text" && !isTranscript(part),
      ),
      answer: textIn(messages, ({ kind }, { role }) => role === "assistant" && kind === "text"),
      reasoning: textIn(messages, ({ kind }) => kind === "reasoning"),
    };
    const parts = messages.flatMap((message) => message.parts);
    return originals.map((original) => {
      const { of, text, callId } = original;
      const part = parts.find(
        ({ kind, id }) => id !== undefined && id === callId && kind === (of === "file" ? "result" : "call"),
      );
      const written = part?.text ?? "";
      const copy =
        spoken[of] ??
        (of === "file"
          ? written + remarksAfter(messages, part)
          : stringsIn(tryParseJson(written) ?? written).join("\n"));
      const fate = fateOf(text, copy);
      // A history may be shortened in any way, and a cancel leaves half an answer.
      const isExcerpt = of !== "file" && isDamage(fate) && (fate.kind === "cut" || fate.kind === "added");
      return { original, fate: isExcerpt ? "abridged" : fate };
    });
  }
}
