import type { PartOutline, RequestOutline } from "../trace/outline.js";

/** An attachment counts by what it shows, and not by its bytes. */
const ATTACHMENT_CHARACTERS = 1000;

export const sizeOfPart = ({ kind, length }: PartOutline): number =>
  kind === "image" || kind === "audio" || kind === "file" ? ATTACHMENT_CHARACTERS : length;

/** In characters. */
export const sizeOf = ({ tools, messages }: RequestOutline): number =>
  tools.reduce((sum, { length = 0 }) => sum + length, 0) +
  messages.reduce((sum, { parts }) => parts.reduce((inner, part) => inner + sizeOfPart(part), sum), 0);

export const startOfResult = ({ resultHead, tail }: PartOutline): string => resultHead ?? tail ?? "";

export const marksOf = ({ messages }: Pick<RequestOutline, "messages">): Set<string> =>
  new Set(messages.flatMap(({ parts }) => parts.flatMap(({ marks = [] }) => marks)));
