import { inert } from "../support/text.js";
import { Redactor } from "../trace/redaction/redact.js";

/** An error may quote what was typed, or what the agent said, and CI keeps it. */
export const errorText = (text: string): string =>
  inert(new Redactor({ environments: [process.env], command: process.argv.slice(2) }).text(text));
