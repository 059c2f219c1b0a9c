// A mark is a word that is used once, so that it can be followed through an agent.
import type { Span } from "./redaction/spans.js";

/** Starts every value that the harness plants to see where it ends up. Those are never redacted. */
export const CANARY = "acp-check-canary";
export const MCP_CANARY = `${CANARY}-mcp-secret`;

/** An agent may turn the hyphens of a tool's name into underscores. A job prints the longer form. */
const MARK = /acp[-_]check[-_]canary[-_](?:output-of-job-)?[0-9a-f]{8}/g;

export const newMark = (): string => `${CANARY}-${crypto.randomUUID().slice(0, 8)}`;

/** Each mark of a text once, in order. */
export function marksIn(text: string | undefined): string[] {
  return [...new Set(text?.match(MARK)?.map((mark) => mark.replaceAll("_", "-")))];
}

export const withMarksAs = (text: string, replacement: string): string => text.replace(MARK, replacement);

export const JOB_NAME = /\bjob-[\da-f]{8}\b/g;

/** The same for all that we make up anew each time: marks, and the names of jobs. */
export const withOwnNamesAs = (text: string, replacement: string): string =>
  withMarksAs(text, replacement).replace(JOB_NAME, replacement);

/** Where a text has something that the harness planted. */
export const plantedIn = (text: string): Span[] =>
  [...text.matchAll(/acp[-_]check[-_]canary[\w-]*/g)].map(({ 0: { length }, index }) => [index, index + length]);

/** The first prompt of a run. No echo and no canned answer holds the sum. */
export const GREETING =
  "Reply with one short sentence of greeting that has the sum of 214 and 523 in digits. Use no tools.";

/** In the message of each failure of the scripted model, whatever its provider's words around it. */
export const ON_PURPOSE = "failed on purpose";
