import { UsageError } from "../support/errors.js";
import { show } from "../support/text.js";
import { millisecondsOf } from "../support/time.js";
import type { Appetite } from "../trace/events.js";
import type { LintOptions } from "./options.js";

const BYTES_IN: Record<string, number> = { mb: 1e6, gb: 1e9, mib: 2 ** 20, gib: 2 ** 30 };

function bytesOf(name: string, size: string): number {
  const [, amount, unit = ""] = /^\s*(\d{1,9}(?:\.\d+)?) ?([mg]i?b)\s*$/.exec(size.toLowerCase()) ?? [];
  const bytes = Number(amount) * (BYTES_IN[unit] ?? 0);
  if (bytes > 0) return bytes;
  throw new UsageError(`${name} must be a size with a unit, such as 500MB or 1.5GB; got ${show(size)}.`);
}

/** Only those that the user has set. */
export function appetiteAllowed({ budgets: { startup, firstToken, memory } = {} }: LintOptions): Appetite {
  return {
    ...(startup !== undefined && { startupMs: millisecondsOf("budgets.startup", startup) }),
    ...(firstToken !== undefined && { firstTokenMs: millisecondsOf("budgets.firstToken", firstToken) }),
    ...(memory !== undefined && { memoryBytes: bytesOf("budgets.memory", memory) }),
  };
}
