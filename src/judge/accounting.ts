// Every request and turn ends as expected, or in a finding, or in a doubt from here, whatever the rules saw.

import { needsLogin, speaksOfLogin, wordsOf } from "../conversation/agent-words.js";
import { excuseForTimeout, quitForLogin } from "../conversation/excuses.js";
import { endedAsExpected, isSuperseded } from "../conversation/failures.js";
import { isExcuse, isLockedOut, modelBehaved, succeeded, wentToOtherModel } from "../conversation/turn-facts.js";
import type { Connection, Conversation, Request, Turn } from "../conversation/types.js";
import { SETUP_METHODS } from "../protocol/v1/methods.js";
import { objectsAt, stringAt } from "../support/json.js";
import { clip, show, showTime } from "../support/text.js";

const TO_A_MODEL = "Give it its key with --env, or let acp-check serve its model with --scripted-model.";

/** Why a trace cannot count as a pass, each with what to do. `accountedFor` holds the requests that findings are about. */
export function doubtsIn(conversation: Conversation, accountedFor: Set<number>): string[] {
  const { connections, failures, turns } = conversation;
  const quitter = connections.find((connection) => !connection.superseded && quitForLogin(connection, conversation));
  if (quitter) return [loginAdvice(quitter, quitter.stderr.findLast(speaksOfLogin) ?? "")];
  const unexplained = failures.filter(
    (request) =>
      !accountedFor.has(request.at.event) && !isSuperseded(request) && !endedAsExpected(request, conversation),
  );
  const excuses = turns.filter(
    (turn) => turn.ending === "result" && isExcuse(turn) && !isLockedOut(turn) && !wentToOtherModel(turn),
  );
  const bypasses = turns.filter((turn) => !accountedFor.has(turn.at.event) && bypassedModel(turn, conversation));
  return [
    ...new Set([
      ...unexplained.map((request) => adviceOn(request, conversation)),
      ...excuses.map(adviceOnExcuse),
      ...bypasses.map(adviceOnBypass),
    ]),
  ];
}

/** A built-in, plain prompt that the agent answered by itself, though other turns went to the scripted model. */
function bypassedModel(turn: Turn, { proven, header }: Conversation): boolean {
  const { script, modelCalls, attachments, prompt, previous, stopReason, outputs } = turn;
  if (proven !== "model" || header?.own || !script || modelCalls.length > 0 || !succeeded(turn)) return false;
  const mayAnswerItself =
    attachments.length > 0 ||
    prompt.startsWith("/") ||
    isLockedOut(turn) ||
    wentToOtherModel(turn) ||
    (previous && !modelBehaved(previous));
  // An empty turn is a finding, and an excuse has advice of its own.
  return !mayAnswerItself && !isExcuse(turn) && (outputs > 0 || stopReason !== "end_turn");
}

function adviceOnBypass({ stopReason, text }: Turn): string {
  const said = text.trim() ? `, and said ${show(text.trim(), 300)}` : "";
  return `The agent ended a turn with ${show(stopReason)} without asking the scripted model${said}. If the turn failed, answer the prompt with an error; if a cache served it, turn that off.`;
}

/** Set when the trace is of a protocol version that is not judged. An answer to a deliberate higher offer is not. */
export function versionObstacle({ connections, header }: Conversation): string | undefined {
  const version = connections.find(({ otherVersion }) => otherVersion !== undefined)?.otherVersion;
  if (version === undefined || header?.needs === "initialize") return undefined;
  return `The conversation is in protocol v${version}, which acp-check does not judge yet. Only v1 is judged.`;
}

function adviceOn(request: Request, conversation: Conversation): string {
  const { method, turn, ending, error, timeout, gaveUpAt, connection } = request;
  const what = turn ? `${turn.cancel ? "a cancelled" : "a"} prompt` : method;
  if (ending === "error" && error) {
    const words = show(wordsOf(error), 300);
    if (method === "authenticate")
      return `The agent refused authenticate: ${words}. Check --auth-method, and pass what it needs with --env.`;
    if (needsLogin(error)) return loginAdvice(connection, error.message);
    const answered = `The agent answered ${what} with error ${error.code} ${words}.`;
    if (!turn && (conversation.proven || !SETUP_METHODS.includes(method)))
      return `${answered} Its log may say why; --trace-dir keeps it.`;
    if (conversation.header?.scriptedModel)
      return `${answered} It had not asked the scripted model; its log may say why.`;
    if (conversation.proven)
      return `${answered} Either its model or the agent itself failed; --scripted-model tells them apart.`;
    return `${answered} It may be unable to reach its model. ${TO_A_MODEL}`;
  }
  if (timeout) {
    const waited = `${turn ? "A turn" : method} had no answer after ${showTime(timeout.waitedMs)}`;
    const excuse = excuseForTimeout(request, conversation);
    if (excuse === "login") return `${waited}, and may be waiting for a login. Log in first, or pass a key with --env.`;
    if (excuse === "client")
      return `${waited}, while it waited for the client or for a held reply of the model. Answer, release or cancel it first.`;
    if (excuse === "model")
      return `${waited}, and the agent seems unable to reach its model. ${conversation.header?.scriptedModel ? "Raise --timeout, or turn its retries off." : TO_A_MODEL}`;
    return `${waited}, while the agent was still at work. Raise --timeout, or set shorter "prompts" in the config.`;
  }
  if (ending === "exit") return `The agent ${connection.exit?.how} before it had answered ${what}.`;
  return gaveUpAt
    ? `The wait for the answer to ${what} was cut short, so nothing is known of it. Run that scenario alone, with --only.`
    : `The trace ends before the answer to ${what}, too soon to call it a hang. Record until the agent has answered.`;
}

function adviceOnExcuse({ text, connection }: Turn): string {
  if (speaksOfLogin(text)) return loginAdvice(connection, text);
  return `The agent cannot reach its model; it said ${show(text.trim(), 300)}. ${TO_A_MODEL}`;
}

function loginAdvice({ initializeResult }: Connection, words: string): string {
  const ids = objectsAt(initializeResult, "authMethods").map((method) => stringAt(method, "id"));
  const offered = ids.length > 0 ? `it offers ${clip(ids.join(", "))}` : "it offers none";
  return `The agent needs a login; it said ${show(words.trim(), 300)}. Pick a method with --auth-method (${offered}), pass a key with --env, or use --scripted-model.`;
}
