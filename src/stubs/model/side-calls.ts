import type { JsonObject } from "../../support/json.js";
import { stringAt } from "../../support/json.js";
import { marksIn, newMark } from "../../trace/marks.js";
import type { Role } from "../../trace/outline.js";
import type { ModelRequest, Part } from "./request.js";
import { sampleOf } from "./sample-value.js";
import type { Script } from "./script.js";

const CHORE =
  /title generator|\b(generate|write|create|suggest|give)\b[^.\n]{0,60}\b(title|name for)\b|\bsummari[sz]e (this|the) (conversation|session|chat)|\b(you are|act as) an? [\w -]{0,30}(router|classifier|reviewer|summari[sz]er)|\bsuggestion mode\b|\b(extract|update|save)\b[^.\n]{0,30}\bmemor(y|ies)\b/i;

interface PlacedPart extends Part {
  role: Role;
  /** The index of its message. */
  message: number;
}

export interface TurnRequest {
  script: Script;
  /** Which message holds the turn's prompt. */
  promptAt: number;
  /** What the request holds after the prompt. */
  since: PlacedPart[];
}

const SHORT_PROMPT = 16;

const hasLine = (text: string, line: string): boolean =>
  text.includes(line) && text.split("\n").some((own) => own.trim() === line);

const isUsersText = ({ role, kind }: PlacedPart): boolean => role === "user" && kind === "text";

/**
 * Finds the turn that a request belongs to, by what the request holds. Nothing means a side call:
 * a title, a router, a reviewer, a memory or a suggestion. `usualTools` are the tools that turns are known to offer.
 */
export function turnOf(request: ModelRequest, scripts: Script[], usualTools: string[]): TurnRequest | undefined {
  const parts = request.messages.flatMap(({ role, parts }, message) =>
    parts.map((part) => ({ ...part, role, message })),
  );
  const found = request.replySchema === undefined ? latestPrompt(parts, scripts) : undefined;
  if (!found || found.script.state === "over") return undefined;
  const { script, since } = found;
  const turnTools = script.scripted.afterModeChange
    ? (script.lastRequest?.tools.map(({ name }) => name) ?? [])
    : usualTools;
  const withoutPrompt = (text = ""): string =>
    script.scripted.signs.reduce((rest, sign) => rest.replace(sign, ""), text);
  const isChore = (part: PlacedPart | undefined): boolean =>
    part !== undefined &&
    (part.role === "system" || isUsersText(part)) &&
    CHORE.test(withoutPrompt(part.text).slice(0, 600));
  if (request.tools.length === 0) return turnTools.length > 0 || parts.some(isChore) ? undefined : found;
  if (turnTools.length > 0 && !request.tools.some(({ name }) => turnTools.includes(name))) return undefined;
  const last = since.at(-1);
  return since.some(({ role }) => role === "assistant") && last?.role === "user" && isChore(last) ? undefined : found;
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
    if (latest) return { script: latest.script, promptAt: message, since: parts.slice(index + 1) };
  }
  return undefined;
}

/** A request that must be answered with a call of its one tool asks for structured output, such as a title. */
export function isForcedCall({ tools }: ModelRequest, { tool_choice: choice }: JsonObject): boolean {
  const type = stringAt(choice, "type") ?? choice;
  return tools.length === 1 && ["function", "tool", "any", "required"].includes(String(type));
}

/** An answer that no agent should act on, in the shape that was asked for. One that may be a summary is marked. */
export function sideReply({ replySchema, messages }: ModelRequest): string {
  if (replySchema !== undefined) return JSON.stringify(sampleOf(replySchema, "Check"));
  const holdsConversation =
    marksIn(messages.flatMap(({ parts }) => parts.map(({ text }) => text)).join(" ")).length > 1;
  return holdsConversation ? `Check ${newMark()}` : "Check";
}
