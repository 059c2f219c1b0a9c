import { ERROR } from "./jsonrpc.js";

export interface MistakeInfo {
  /** What the client sent, to follow "For". */
  what: string;
  /** The error that the spec gives for it. */
  code?: number;
  /** The spec gives the code without saying SHOULD. */
  advisory?: boolean;
  /** v2 makes the code a MUST. */
  mustInV2?: boolean;
  /** No client may send it, so what comes of it is at most a note, unless the agent crashes. */
  isIllegal?: boolean;
  /** The most that a crash or a hang after it counts for, if that is less than an error. */
  worst?: "warning" | "note";
}

const illegal = (what: string, code: number = ERROR.invalidParams): MistakeInfo => ({ what, code, isIllegal: true });

/**
 * What a client may get wrong on purpose. The line carries the name as its `probe` label, since the same line from a
 * client that meant well would prove nothing against the agent.
 */
const PROBES = {
  "not-json": { what: "a line that is not JSON", isIllegal: true, worst: "note" },
  "not-a-request": { what: "a line that is JSON but no message", isIllegal: true, worst: "note" },
  "before-initialize": { ...illegal("a request ahead of initialize", ERROR.invalidRequest), worst: "warning" },
  "unknown-method": { what: "an unknown method", code: ERROR.methodNotFound, mustInV2: true },
  "unadvertised-method": illegal("a method that it does not advertise", ERROR.methodNotFound),
  "missing-parameter": { ...illegal("a missing parameter"), advisory: true },
  "unknown-session": { what: "an unknown session", code: ERROR.notFound, mustInV2: true },
  "unknown-auth-method": { what: "an auth method that it never offered" },
  "unasked-login": { what: "a login that it had not asked for", worst: "warning" },
  "second-initialize": { what: "a second initialize", worst: "warning" },
  "unknown-mode": { what: "an unknown mode", code: ERROR.invalidParams, advisory: true },
  "unknown-option": { what: "an unknown config option", code: ERROR.invalidParams, advisory: true, mustInV2: true },
  "unknown-value": { what: "an unknown config value", code: ERROR.invalidParams, advisory: true, mustInV2: true },
  "system-prompt-mode": { what: "a system prompt with a mode that the agent does not support", isIllegal: true },
  "system-prompt-content": { what: "a system prompt with content that is not text", isIllegal: true },
  "empty-title": { what: "an empty title", code: ERROR.invalidParams },
  "unused-session": { what: "a session that has had no turn" },
  "cut-off-session": { what: "a session whose last turn was cut off" },
  "killed-session": { what: "a session whose process was killed" },
  "other-folder": { what: "a session in another folder than it had" },
  "relative-cwd": illegal("a relative cwd"),
  "mcp-broken": { what: "an MCP server that does not work" },
  batch: { what: "a batch of requests", worst: "warning" },
  "unknown-fields": { what: "fields that the agent cannot know" },
  "unsupported-version": { what: "a version below all that exist", code: ERROR.unsupportedVersion, mustInV2: true },
  "malformed-version": illegal("a missing or malformed protocolVersion"),
  "value-type": illegal("a config value of the wrong type"),
  "malformed-key": illegal("an idempotencyKey that is not of 1 to 255 characters"),
  "malformed-replay": illegal("a malformed replayFrom"),
  "bodiless-resource": illegal("an embedded resource with neither text nor blob"),
} satisfies Record<string, MistakeInfo>;

/** Mistakes that any trace shows, so that they need no mark. */
const EVIDENT = {
  "closed-session": { what: "a closed session", code: ERROR.notFound, mustInV2: true },
  "unknown-cursor": { what: "an invented cursor", code: ERROR.invalidParams, mustInV2: true },
  "child-session": illegal("a subagent's session"),
  "lower-version": { what: "a second initialize with a lower version", isIllegal: true },
  "late-initialize": illegal("a second initialize after other requests", ERROR.invalidRequest),
  "relative-path": illegal("a relative path"),
  // Zed is known to send it.
  "unadvertised-transport": {
    what: "an MCP transport that it does not advertise",
    code: ERROR.invalidParams,
    mustInV2: true,
  },
  "mcp-names": illegal("two MCP servers of one name"),
  "unadvertised-content": illegal("a kind of content that it does not advertise"),
  "unknown-replay": illegal("an unknown kind of replayFrom"),
  "not-cancellable": { what: "an item that is unknown, ended or not cancellable" },
} satisfies Record<string, MistakeInfo>;

export type Probe = keyof typeof PROBES;
export type Mistake = Probe | keyof typeof EVIDENT;

export const MISTAKES: Record<Mistake, MistakeInfo> = { ...PROBES, ...EVIDENT };

export function isProbe(mark: string | undefined): mark is Probe {
  return mark !== undefined && Object.hasOwn(PROBES, mark);
}
