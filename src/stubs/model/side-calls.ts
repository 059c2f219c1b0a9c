import type { Message, ModelRequest } from "./dialect.js";
import { sampleOf } from "./sample-value.js";
import type { Script } from "./script.js";

const CHORE =
  /title generator|\b(generate|write|create|suggest|give)\b[^.\n]{0,60}\b(title|name for)\b|\bsummari[sz]e (this|the) (conversation|session|chat)|\b(you are|act as) an? [\w -]{0,30}(router|classifier|reviewer|summari[sz]er)|\bsuggestion mode\b|\b(extract|update|save)\b[^.\n]{0,30}\bmemor(y|ies)\b/i;

export interface TurnRequest {
  script: Script;
  /** What the request holds after the turn's prompt. */
  since: Message[];
}

/**
 * Finds the turn that a request belongs to, by what the request holds. Nothing means a side call:
 * a title, a router, a reviewer, a memory or a suggestion. `turnTools` are the tools that turns are known to offer.
 */
export function turnOf(request: ModelRequest, scripts: Script[], turnTools: string[]): TurnRequest | undefined {
  const found = request.replySchema === undefined ? latestPrompt(request.messages, scripts) : undefined;
  if (!found || found.script.state === "over") return undefined;
  const { script, since } = found;
  const isChore = (messages: Message[]): boolean =>
    messages.some(
      ({ role, text }) =>
        (role === "system" || role === "user") && CHORE.test(text.replace(script.prompt, "").slice(0, 600)),
    );
  if (request.tools.length === 0) return turnTools.length > 0 || isChore(request.messages) ? undefined : found;
  if (turnTools.length > 0 && !request.tools.some(({ name }) => turnTools.includes(name))) return undefined;
  const afterReply = since.some(({ role }) => role === "assistant") && since.at(-1)?.role === "user";
  return afterReply && isChore(since.slice(-1)) ? undefined : found;
}

/** A request holds the whole history, so the prompt that comes last in it is the current one. */
function latestPrompt(messages: Message[], scripts: Script[]): TurnRequest | undefined {
  for (let index = messages.length - 1; index >= 0; index--) {
    const { role, text } = messages[index] as Message;
    if (role !== "user") continue;
    const endOf = ({ prompt }: Script): number => text.lastIndexOf(prompt) + prompt.length;
    const script = scripts
      .filter(({ prompt }) => text.includes(prompt))
      .sort((a, b) => endOf(a) - endOf(b))
      .at(-1);
    if (script) return { script, since: messages.slice(index + 1) };
  }
  return undefined;
}

/** An answer that no agent should act on, in the shape that was asked for. */
export function sideReply({ replySchema }: ModelRequest): string {
  return replySchema === undefined ? "Check" : JSON.stringify(sampleOf(replySchema, "Check"));
}
