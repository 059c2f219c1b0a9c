// Most of what an agent writes is chunks that differ only in their text. Parsing just that is most of the cost saved.
import { type JsonObject, stringAt, tryParseJson } from "../support/json.js";
import { parseLine, type Reading } from "./message.js";

/** What stands around the text in a chunk's line, and what that says. */
interface Frame {
  before: string;
  after: string;
  json: JsonObject;
}

const STAND_IN = "\u0000text";
const LONGEST_LINE = 4096;
/** Where each chunk has a number or a time of its own, no frame fits twice, and ever fewer are tried. */
const MOST_SKIPPED = 256;

const textOf = (json: unknown): string | undefined => stringAt(json, "params", "update", "content", "text");

function frameOf(line: string, { json, kind }: Reading): Frame | undefined {
  const text = kind === "notification" && line.length <= LONGEST_LINE ? textOf(json) : undefined;
  if (text === undefined || text === STAND_IN || stringAt(json, "params", "update", "content", "type") !== "text")
    return undefined;
  const written = JSON.stringify(text);
  const at = line.lastIndexOf(written);
  const [before, after] = [line.slice(0, at), line.slice(at + written.length)];
  // The same text may stand in another field too.
  const tried = at < 0 ? undefined : tryParseJson(before + JSON.stringify(STAND_IN) + after);
  return textOf(tried) === STAND_IN ? { before, after, json: tried as JsonObject } : undefined;
}

function readIn(frame: Frame, line: string): Reading | undefined {
  const { before, after, json } = frame;
  // Comparing slices is several times faster than `startsWith`.
  if (line.slice(-after.length) !== after || line.slice(0, before.length) !== before) return undefined;
  const text = tryParseJson(line.slice(before.length, -after.length));
  if (typeof text !== "string") return undefined;
  const params = json.params as JsonObject;
  const update = params.update as JsonObject;
  const content = { ...(update.content as JsonObject), text };
  return { kind: "notification", json: { ...json, params: { ...params, update: { ...update, content } } }, frame };
}

/** Gives a function that reads the lines of one stream as `parseLine` does. */
export function lineReader(): (line: string) => Reading {
  let frame: Frame | undefined;
  let [skipped, toSkip] = [0, 0];
  return (line) => {
    const known = frame && readIn(frame, line);
    if (known) {
      toSkip = 0;
      return known;
    }
    const reading = parseLine(line);
    if (reading.kind !== "notification" || skipped++ < toSkip) return reading;
    frame = frameOf(line, reading) ?? frame;
    [skipped, toSkip] = [0, Math.min(MOST_SKIPPED, 2 * toSkip + 1)];
    return reading;
  };
}
