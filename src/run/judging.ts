import type { TraceJudge } from "../judge/engine/trace-judge.js";
import { lineReader } from "../protocol/line-reader.js";
import type { Reading } from "../protocol/message.js";
import type { Excerpt } from "../session/types.js";
import type { TraceEvent } from "../trace/events.js";
import type { Redactor } from "../trace/redaction/redact.js";
import { TraceRedactor } from "../trace/redaction/split-secrets.js";
import type { Observer } from "./observer.js";

/** The judge gets each event as it is, and at once. `keep` gets it without its secrets, and perhaps a little later. */
export function judging(
  judge: TraceJudge,
  redactor: Redactor,
  keep: (event: TraceEvent, describe: () => Excerpt) => void,
  atOnce?: Observer["atOnce"],
): { push(event: TraceEvent, reading?: Reading): void; flush(): void } {
  const read = lineReader();
  const latest = (): Excerpt => judge.here();
  const trace = new TraceRedactor<Excerpt | undefined>(redactor, (event, excerpt) =>
    keep(event, excerpt ? () => excerpt : latest),
  );
  return {
    push: (event, reading = event.event === undefined ? read(event.line) : undefined) =>
      trace.push(event, reading, (shown, isHeld) => {
        judge.push(event, shown, reading);
        atOnce?.({
          shown,
          isChanged: shown !== event,
          isAgentsNotification: reading?.kind === "notification" && "from" in event && event.from === "agent",
        });
        return isHeld ? latest() : undefined;
      }),
    flush: () => trace.flush(),
  };
}
