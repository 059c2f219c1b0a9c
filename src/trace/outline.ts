// What a trace keeps of a request to the model, and of the reply. It has structure and marks, and little text.

import type { Damage } from "../support/damage.js";

/** Facts about how something was written in its dialect, for the provider's rules. docs/provider-rules.md lists them. */
export type Form = Record<string, string | number | boolean | undefined>;

/** `tool` is a message that holds nothing but results, in a dialect that has a role or an item for those. */
export type Role = "system" | "user" | "assistant" | "tool";

export type PartKind = "text" | "reasoning" | "call" | "result" | "image" | "audio" | "file" | "other";

export interface PartFacts {
  kind: PartKind;
  /** Of a call, or of the call that a result answers. Some dialects have none. */
  id?: string;
  /** The tool's, on a call and, in some dialects, on a result. */
  name?: string;
  /** The result is flagged as an error. */
  failed?: boolean;
  /** What the provider signed the part with, as it came back. */
  signature?: string;
  mimeType?: string;
  /** Where an attachment is, if its bytes are not in the request. */
  url?: string;
  form?: Form;
}

/** A part of such a message. */
export interface PartOutline extends PartFacts {
  /** The characters of its text, or the bytes of an attachment. */
  length: number;
  /** @internal The same for the same text or bytes, within one run. It gives nothing of them away. */
  digest?: string;
  /** @internal Of a system prompt, how many sentences it has. A heading or a labelled line is one, and a bare date or path is none. */
  sentences?: number;
  /** @internal Of a result, how many lines it has that are not blank. */
  lines?: number;
  /** The words from `driver.mark()`, and the harness's own, that it holds. */
  marks?: string[];
  /** @internal The start of what was scripted in it: a prompt, or the model's text, reasoning or arguments. */
  head?: string;
  /** The end of those lines of a result that are the tool's own. */
  tail?: string;
  /** @internal The start of those lines, if `tail` is not all of them. */
  resultHead?: string;
  /** @internal A word in it such as `undefined`, which may stand where a value was missing. */
  debris?: string;
  /** The type that an attachment's first bytes show. */
  sniffedType?: string;
  /** @internal An image's bytes stop before the end that its type has. */
  isCutShort?: boolean;
  /** The kinds of attachment that a text speaks of. For a result, `failure`, or output that is `elsewhere`. */
  mentions?: string[];
}

/**
 * What the end of a result may speak of, in lines that a trace leaves out.
 * @internal
 */
export const RESULT_MENTIONS = {
  failure: /fail|error|exit|status|code|denied|invalid/i,
  // A tool that leaves its work running, or puts its output elsewhere, says so in place of the output.
  elsewhere: /running|background|session.?id|saved to|truncated|binary (output|data)/i,
};

/** A message in a request to the model. Its structure and marks are kept, and next to none of its text. */
export interface MessageOutline {
  role: Role;
  parts: PartOutline[];
  form?: Form;
}

/** A tool that the agent offers its model. */
export interface ToolOutline {
  name: string;
  /** Those in its name and description. */
  marks?: string[];
  /** @internal The characters of its description and its schema. */
  length?: number;
  /** @internal Of its description and its schema. */
  digest?: string;
  /** @internal Such as `path: string*, limit?: number`, where `*` says that one is described. */
  arguments?: string;
  /** @internal */
  isDescribed?: boolean;
  form?: Form;
}

export interface RequestOutline {
  model: string;
  tools: ToolOutline[];
  messages: MessageOutline[];
  /** Which message holds the turn's prompt. */
  promptAt?: number;
  /** @internal Its settings, by their dotted paths. Free text stands as `…`. */
  parameters?: Form;
  form?: Form;
}

/**
 * How a request holds one kind of text that the agent was handed.
 * @internal
 */
export interface Copy {
  of: "prompt" | "attachment" | "output" | "file" | "earlier-prompt" | "answer" | "reasoning" | "arguments";
  /** Absent if it is whole. */
  damage?: Damage;
}

/** Stands for `count` messages of the base, from `start` on. */
export type Copied = [start: number, count: number];

/** An outline as a trace holds it: what it shares with the request numbered `base` is not repeated. */
export interface StoredOutline extends Omit<RequestOutline, "tools" | "messages"> {
  /** No request is the base of more than one other. */
  base?: number;
  /** Left out if they are the base's. */
  tools?: ToolOutline[];
  messages: (MessageOutline | Copied)[];
}

export type PlanStatus = "pending" | "in_progress" | "completed";

/** @internal What the model got wrong in a call. */
export type CallFlaw = "no-json" | "wrong-type" | "no-arguments" | "no-such-tool";

/** @internal A part of a stream that says nothing. */
export type Filler = "comment" | "no-choices" | "ping" | "empty-delta";

/** A tool call that the scripted model made. */
export interface ServedCall {
  id: string;
  /** A kind of tool, such as `shell`, or `named` for one that the script called by name. */
  kind: string;
  name: string;
  /** The start of its arguments, as JSON. */
  input: string;
  /** @internal */
  flaw?: CallFlaw;
  /** @internal An entry has no status where the tool takes none. */
  plan?: { text: string; status?: PlanStatus }[];
  /** @internal The command that it runs. */
  command?: string;
  /** @internal The file that it is about, as the model wrote it. */
  path?: string;
  /** @internal What an edit replaces, and what an edit or a write puts there. */
  oldText?: string;
  /** @internal */
  newText?: string;
}

export interface TokenCounts {
  /** All that the request held, cached or not. */
  input: number;
  output: number;
  /** How much of the input came from the provider's cache. */
  cached?: number;
  /** @internal How much of the rest was written to the cache, where the provider counts that apart. */
  cacheWritten?: number;
}

/** What the scripted model's reply held, besides its text. */
export interface ServedReply {
  /** @internal */
  id: string;
  reasoning?: string;
  signature?: string;
  calls: ServedCall[];
  /** @internal */
  fillers?: Filler[];
  tokens: TokenCounts;
}
