// What the errors of several providers have in common.
import { ON_PURPOSE } from "../../trace/marks.js";

export const FAILURE = `The scripted model ${ON_PURPOSE}.`;

/** The header counts in whole seconds. */
export const retryAfter = (ms: number | undefined): Record<string, string> =>
  ms === undefined ? {} : { "retry-after": String(Math.ceil(ms / 1000)) };

/** Agents know a rate limit or an overload by their provider's words, so those come first. */
export const inWordsOf = (words: Record<number, string>, status: number, message: string): string =>
  status in words ? `${words[status]} ${message}` : message;
