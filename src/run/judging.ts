import type { TraceJudge } from "../judge/engine/trace-judge.js";
import type { Excerpt } from "../session/types.js";
import type { TraceEvent } from "../trace/events.js";
import type { Redactor } from "../trace/redaction/redact.js";
import { TraceRedactor } from "../trace/redaction/split-secrets.js";

/** The judge gets each event as it is, and at once. `keep` gets it without its secrets, and perhaps a little later. */
export function judging(
  judge: TraceJudge,
  redactor: Redactor,
  keep: (event: TraceEvent, describe: () => Excerpt) => void,
): { push(event: TraceEvent): void; flush(): void } {
  const latest = (): Excerpt => judge.here();
  const trace = new TraceRedactor<Excerpt | undefined>(redactor, (event, excerpt) =>
    keep(event, excerpt ? () => excerpt : latest),
  );
  return {
    push: (event) =>
      trace.push(event, (shown, isHeld) => {
        judge.push(event, shown);
        return isHeld ? latest() : undefined;
      }),
    flush: () => trace.flush(),
  };
}
