import { type JsonObject, stringAt, tryParseJson } from "../support/json.js";

interface Chunk extends JsonObject {
  params: JsonObject & { update: JsonObject & { content: JsonObject } };
}

/** A line without the string that is its text. */
interface Frame {
  before: string;
  after: string;
}

const AROUND_TEXT = /^(.*?"text":\s*)"(?:[^"\\]|\\.)*"(.*)$/s;
const LONGEST_LINE = 4096;
const TRIED_IN_A_ROW = 4;
const TRIED_EVERY = 64;

const textOf = (json: JsonObject): string | undefined => stringAt(json, "params", "update", "content", "text");

/**
 * Most of a turn is lines that differ only in their text, and parsing them whole is most of the cost of a run.
 * Once two such lines have been parsed, those that follow have only their text parsed.
 */
export class ChunkPattern {
  private frame: Frame | undefined;
  private misses = 0;
  private firstText: string | undefined;
  /** Set once the gap in the frame has proved to be the text. */
  private chunk: Chunk | undefined;

  /** The same object for all the lines that `read` takes for one pattern. */
  get identity(): object | undefined {
    return this.frame;
  }

  /** What `JSON.parse` would give, or nothing for a line of another pattern. */
  read(line: string): JsonObject | undefined {
    const { chunk } = this;
    const text = chunk && this.textIn(line);
    if (!chunk || text === undefined) return undefined;
    this.misses = 0;
    const { params } = chunk;
    return {
      ...chunk,
      params: { ...params, update: { ...params.update, content: { ...params.update.content, text } } },
    };
  }

  /** Takes a line that was parsed whole. */
  learn(line: string, json: JsonObject): void {
    // Where lines keep differing in more than their text, only a few in a while are tried.
    if (this.misses++ % TRIED_EVERY > TRIED_IN_A_ROW) return;
    const text = line.length <= LONGEST_LINE ? textOf(json) : undefined;
    if (text === undefined || text === this.firstText) return;
    // Only the gap differs from the first line, and the text has changed to what is in it.
    if (this.textIn(line) === text) {
      this.chunk = JSON.parse(line);
      return;
    }
    const [, before, after = ""] = AROUND_TEXT.exec(line) ?? [];
    this.frame = before === undefined ? undefined : { before, after };
    [this.firstText, this.chunk] = [text, undefined];
  }

  private textIn(line: string): string | undefined {
    if (!this.frame) return undefined;
    const { before, after } = this.frame;
    const end = line.length - after.length;
    if (line.slice(0, before.length) !== before || line.slice(end) !== after) return undefined;
    const text = tryParseJson(line.slice(before.length, end));
    return typeof text === "string" ? text : undefined;
  }
}
