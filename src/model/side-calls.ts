import type { JsonObject } from "../support/json.js";
import { marksIn, newMark } from "../trace/marks.js";
import type { Role } from "../trace/outline.js";
import type { OfferedTool, Part, ProviderRequest } from "./request.js";
import { reviewAnswer } from "./review-answer.js";
import type { Script } from "./script.js";
import { toolChoiceOf } from "./tools/choice.js";
import { kindsAmong } from "./tools/kinds.js";
import { sampleOf } from "./tools/sample-value.js";

const CHORE =
  /title generator|\b(generate|write|create|suggest|give)\b[^.\n]{0,60}\b(title|name for)\b|\bsummari[sz]e (this|the) (conversation|session|chat)|\b(you are|act as) an? [\w -]{0,30}(router|classifier|reviewer|summari[sz]er)|\bsuggestion mode\b|\b(extract|update|save)\b[^.\n]{0,30}\bmemor(y|ies)\b/i;

interface PlacedPart extends Part {
  role: Role;
  /** The index of its message. */
  message: number;
}

export interface TurnRequest {
  script: Script;
  /** Which message holds the turn's prompt, and the text that it is in. Absent if the provider keeps it. */
  promptAt?: number;
  prompt?: string;
  /** What the request holds after the prompt. */
  since: PlacedPart[];
}

const SHORT_PROMPT = 16;

const hasLine = (text: string, line: string): boolean =>
  text.includes(line) && text.split("\n").some((own) => own.trim() === line);

const isUsersText = ({ role, kind }: PlacedPart): boolean => role === "user" && kind === "text";

/** So much of a prompt's start, in words of the agent's own, is a quotation. */
const QUOTED = 24;

const works = (tools: OfferedTool[]): boolean =>
  kindsAmong(tools, {}).some((kind) => kind !== "plan" && kind !== "search" && kind !== "delegate");

/** Whether these take the place of the tools that turns are thought to offer, which may have been a side call's. */
export const outranks = (tools: OfferedTool[], usual: OfferedTool[] = []): boolean =>
  usual.length === 0 ||
  (!tools.some(({ name }) => usual.some((known) => known.name === name)) && works(tools) && !works(usual));

/**
 * Finds the turn that a request belongs to, by what the request holds. Nothing means a side call:
 * a title, a router, a reviewer, a memory or a suggestion. `usualTools` are the tools that turns are known to offer.
 */
export function turnOf(
  request: ProviderRequest,
  scripts: Script[],
  usualTools: OfferedTool[],
): TurnRequest | undefined {
  const { tools, messages, replySchema, isAside } = request;
  if (replySchema !== undefined || isAside) return undefined;
  const parts = messages.flatMap(({ role, parts }, message) => parts.map((part) => ({ ...part, role, message })));
  const found = latestPrompt(parts, scripts) ?? byResult(parts, scripts);
  if (!found || found.script.state === "over") return undefined;
  const { script, since } = found;
  const turnTools = script.scripted.afterModeChange || script.parent ? (script.lastRequest?.tools ?? []) : usualTools;
  const withoutPrompt = (text = ""): string =>
    script.scripted.signs.reduce((rest, sign) => rest.replace(sign, ""), text);
  const isChore = (part: PlacedPart | undefined): boolean =>
    part !== undefined &&
    (part.role === "system" || isUsersText(part)) &&
    CHORE.test(withoutPrompt(part.text).slice(0, 600));
  // The review of a delegation holds the task, and comes before any request has shown the child's tools.
  const isReview = (): boolean =>
    script.parent !== undefined && reviewAnswer(parts.map(({ text = "" }) => text)) !== undefined;
  if (tools.length === 0) return turnTools.length > 0 || isReview() || parts.some(isChore) ? undefined : found;
  const isUsual = tools.some(({ name }) => turnTools.some((known) => known.name === name));
  if (!isUsual && !outranks(tools, turnTools)) return undefined;
  if (!isUsual && tools.length === 1 && !works(tools) && parts.some(isChore)) return undefined;
  const last = since.at(-1);
  if (since.some(({ role }) => role === "assistant") && last?.role === "user" && isChore(last)) return undefined;
  return looksBack(found) || onlyQuotes(found, parts) ? undefined : found;
}

