import { parseLine } from "../protocol/message.js";
import type { Excerpt } from "../session/types.js";
import { stringAt } from "../support/json.js";
import { clip, show } from "../support/text.js";
import type { TraceEvent } from "../trace/events.js";
import { ToolDetails } from "./tool-details.js";

const FOLDED_TEXT_LENGTH = 160;

/** Turns events into lines for a terminal, with each run of one session's chunks folded into one. */
export class Timeline {
  private run: { first: Excerpt; count: number; session?: string; kind: string; text: string } | undefined;

  private readonly details = new ToolDetails();

  constructor(private readonly onRow: (row: Excerpt, details?: string[]) => void) {}

  add(event: TraceEvent, describe: () => Excerpt): void {
    const message = event.event === undefined ? parseLine(event.line).json : undefined;
    const details = event.event === undefined && message ? this.details.of(event.from, message) : [];
    const json = event.event === undefined && event.from === "agent" ? message : undefined;
    const session = stringAt(json, "params", "sessionId");
    const kind = stringAt(json, "params", "update", "sessionUpdate");
    const text = kind?.endsWith("_chunk") ? stringAt(json, "params", "update", "content", "text") : undefined;
    if (this.run && text !== undefined && kind === this.run.kind && session === this.run.session) {
      this.run.count++;
      if (this.run.text.length <= FOLDED_TEXT_LENGTH) this.run.text += clip(text);
      return;
    }
    this.flush();
    if (kind && text !== undefined) this.run = { first: describe(), count: 1, session, kind, text: clip(text) };
    else this.onRow(describe(), details);
  }

  /** Ends the run of chunks in hand. */
  flush(): void {
    if (!this.run) return;
    const { first, count, kind, text } = this.run;
    this.run = undefined;
    this.onRow(
      count === 1 ? first : { ...first, text: `session/update  ${kind} ×${count} ${show(text, FOLDED_TEXT_LENGTH)}` },
    );
  }
}
