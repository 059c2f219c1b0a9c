import type { Report } from "../judge/results.js";
import { inert } from "../support/text.js";
import { Redactor } from "../trace/redaction/redact.js";

export const EXIT = { pass: 0, fail: 1, usage: 2, inconclusive: 3, harnessFault: 4 } as const;

const SIGNAL_CODES = { SIGHUP: 129, SIGINT: 130, SIGQUIT: 131, SIGTERM: 143 } as const;

/** Turns the first signal into an orderly stop. A second one exits at once; the exit hooks still end the agents. */
export function stopOnSignals(): AbortSignal {
  const stop = new AbortController();
  for (const [name, code] of Object.entries(SIGNAL_CODES)) {
    let firstAt = 0;
    process.on(name, () => {
      // npm and npx pass on a Ctrl-C that the terminal has already delivered.
      if (stop.signal.aborted && performance.now() - firstAt > 500) process.exit(code);
      firstAt ||= performance.now();
      stop.abort(code);
    });
  }
  return stop.signal;
}

export function exitCodeOf({ verdict }: Pick<Report, "verdict">, signal?: AbortSignal): number {
  return signal?.aborted ? signal.reason : EXIT[verdict];
}

/** An error may quote what was typed, or what the agent said, and CI keeps it. */
export const errorText = (text: string): string =>
  inert(new Redactor({ environments: [process.env], command: process.argv.slice(2) }).text(text));
