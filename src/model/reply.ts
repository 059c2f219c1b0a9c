// A reply of the model, before a dialect is put on it.
import type { IncomingHttpHeaders } from "node:http";
import type { JsonObject } from "../support/json.js";
import type { Filler, TokenCounts } from "../trace/outline.js";

export interface ToolUse {
  id: string;
  name: string;
  namespace?: string;
  /** The type of a tool that is no plain function. */
  toolType?: string;
  input: JsonObject;
  /** What the model writes in place of the JSON of `input`. */
  rawInput?: string;
}

export interface ModelReply {
  id: string;
  model: string;
  /** The reasoning and the text, in the pieces in which they are streamed. */
  reasoning: string[];
  tokens: string[];
  /** The model has reasoned, and the reply holds only the signature of that. */
  hidesReasoning?: boolean;
  /** For the dialects that sign reasoning or calls. */
  signature: string;
  calls: ToolUse[];
  /** With `max-tokens`, the limit falls inside the last call if there is one. The last two are for streams only. */
  ending: "done" | "max-tokens" | "refusal" | "stream-error" | "no-finish";
  /** See `ModelStep`. */
  inOwnWords?: boolean;
  usage: TokenCounts;
  /** An empty delta is among the tokens. The writer adds the others. */
  fillers?: Filler[];
}

export const hasReasoning = ({ reasoning, hidesReasoning }: ModelReply): boolean =>
  reasoning.length > 0 || hidesReasoning === true;

/** What was sent, for a dialect whose reply depends on an option of the request. */
export interface Asked {
  body: JsonObject;
  /** The path and the query. */
  url: string;
  headers?: IncomingHttpHeaders;
}

/** `status` is set where the provider has another one for that failure. */
export interface ErrorReply {
  status?: number;
  body: JsonObject;
  headers?: Record<string, string>;
}

export type Frame = string | Uint8Array;

/** A stream: what comes before the text, a frame for each token, and what comes after. */
export interface Frames {
  contentType: string;
  opening: Frame[];
  tokens: Frame[];
  closing: Frame[];
}

export interface ReplyWriter {
  /** The dialect cannot say that the model refused, so a refusal is written as a normal stop. */
  lacksRefusal?: true;
  /** The dialect's word for why a reply ends, if it comes to its end. */
  finishOf(reply: ModelReply): string;
  /** Those that its streams may hold, besides an empty delta. */
  fillersFor?(asked: Asked): Filler[];
  whole(reply: ModelReply, asked: Asked): JsonObject;
  stream(reply: ModelReply, asked: Asked): Frames;
  error(status: number, message: string, details?: { asked?: Asked; retryAfterMs?: number }): ErrorReply;
}
