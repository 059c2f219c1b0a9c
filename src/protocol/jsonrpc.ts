import { objectOr } from "../support/json.js";
import { clip, show } from "../support/text.js";
/** Names for the codes that the harness sends or looks for. The schemas say which codes are defined. */
export const ERROR = {
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  parse: -32700,
  cancelled: -32800,
  authRequired: -32000,
  notFound: -32002,
  quotaExceeded: -32003,
  overloaded: -32004,
  unsupportedVersion: -32022,
} as const;

export interface RpcError {
  code: number;
  message: string;
  data?: unknown;
}

/** What is remembered of an error, whatever shape it came in. */
export function errorOf(error: unknown): RpcError {
  const { code, message, data } = objectOr(error);
  return {
    code: typeof code === "number" ? code : Number.NaN,
    message: typeof message === "string" ? clip(message, 1000) : show(error),
    data: show(data, 2001).length > 2000 ? show(data, 2000) : data,
  };
}
