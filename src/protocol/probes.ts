import { ERROR } from "./jsonrpc.js";

export interface MistakeInfo {
  /** What the client sent, to follow "For". */
  what: string;
  /** The error that the spec gives for it. */
  code?: number;
  /** The spec gives the code without saying SHOULD. */
  advisory?: boolean;
  /** The most that a crash or a hang after it counts for, if that is less than an error. */
  worst?: "warning" | "note";
}

/**
 * What a client may get wrong on purpose. The line carries the name as its `probe` mark, since the same line from a
 * client that meant well would prove nothing against the agent.
 */
const PROBES = {
  "not-json": { what: "a line that is not JSON", worst: "note" },
  "not-a-request": { what: "a line that is JSON but no message", worst: "note" },
  "before-initialize": { what: "a request ahead of initialize", code: ERROR.invalidRequest, worst: "warning" },
  "unknown-method": { what: "an unknown method", code: ERROR.methodNotFound },
  "unadvertised-method": { what: "a method that it does not advertise", code: ERROR.methodNotFound },
  "missing-parameter": { what: "a missing parameter", code: ERROR.invalidParams, advisory: true },
  "unknown-session": { what: "an unknown session", code: ERROR.notFound },
  "unknown-auth-method": { what: "an auth method that it never offered" },
  "unknown-mode": { what: "an unknown mode", code: ERROR.invalidParams, advisory: true },
  "unknown-option": { what: "an unknown config option", code: ERROR.invalidParams, advisory: true },
  "unknown-value": { what: "an unknown config value", code: ERROR.invalidParams, advisory: true },
  "system-prompt-mode": { what: "a system prompt with a mode that the agent does not support" },
  "system-prompt-content": { what: "a system prompt with content that is not text" },
  "mcp-broken": { what: "an MCP server that does not work" },
} satisfies Record<string, MistakeInfo>;

/** Mistakes that any trace shows, so that they need no mark. */
const EVIDENT = {
  "closed-session": { what: "a closed session", code: ERROR.notFound },
  "unknown-cursor": { what: "an invented cursor", code: ERROR.invalidParams },
} satisfies Record<string, MistakeInfo>;

export type Probe = keyof typeof PROBES;
export type Mistake = Probe | keyof typeof EVIDENT;

export const MISTAKES: Record<Mistake, MistakeInfo> = { ...PROBES, ...EVIDENT };

export function isProbe(mark: string | undefined): mark is Probe {
  return mark !== undefined && Object.hasOwn(PROBES, mark);
}
