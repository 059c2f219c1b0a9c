// Every request and turn ends as expected, or in a finding, or in a doubt from here, whatever the rules saw.

import { versionOf } from "../../protocol/handshake.js";
import { isLogin, SETUP_METHODS } from "../../protocol/methods.js";
import { detailsOf, needsLogin, speaksOfLogin, speaksOfSetup, wordsOf } from "../../session/agent-words.js";
import { isExcuse, isLockedOut, modelBehaved, succeeded, wentToOtherModel } from "../../session/turn-facts.js";
import type { AgentProcess, ClientRequest, Conversation, Turn } from "../../session/types.js";
import { show, showTime } from "../../support/text.js";
import { excuseForTimeout, quitForSetup } from "./excuses.js";
import { endedAsExpected, isSuperseded } from "./failures.js";
import { loginObstacle } from "./obstacle.js";
import { isRecording, towardsLogin, towardsModel } from "./setup-advice.js";

/** Why a trace cannot count as a pass, each with what to do. `accountedFor` holds the requests that findings are about. */
export function doubtsIn(conversation: Conversation, accountedFor: Set<number>): string[] {
  const { connections, failures, turns } = conversation;
  const quitter = connections.find((connection) => !connection.superseded && quitForSetup(connection, conversation));
  if (quitter)
    return [adviceOnExcuse({ text: quitter.stderr.findLast(speaksOfSetup) ?? "", connection: quitter }, conversation)];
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
      ...excuses.map((turn) => adviceOnExcuse(turn, conversation)),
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

function adviceOnBypass({ stopReason, text, connection }: Turn): string {
  const said = text.trim() ? `, and said ${show(text.trim(), 300)}` : "";
  return `The agent ended a turn with ${show(stopReason)} without asking the scripted model${said}. If the turn failed, ${connection.version === 1 ? "answer the prompt with an error" : 'end it with "error"'}; if a cache served it, turn that off.`;
}

/** Set when the agent does not speak the version that was to be judged. An answer to a deliberate other offer is not. */
export function versionObstacle(conversation: Conversation): string | undefined {
  const { version, speaksOnly } = conversation.connections.find((one) => one.speaksOnly !== undefined) ?? {};
  if (speaksOnly === undefined) return undefined;
  const isKnown = conversation.connections.some(
    (one) => one.speaksOnly === speaksOnly && (!one.initializeResult || versionOf(one.initializeResult)),
  );
  if (!isKnown)
    return `The agent answered with protocol version ${speaksOnly}, but not in the shape of v1 or v2, so nothing after that was judged.`;
  const next = isRecording(conversation)
    ? `Record a client that offers ${speaksOnly}.`
    : `Pass --protocol ${speaksOnly}.`;
  return `The agent speaks protocol v${speaksOnly}, and not v${version}. ${next}`;
}

function adviceOn(request: ClientRequest, conversation: Conversation): string {
  const { method, turn, ending, error, timeout, gaveUpAt, connection } = request;
  const what = turn ? `${turn.cancel ? "a cancelled" : "a"} prompt` : method;
  const inRun = (advice: string): string => (isRecording(conversation) ? "" : advice);
  const isScripted = conversation.header?.scriptedModel;
  if (ending === "error" && error) {
    const words = show(wordsOf(error), 300);
    if (isLogin(method))
      return `The agent refused ${method}: ${words}.${inRun(" Check --auth-method, and pass what it needs with --env.")}`;
    if (needsLogin(error)) return loginAdvice(connection, detailsOf(error), conversation);
    const answered = `The agent ${request.receipt ? "ended the turn of" : "answered"} ${what} with error ${error.code} ${words}.`;
    if (isScripted || (!turn && (conversation.proven || !SETUP_METHODS.includes(method))))
      return `${answered} Its log may say why${inRun("; --trace-dir keeps it")}.`;
    if (conversation.proven)
      return `${answered} Either its model or the agent itself failed${inRun("; the scripted model tells them apart")}.`;
    return `${answered} It may be unable to reach its model. ${towardsModel(conversation)}`;
  }
  if (timeout) {
    const waited = `${turn ? "A turn" : method} had no answer after ${showTime(timeout.waitedMs)}`;
    const excuse = excuseForTimeout(request, conversation);
    if (excuse === "login")
      return `${waited}, and may be waiting for a login. ${towardsLogin(connection, "", conversation)}`;
    if (excuse === "client")
      return `${waited}, while it waited for the client or for a held reply of the model. Answer, release or cancel it first.`;
    if (excuse === "model")
      return `${waited}, and the agent seems unable to reach its model. ${isScripted ? "Raise --timeout, or turn its retries off." : towardsModel(conversation)}`;
    return `${waited}, while the agent was still at work.${inRun(' Raise --timeout, or set shorter "prompts" in the config.')}`;
  }
  if (ending === "exit") return `The agent ${connection.exit?.how} before it had answered ${what}.`;
  return gaveUpAt
    ? `The wait for the answer to ${what} was cut short, so nothing is known of it.${inRun(" Run that scenario alone, with --only.")}`
    : `The trace ends before the answer to ${what}, too soon to call it a hang. Record until the agent has answered.`;
}

function adviceOnExcuse({ text, connection }: Pick<Turn, "text" | "connection">, conversation: Conversation): string {
  if (speaksOfLogin(text)) return loginAdvice(connection, text, conversation);
  return `The agent cannot reach its model; it said ${show(text.trim(), 300)}. ${towardsModel(conversation)}`;
}

function loginAdvice(connection: AgentProcess, words: string, conversation: Conversation): string {
  const { saw, next } = loginObstacle(connection, words, conversation);
  return `${saw} ${next}`;
}
