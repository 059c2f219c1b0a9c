import type { Excerpt } from "../conversation/types.js";
import { readLine } from "../protocol/message.js";
import { stringAt } from "../support/json.js";
import { clip, show } from "../support/text.js";
import type { TraceEvent } from "../trace/events.js";

export interface Row extends Excerpt {
  /** How many events in a row it stands for. */
  count: number;
  /** The first few of them, as they were recorded. */
  raw: string[];
}

const RAW_LENGTH = 4000;
const RAW_PER_ROW = 3;
const FOLDED_TEXT_LENGTH = 160;

/** Turns events into rows, with each run of chunks folded into one. */
export class Timeline {
  private run: { row: Row; kind: string; text: string } | undefined;

  constructor(private readonly onRow: (row: Row) => void) {}

  add(event: TraceEvent, describe: () => Excerpt): void {
    const json = event.event === undefined && event.from === "agent" ? readLine(event.line).json : undefined;
    const kind = stringAt(json, "params", "update", "sessionUpdate");
    const text = kind?.endsWith("_chunk") ? stringAt(json, "params", "update", "content", "text") : undefined;
    const raw = (): string => clip(event.event === undefined ? event.line : JSON.stringify(event), RAW_LENGTH);
    if (this.run && text !== undefined && kind === this.run.kind) {
      if (this.run.row.count++ < RAW_PER_ROW) this.run.row.raw.push(raw());
      if (this.run.text.length <= FOLDED_TEXT_LENGTH) this.run.text += clip(text);
      return;
    }
    this.flush();
    const row = { ...describe(), count: 1, raw: [raw()] };
    if (kind && text !== undefined) this.run = { row, kind, text: clip(text) };
    else this.onRow(row);
  }

  /** Ends the run of chunks in hand. */
  flush(): void {
    if (!this.run) return;
    const { row, kind, text } = this.run;
    this.run = undefined;
    this.onRow(
      row.count === 1
        ? row
        : { ...row, text: `session/update  ${kind} ×${row.count} ${show(text, FOLDED_TEXT_LENGTH)}` },
    );
  }
}

const ROWS_AT_EACH_END = 300;
const RAW_CHARACTERS_KEPT = 8_000_000;

const sizeOf = (row: Row | undefined): number => row?.raw.reduce((sum, raw) => sum + raw.length, 0) ?? 0;

/** Keeps the start and the end of each scenario's timeline, so that a long trace makes a small report. */
export class TimelineStore {
  private readonly scenarios = new Map<string, { timeline: Timeline; head: Row[]; tail: Row[] }>();
  private rawCharacters = 0;

  event(scenario: string, event: TraceEvent, describe: () => Excerpt): void {
    (this.scenarios.get(scenario) ?? this.begin(scenario)).timeline.add(event, describe);
  }

  forget(scenario: string): void {
    this.rawCharacters -= this.rowsOf(scenario).reduce((sum, row) => sum + sizeOf(row), 0);
    this.scenarios.delete(scenario);
  }

  rowsOf(scenario: string): Row[] {
    const kept = this.scenarios.get(scenario);
    kept?.timeline.flush();
    return kept ? [...kept.head, ...kept.tail] : [];
  }

  private begin(scenario: string): { timeline: Timeline } {
    const [head, tail]: [Row[], Row[]] = [[], []];
    const timeline = new Timeline((row) => {
      if (this.rawCharacters > RAW_CHARACTERS_KEPT) row.raw = row.raw.slice(0, 1).map((raw) => clip(raw));
      this.rawCharacters += sizeOf(row);
      if (head.length < ROWS_AT_EACH_END) head.push(row);
      else if (tail.push(row) > ROWS_AT_EACH_END) this.rawCharacters -= sizeOf(tail.shift());
    });
    this.scenarios.set(scenario, { timeline, head, tail });
    return { timeline };
  }
}
