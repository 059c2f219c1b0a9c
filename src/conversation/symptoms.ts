import type { RpcError } from "../protocol/jsonrpc.js";
import { ERROR } from "../protocol/jsonrpc.js";
import { show } from "../support/text.js";
import type { Conversation, Exchange, Request, Turn } from "./types.js";

// These read an agent's own words. Apart from auth/required-code, they only ever keep it from being blamed.
const LOGIN =
  /not (logged|signed) in|(please|must|need to|run) \S*\s?(log ?in|sign in)|log ?in (is )?required|authentication (is )?(required|failed)|(un|not )authenticated|unauthori[sz]ed|(missing|no|invalid|incorrect|expired|set( the| an?| your)?) [\w -]{0,24}(api.?key|credentials?|access token)|(api.?key|credentials?)[\w `'"]{0,32} (missing|not (set|found|configured|valid)|required|invalid|must be set)/i;
const MODEL_TROUBLE =
  /ECONN(REFUSED|RESET)|ENOTFOUND|EAI_AGAIN|ENETUNREACH|ETIMEDOUT|fetch failed|connection (error|refused|failed)|(unable to|cannot|can't|failed to|could not) (connect|reach)|network (error|is unreachable)|error sending request|stream disconnected|reconnecting\.\.\.|rate.?limit|overloaded|quota exceeded|(status|HTTP)\D{0,8}(429|5\d\d)|no (model|provider) (is )?(configured|selected|found)/i;
const BUSY = /\bbusy\b|already (running|processing|in progress|active)|in progress/i;

export const speaksOfLogin = (text: string): boolean => LOGIN.test(text);
const speaksOfModelTrouble = (text: string): boolean => MODEL_TROUBLE.test(text);
export const speaksOfBeingBusy = (error: RpcError): boolean => BUSY.test(wordsOf(error));

/** Whether any of a turn's permission requests went without being allowed. */
export const permissionWithheld = (turn: Turn): boolean => turn.permissions.some(({ answer }) => answer !== "allowed");

export function wordsOf(error: RpcError): string {
  return error.data == null ? error.message : `${error.message} ${show(error.data, 500)}`;
}

export function needsLogin(error: RpcError): boolean {
  return error.code === ERROR.authRequired ? !speaksOfModelTrouble(wordsOf(error)) : speaksOfLogin(wordsOf(error));
}

/** An error that the agent's surroundings explain: no account, no network, a provider that failed. */
export function isCircumstantial(error: RpcError): boolean {
  return needsLogin(error) || speaksOfModelTrouble(wordsOf(error));
}

/** How a request ended without a result, as the end of a sentence about it. */
export function failureOf({ ending, error, connection }: Exchange): string | undefined {
  if (ending === "error" && error) return `was answered with error ${error.code} ${show(error.message)}`;
  if (ending === "timeout") return "got no reply";
  return ending === "exit" ? `got no reply: the agent ${connection.exit?.how}` : undefined;
}

/** An error reply that nothing but the agent explains, to a request that the client got right. */
export function wasRefused({ ending, error, wellFormed }: Request): boolean {
  return ending === "error" && wellFormed && error !== undefined && !isCircumstantial(error);
}

/** A turn in which the scripted model did nothing but answer. */
export function modelBehaved(turn: Turn): boolean {
  return turn.modelCalls.every((call) => call.serves === "text" || call.serves === "tools");
}

/** A turn that the client let run: no cancel, no close, no second prompt. */
export function ranFreely(turn: Turn): boolean {
  return !turn.cancel && !turn.disturbedBy;
}

/** A turn whose only message is the agent saying that it has no model to ask. */
export function isExcuse(turn: Turn): boolean {
  if (turn.modelCalls.length > 0 || turn.toolCalls.length > 0 || turn.text.length > 1000) return false;
  const aboutPrompt = speaksOfLogin(turn.prompt) || speaksOfModelTrouble(turn.prompt);
  return !aboutPrompt && (speaksOfLogin(turn.text) || speaksOfModelTrouble(turn.text));
}

export function succeeded(turn: Turn): boolean {
  return ranFreely(turn) && turn.stopReason !== undefined && turn.stopReason !== "cancelled";
}

/**
 * Whether a prompt's error is down to what was special about it. An error is not in itself the agent's fault,
 * since its model may have failed, so another turn must have worked and the error must not speak of the model.
 */
export function failedOnItsOwn(turn: Turn, { turns }: Conversation): boolean {
  if (turn.ending !== "error" || !turn.error || !ranFreely(turn) || !modelBehaved(turn)) return false;
  if (turn.permissions.length > 0 || isCircumstantial(turn.error)) return false;
  return turns.some(succeeded);
}

/** Why a turn that timed out cannot be held against the agent, or nothing if it can. */
export function excuseForTimeout(turn: Turn): "model" | "busy" | undefined {
  const { timeout } = turn;
  if (!timeout) return undefined;
  const lastCall = turn.modelCalls.at(-1);
  if (lastCall) {
    if (!lastCall.endedAt || !modelBehaved(turn)) return "model";
    // Only a tool that was let run, and is not one of the harness's quick ones, can explain the wait.
    return lastCall.serves === "tools" && !permissionWithheld(turn) && turn.effects.length === 0 ? "busy" : undefined;
  }
  const words = [turn.text, ...timeout.stderr].join("\n");
  if (speaksOfModelTrouble(words) || speaksOfLogin(words)) return "model";
  // It ignored the cancel that followed too, so it was not merely waiting.
  if (timeout.answered !== "late") return undefined;
  if (turn.outputs === 0) return "model";
  const toolRunning = turn.toolCalls.some((call) => call.status === "in_progress");
  return toolRunning || timeout.silentMs < timeout.waitedMs / 2 ? "busy" : undefined;
}
