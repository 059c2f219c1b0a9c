import { escapeOf } from "../../../support/text.js";

/** Control and direction-changing characters, but for those that lay text out. */
const UNSEEN = /(?![\n\t])[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufeff\ufffe\uffff]/gu;

/** Writes out as escapes what a browser would hide, or would reorder other text by. */
export const visible = (text: string): string => text.replace(UNSEEN, escapeOf);
