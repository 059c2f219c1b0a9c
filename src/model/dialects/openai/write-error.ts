import type { ReplyWriter } from "../../reply.js";
import { inWordsOf, retryAfter } from "../failures.js";

const CODES: Record<number, string> = { 401: "invalid_api_key", 429: "rate_limit_exceeded" };

const TYPES: Record<number, string> = { 429: "requests" };

export const openAiError: ReplyWriter["error"] = (status, message, { retryAfterMs: ms } = {}) => {
  const wait = ms === undefined ? "" : ` Please try again in ${ms < 1000 ? `${ms}ms` : `${ms / 1000}s`}.`;
  return {
    body: {
      error: {
        message: inWordsOf({ 429: `Rate limit reached for requests per min (RPM).${wait}` }, status, message),
        type: TYPES[status] ?? (status >= 500 ? "server_error" : "invalid_request_error"),
        param: null,
        code: CODES[status] ?? null,
      },
    },
    headers: ms === undefined ? undefined : { ...retryAfter(ms), "retry-after-ms": String(ms) },
  };
};