/** Whether a request is about a turn in which the model has nothing left to do, as a summary that quotes the prompt is. */
function looksBack({ script, prompt, since }: TurnRequest): boolean {
  if (script.promptAsSent === undefined || !(script.isAnswered || script.state === "cancelled")) return false;
  const start = script.scripted.signs[0]?.slice(0, QUOTED) ?? "";
  const last = since.at(-1);
  if (last && isUsersText(last) && start.length === QUOTED && last.text?.includes(start)) return true;
  // Asking again would send the same prompt, and going on would hold the answer.
  return prompt !== script.promptAsSent && !since.some(({ role, kind }) => role === "assistant" || kind === "result");
}

/** Whether a prompt stands in quotation marks, in a sentence of the agent's, where earlier in the history it did not. */
function onlyQuotes({ script, prompt, promptAt = 0 }: TurnRequest, parts: PlacedPart[]): boolean {
  const [sign] = script.scripted.signs;
  if (!sign || !prompt?.includes(sign)) return false;
  const isQuotedIn = (text: string): boolean => /\S \S.*["“]/.test(lineBefore(text, text.lastIndexOf(sign)));
  const before = parts.filter(({ message }) => message < promptAt);
  // Between rounds of tools, an agent may remind its model of the task.
  const followsAnswer = before.findLast(({ role }) => role === "assistant")?.kind === "text";
  return (
    followsAnswer &&
    isQuotedIn(prompt) &&
    before.some((part) => isUsersText(part) && part.text?.includes(sign) && !isQuotedIn(part.text))
  );
}

const lineBefore = (text: string, index: number): string =>
  text
    .slice(Math.max(0, index - 200), index)
    .split("\n")
    .at(-1) ?? "";

/** Where the provider keeps the conversation, a follow-up may hold nothing but the results of our calls. */
function byResult(parts: PlacedPart[], scripts: Script[]): TurnRequest | undefined {
  const result = parts.findLast(({ kind }) => kind === "result");
  const script = result?.id === undefined ? undefined : scripts.findLast((known) => known.hasMade(result.id));
  return script && !parts.some(isUsersText) ? { script, since: parts } : undefined;
}

/** A request holds the whole history, so the prompt that comes last in it is the current one. */
function latestPrompt(parts: PlacedPart[], scripts: Script[]): TurnRequest | undefined {
  // A prompt such as "ok" is also in words of the agent's own, so where it has a line to itself, only that counts.
  const short = new Set(
    scripts.flatMap(({ scripted }) => scripted.signs).filter((sign) => sign && sign.length < SHORT_PROMPT),
  );
  const alone = [...short].filter((sign) => parts.some((part) => isUsersText(part) && hasLine(part.text ?? "", sign)));
  const holds = (text: string, sign: string): boolean =>
    alone.includes(sign) ? hasLine(text, sign) : text.includes(sign);
  for (let index = parts.length - 1; index >= 0; index--) {
    const part = parts[index] as PlacedPart;
    if (!isUsersText(part)) continue;
    const { text = "", message } = part;
    // A prompt with no text is in every message, so it counts only while its turn runs.
    const endOf = ({ scripted: { signs }, state }: Script): number =>
      Math.max(
        ...signs.map((sign) =>
          (sign || state === "running") && holds(text, sign) ? text.lastIndexOf(sign) + sign.length : -1,
        ),
      );
    const latest = scripts
      .map((script) => ({ script, end: endOf(script) }))
      .filter(({ end }) => end >= 0)
      .sort((a, b) => a.end - b.end)
      .at(-1);
    if (latest) return { script: latest.script, promptAt: message, prompt: text, since: parts.slice(index + 1) };
  }
  return undefined;
}

/** A request that must be answered with a call of one certain tool asks for structured output, such as a title. */
export function isForcedCall({ tools }: ProviderRequest, body: JsonObject): boolean {
  const { mode, names } = toolChoiceOf(body);
  if (mode === "one") return true;
  const choices = names ? tools.filter(({ name }) => names.includes(name)) : tools;
  // An agent whose one tool is its shell may well insist on it.
  return mode === "any" && choices.length === 1 && !works(choices);
}

/** An answer that no agent should act on, in the shape that was asked for. One that may be a summary is marked. */
export function sideReply({ replySchema, messages }: ProviderRequest): string {
  if (replySchema !== undefined) return JSON.stringify(sampleOf(replySchema, "Check"));
  const texts = messages.flatMap(({ parts }) => parts.map(({ text = "" }) => text));
  const holdsConversation = marksIn(texts.join(" ")).length > 1;
  return reviewAnswer(texts) ?? (holdsConversation ? `Check ${newMark()}` : "Check");
}
