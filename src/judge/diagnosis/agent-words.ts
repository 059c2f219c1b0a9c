// Guesses at what an agent means by its own words. They may keep it from being blamed, and never give it a pass.

import { ERROR, type RpcError } from "../../protocol/jsonrpc.js";
import type { Conversation, Turn } from "../../session/types.js";
import { stringsIn } from "../../support/json.js";
import { show } from "../../support/text.js";
import { GREETING } from "../../trace/marks.js";

const LOGIN =
  /not (logged|signed) in|(please|must|need to|run) \S*\s?(log ?in|sign in)|log ?in (is )?required|authentication (is )?(required|failed)|(un|not )authenticated|unauthori[sz]ed|(missing|no|invalid|incorrect|expired|set( the| an?| your)?) [\w -]{0,24}(api.?key|credentials?|access token)|(api.?key|credentials?)[\w `'"]{0,32} (missing|not (set|found|configured|valid)|required|invalid|must be set)/i;
const MODEL_TROUBLE =
  /ECONN(REFUSED|RESET)|ENOTFOUND|EAI_AGAIN|ENETUNREACH|ETIMEDOUT|fetch failed|connection (error|refused|failed)|(unable to|cannot|can't|failed to|could not) (connect|reach)|network (error|is unreachable)|error sending request|stream disconnected|reconnecting\.\.\.|rate.?limit|overloaded|quota exceeded|(status|HTTP)\D{0,8}(429|5\d\d)/i;
const TURNED_AWAY =
  /acp-check refused this request|certificate (verif|chain|signed)|(local|unknown) ?issuer|self.signed cert/i;
const NO_MODEL =
  /\bno (\w+ )?(model|provider)s? (is |are |has been )?(configured|selected|found|available|specified)|\b(model|provider) (is )?not (configured|selected|set)\b/i;
const OTHER_COPY = /(locked|held|owned|in use|being used) by (another|a different) (process|instance)/i;
const APOLOGY =
  /\b(sorry|apolog|oops|went wrong|try again|unable to|unavailable|exception|traceback|fail(ed|ure)|erro(r|re)?\b|erreur|fehler|désolé|lo siento|desculp|entschuldig)|[a-z]error\b|ошибк|извин|错误|錯誤|失败|失敗|抱歉|エラー|申し訳|すみません|오류|죄송/i;
const BUSY = /\bbusy\b|already (running|processing|in progress|active)|in progress/i;
const LENGTH =
  /context.?(window|length|limit|size|overflow|is full)|too (long|large|big|many tokens)|token (count|limit)|out of (room|context|tokens)|compact|(conversation|history|session)\b.{0,40}\b(full|exceed|limit)/i;

export const speaksOfLength = (text: string): boolean => LENGTH.test(text);
export const speaksOfLogin = (text: string): boolean => LOGIN.test(text);
export const speaksOfModelTrouble = (text: string): boolean =>
  [MODEL_TROUBLE, TURNED_AWAY, NO_MODEL].some((words) => words.test(text));
export const speaksOfDeadService = (text: string): boolean => /ECONNREFUSED|connection refused/i.test(text);
export const speaksOfSetup = (text: string): boolean => LOGIN.test(text) || NO_MODEL.test(text);
export const speaksOfBeingBusy = (error: RpcError): boolean => BUSY.test(wordsOf(error));

export function wordsOf(error: RpcError): string {
  return error.data == null ? error.message : `${error.message} ${show(error.data, 500)}`;
}

/** The SDKs answer a handler's exception with a stock message, and put what it said into `data`. */
export function detailsOf({ message, data }: RpcError): string {
  const isStock = /^(internal error|authentication required|invalid (params|request))\.?$/i.test(message);
  const details = isStock ? stringsIn(data).filter((text) => text.trim()) : [];
  return details.length > 0 ? `${message}: ${details.slice(0, 5).join("; ")}` : message;
}

export function needsLogin(error: RpcError): boolean {
  return error.code === ERROR.authRequired ? !speaksOfModelTrouble(wordsOf(error)) : speaksOfLogin(wordsOf(error));
}

/** What the agent's surroundings seem to lack, and its `words` for that. */
export interface Guess {
  reason: "login" | "no-model" | "no-service" | "other-copy";
  words: string;
}

/** Goes by the last of these lines that speaks of an account or a model. */
export function guessAt(lines: string[]): Guess | undefined {
  const words = lines.findLast((line) => speaksOfLogin(line) || speaksOfModelTrouble(line));
  return words === undefined ? undefined : { reason: speaksOfLogin(words) ? "login" : "no-model", words };
}

export function guessAtError(error: RpcError, isOfTurn: boolean): Guess | undefined {
  const [all, words] = [wordsOf(error), detailsOf(error)];
  if (isOfTurn && OTHER_COPY.test(all)) return { reason: "other-copy", words };
  if (needsLogin(error)) return { reason: "login", words };
  // No model is asked outside a turn, so a connection that fails there is to something else.
  if (!isOfTurn && speaksOfDeadService(all)) return { reason: "no-service", words };
  const saysSoByCode = error.code === ERROR.quotaExceeded || error.code === ERROR.overloaded;
  return saysSoByCode || speaksOfModelTrouble(all) ? { reason: "no-model", words } : undefined;
}

/** A turn whose only message is the agent saying that it has no model to ask, or only that it failed. */
export function isExcuse(turn: Turn, { header, contact, proven, turns: [first] }: Conversation): boolean {
  const { modelCalls, toolCalls, text, command, prompt } = turn;
  // A command such as /status may well say that nobody is logged in.
  if (modelCalls.length > 0 || toolCalls.length > 0 || text.length > 1000 || command) return false;
  if (guessAt([text]) && !guessAt([prompt])) return true;
  // A model may be sorry too, about a user's words or a later task of ours. Our first prompt gives it no cause.
  const mayBeModel = !header?.scriptedModel && !prompt.includes(GREETING);
  if (mayBeModel || contact.followsTurn || proven === "model") return false;
  return [first ?? turn, turn].every((one) => APOLOGY.test(one.text.replaceAll(one.prompt, "")));
}
