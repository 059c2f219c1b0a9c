import { isObject, type JsonObject, tryParseJson } from "../support/json.js";
import { LIMITS } from "../support/limits.js";

export type MessageKind = "request" | "notification" | "response";

export type LineFault = "blank" | "not-json" | "not-message" | "batch" | "fused" | "limit";

export type Reading =
  /** Readings with the same `frame` are chunks that differ only in their text. */
  | { fault?: undefined; kind: MessageKind; json: JsonObject; frame?: object }
  /** A response with other bytes around it. Acting on it saves a timeout that would hide the cause. */
  | { fault: "fused"; kind: "response"; json: JsonObject; frame?: undefined }
  | { fault: Exclude<LineFault, "fused" | "limit">; kind?: undefined; json?: undefined; frame?: undefined }
  | { fault: "limit"; limit: string; kind?: undefined; json?: undefined; frame?: undefined };

/** Reads one wire line. Whoever parses it first passes the reading on, and nobody changes it. */
export function parseLine(line: string): Reading {
  const limit = line.length > LIMITS.nesting ? exceededLimit(line) : undefined;
  if (limit) return { fault: "limit", limit };
  // A failed parse is slow, so plain noise is turned away by its first character.
  const json = line[0] === "{" || /^\s*[{[]/.test(line) ? tryParseJson(line) : undefined;
  if (json === undefined) return line.trim() === "" ? { fault: "blank" } : salvage(line);
  if (!isObject(json)) return { fault: "batch" };
  if (json.jsonrpc === undefined && !("id" in json) && !("params" in json)) return { fault: "not-message" };
  if (json.method === undefined) return { kind: "response", json };
  return { kind: json.id === undefined ? "notification" : "request", json };
}

function salvage(line: string): Reading {
  const start = line.search(/\{\s*"(jsonrpc|id|result|error)"/);
  const json = start < 0 ? undefined : tryParseJson(line.slice(start, line.lastIndexOf("}") + 1));
  const isResponse = isObject(json) && "jsonrpc" in json && "id" in json && !("method" in json);
  return isResponse ? { fault: "fused", kind: "response", json } : { fault: "not-json" };
}

/** Measures a line before parsing it: deep or crowded JSON costs far more stack and memory than its length. */
export function exceededLimit(line: string): string | undefined {
  let depth = 0;
  let values = 0;
  let inString = false;
  for (let index = 0; index < line.length; index++) {
    const character = line[index];
    if (inString) {
      if (character === "\\") index++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if (character === "}" || character === "]") depth--;
    else if ((character === "{" || character === "[") && ++depth > LIMITS.nesting) {
      return `A line nests JSON deeper than the limit of ${LIMITS.nesting} levels.`;
    } else if (character === "," && ++values > LIMITS.valuesPerLine) {
      return `A line holds more than the limit of ${LIMITS.valuesPerLine} JSON values.`;
    }
  }
  return undefined;
}
