import type { JsonObject } from "../../support/json.js";
import type { ModelReply, ToolUse } from "../reply.js";

/** A call as far as the model got with it. Of one that is cut off, `input` has only the fields that were finished. */
export interface WrittenCall extends ToolUse {
  json: string;
  /** The token limit fell inside its arguments. */
  cutOff: boolean;
}

export function writtenCalls({ calls, ending }: ModelReply): WrittenCall[] {
  return calls.map((call, index) => {
    const json = call.rawInput ?? JSON.stringify(call.input);
    if (ending !== "max-tokens" || index < calls.length - 1) return { ...call, json, cutOff: false };
    const characters = [...json];
    const half = characters.slice(0, characters.length / 2).join("");
    return { ...call, input: finishedFields(call.input, half), json: half, cutOff: true };
  });
}

/** For a dialect that sends a call whole or not at all. */
export const finishedCalls = (reply: ModelReply): WrittenCall[] => writtenCalls(reply).filter(({ cutOff }) => !cutOff);

/** In thirds, and once more inside the first escape. No piece ends in half a surrogate pair. */
export function piecesOf(json: string): string[] {
  const characters = [...json];
  const thirds = [1, 2, 3].map((third) => Math.floor((characters.length * third) / 3));
  const inEscape = characters.indexOf("\\") + 1;
  const ends = inEscape > 0 && !thirds.includes(inEscape) ? [...thirds, inEscape].sort((a, b) => a - b) : thirds;
  return ends.map((end, index) => characters.slice(ends[index - 1] ?? 0, end).join(""));
}

function finishedFields(input: JsonObject, written: string): JsonObject {
  const fields = Object.entries(input);
  const lengthOfFirst = (count: number): number => JSON.stringify(Object.fromEntries(fields.slice(0, count))).length;
  return Object.fromEntries(fields.filter((_, index) => lengthOfFirst(index + 1) <= written.length));
}
