import type { Report } from "../judge/results.js";
import { inert } from "../support/text.js";
import { Redactor } from "../trace/redaction/redact.js";

export const EXIT = { pass: 0, fail: 1, usage: 2, inconclusive: 3, harnessFault: 4 } as const;

const SIGNAL_CODES = { SIGHUP: 129, SIGINT: 130, SIGQUIT: 131, SIGTERM: 143 } as const;

const ECHO_MS = 500;

/**
 * Turns the first signal into an orderly stop. A second one exits at once; the exit hooks still end the agents.
 * `takeCtrlC` may return true to deal with the first Ctrl-C in its own way.
 */
export function stopOnSignals(takeCtrlC?: () => boolean): AbortSignal {
  const stop = new AbortController();
  for (const [name, code] of Object.entries(SIGNAL_CODES)) {
    let [firstAt, wasTaken] = [0, false];
    process.on(name, () => {
      // npm and npx pass on a Ctrl-C that the terminal has already delivered.
      if ((stop.signal.aborted || wasTaken) && performance.now() - firstAt > ECHO_MS) process.exit(code);
      wasTaken ||= name === "SIGINT" && !stop.signal.aborted && takeCtrlC?.() === true;
      firstAt ||= performance.now();
      if (!wasTaken) stop.abort(code);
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
