import type { JsonObject } from "../../../support/json.js";

const CODES: Record<number, string> = { 401: "invalid_api_key", 429: "rate_limit_exceeded" };

export const openAiError = (status: number, message: string): { body: JsonObject } => ({
  body: {
    error: {
      message,
      type: status >= 500 ? "server_error" : "invalid_request_error",
      param: null,
      code: CODES[status] ?? null,
    },
  },
});
