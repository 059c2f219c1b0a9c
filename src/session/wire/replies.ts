import type { RpcError } from "../../protocol/jsonrpc.js";
import { objectOr } from "../../support/json.js";
import { clip, show } from "../../support/text.js";

/** What is remembered of an error, whatever shape it came in. */
export function errorOf(error: unknown): RpcError {
  const { code, message, data } = objectOr(error);
  return {
    code: typeof code === "number" ? code : Number.NaN,
    message: typeof message === "string" ? clip(message, 1000) : show(error),
    data: show(data, 2001).length > 2000 ? show(data, 2000) : data,
  };
}
