import { ON_PURPOSE } from "../../trace/marks.js";
import type { Frame, ModelReply } from "../reply.js";

export const STREAM_ERROR = `The scripted model ${ON_PURPOSE} in mid-stream.`;

/** What follows a stream's text. A stream that goes wrong does so before any call. */
export function closingOf({ ending }: ModelReply, ways: { finished(): Frame[]; failed(): Frame[] }): Frame[] {
  if (ending === "no-finish") return [];
  return ending === "stream-error" ? ways.failed() : ways.finished();
}

/** A dialect's words for why the model stopped. */
export interface FinishWords {
  text: string;
  calls: string;
  limit: string;
  refusal: string;
}

export function finishWord({ ending, calls }: ModelReply, words: FinishWords): string {
  if (ending === "max-tokens") return words.limit;
  if (ending === "refusal") return words.refusal;
  return calls.length > 0 ? words.calls : words.text;
}
