import type { JsonObject } from "../support/json.js";
import type { PlanStatus, TokenCounts } from "../trace/outline.js";

export const ENDS = ["max-tokens", "refusal", "cut", "stream-error", "no-finish"] as const;

export interface NamedCall {
  /** The tool's name, or the end of it, since agents put a prefix before an MCP server's tools. */
  name: string;
  /** By default, the required ones are made up. */
  arguments?: JsonObject;
  /** The arguments as the model writes them, which need not be JSON. A provider that parses them sends `{}` if it cannot. */
  rawArguments?: string;
  /** Leaves the call out if no such tool is offered. Otherwise the model makes it all the same, as real ones do. */
  ifOffered?: boolean;
}

/**
 * One reply of the scripted model. A turn's first request gets the first step, and each round of tools moves on by one.
 * All the calls of a step are made at once.
 */
export interface ModelStep {
  /** Reasoning, which comes before the text. */
  think?: string;
  say?: string;
  /** Calls the agent's shell tool, once for each command. */
  shell?: string | string[];
  /** Calls the agent's tool for reading a file, with this path. */
  read?: string;
  /** Calls the agent's tool for writing a file. */
  write?: { path: string; content: string };
  /** Calls the agent's tool for replacing text in a file. */
  edit?: { path: string; oldText: string; newText: string };
  /** Calls the agent's plan tool with these entries. One that is only text is pending. */
  plan?: (string | { text: string; status: PlanStatus })[];
  /** Calls the agent's tool for finding other tools, with this query. */
  search?: string;
  /** Asks for the step's commands to be left running, where the shell tool has a way to. */
  background?: boolean;
  /** @internal Gives the step's commands this time limit, where the shell tool takes one. */
  limitSeconds?: number;
  /** Calls the agent's tool for giving a task to a subagent, whose own requests get the steps in `model`. */
  delegate?: { task: string; model?: ModelStep | ModelStep[] };
  /** Calls any tools, by name. */
  call?: NamedCall | NamedCall[];
  /** Spoils the calls that are not by name: their arguments break off and so are no `json`, or one has the wrong `type`. */
  spoil?: "json" | "type";
  /** The token counts to report. By default they follow the size of the request and of the reply. */
  tokens?: TokenCounts;
  /**
   * How the reply ends, if not normally. `cut` drops the connection in mid-stream or, if `say` is empty, before any
   * answer. `stream-error` puts an error into the stream, and `no-finish` closes it with no finish reason.
   */
  end?: (typeof ENDS)[number];
  /** @internal With the end `refusal`, OpenAI's dialects give the text as the refusal, and end as usual. */
  inOwnWords?: boolean;
  /**
   * Answers with this HTTP status instead. `context-overflow` says in the provider's own way that the request is too
   * long, until the agent has left something out of it. Then the next step is served.
   */
  fail?: number | "context-overflow";
  /** With `fail`, tells the agent to wait this long and try again. Otherwise it is told not to try again. */
  retryAfterMs?: number;
  /** @internal With `fail`, the error is a page of HTML with no advice, as a proxy before the provider gives it. */
  fromProxy?: boolean;
  /** With `fail` or `end`, only the first request gets that. A retry gets the rest of the step. */
  once?: boolean;
  /** Keeps the reply open until the turn is cancelled or released. */
  hold?: "before-first-token" | "after-first-token" | "before-last-token";
  /** Waits this long before the reply begins, and again before it ends. */
  pauseMs?: number;
  /** Sends the reply in packets that end inside characters. */
  splitCharacters?: boolean;
  /** Puts into the stream what its provider may send that says nothing, such as comments and empty deltas. */
  fillers?: boolean;
}
