// Guesses at what an agent means by its own words. Mostly they keep it from being blamed, and never give it a pass.

import type { RpcError } from "../protocol/jsonrpc.js";
import { ERROR } from "../protocol/jsonrpc.js";
import { stringsIn } from "../support/json.js";
import { show } from "../support/text.js";

const LOGIN =
  /not (logged|signed) in|(please|must|need to|run) \S*\s?(log ?in|sign in)|log ?in (is )?required|authentication (is )?(required|failed)|(un|not )authenticated|unauthori[sz]ed|(missing|no|invalid|incorrect|expired|set( the| an?| your)?) [\w -]{0,24}(api.?key|credentials?|access token)|(api.?key|credentials?)[\w `'"]{0,32} (missing|not (set|found|configured|valid)|required|invalid|must be set)/i;
const MODEL_TROUBLE =
  /ECONN(REFUSED|RESET)|ENOTFOUND|EAI_AGAIN|ENETUNREACH|ETIMEDOUT|fetch failed|connection (error|refused|failed)|(unable to|cannot|can't|failed to|could not) (connect|reach)|network (error|is unreachable)|error sending request|stream disconnected|reconnecting\.\.\.|rate.?limit|overloaded|quota exceeded|(status|HTTP)\D{0,8}(429|5\d\d)/i;
const TURNED_AWAY =
  /acp-check refused this request|certificate (verif|chain|signed)|(local|unknown) ?issuer|self.signed cert/i;
const NO_MODEL =
  /\bno (\w+ )?(model|provider)s? (is |are |has been )?(configured|selected|found|available|specified)|\b(model|provider) (is )?not (configured|selected|set)\b/i;
const OTHER_COPY = /(locked|held|owned|in use|being used) by (another|a different) (process|instance)/i;
const BUSY = /\bbusy\b|already (running|processing|in progress|active)|in progress/i;

export const speaksOfLogin = (text: string): boolean => LOGIN.test(text);
export const speaksOfModelTrouble = (text: string): boolean =>
  [MODEL_TROUBLE, TURNED_AWAY, NO_MODEL].some((words) => words.test(text));
export const speaksOfDeadService = (text: string): boolean => /ECONNREFUSED|connection refused/i.test(text);
export const speaksOfSetup = (text: string): boolean => LOGIN.test(text) || NO_MODEL.test(text);
export const speaksOfOtherCopy = (error: RpcError): boolean => OTHER_COPY.test(wordsOf(error));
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

/** An error that the agent's surroundings explain: no account, no network, a provider that failed. */
export function isCircumstantial(error: RpcError): boolean {
  const saysSoByCode = error.code === ERROR.quotaExceeded || error.code === ERROR.overloaded;
  return saysSoByCode || needsLogin(error) || speaksOfModelTrouble(wordsOf(error));
}
