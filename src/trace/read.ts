import { createReadStream } from "node:fs";
import { reasonOf, UsageError } from "../support/errors.js";
import { isObject, tryParseJson } from "../support/json.js";
import { LIMITS, showBytes } from "../support/limits.js";
import { problemWithOptions } from "../support/option-check.js";
import type { TraceEvent, TraceHeader } from "./events.js";
import { LineFramer } from "./framing.js";
import { upgrading } from "./upgrade.js";

export interface TraceVisitor {
  header(header: TraceHeader): void;
  event(event: TraceEvent): void;
}

/** Escaping can make a stored line several times longer than the wire line in it. */
const STORED_LINE_BYTES = 3 * LIMITS.lineBytes;

/** Streams a trace file to the visitor. `cutOff` says that its writer died in the middle of the last line. */
export async function readTrace(path: string, visitor: TraceVisitor): Promise<{ cutOff: boolean }> {
  let lineNumber = 0;
  let entries = 0;
  let brokenLine: number | undefined;
  const upgraded = upgrading();
  const refuse = (problem: string, line = lineNumber): never => {
    throw new UsageError(`${path}:${line}: ${problem.replace(/\.$/, "")}.`);
  };
  const notAnEvent = 'not a trace line; expected one JSON object such as {"t":0,"from":"client","line":"…"}';

  const readEntry = (raw: string, invalid: Buffer | undefined, terminated: boolean): void => {
    lineNumber++;
    const text = raw.trim();
    if (text === "" || text.startsWith("//") || text.startsWith("#")) return;
    if (brokenLine) refuse(notAnEvent, brokenLine);
    if (invalid && terminated) refuse("not UTF-8 text; save the file as UTF-8");
    const entry = tryParseJson(text);
    if (!isObject(entry)) {
      if (text.includes("}\r{")) refuse("its lines end in CR alone; save it with LF or CRLF");
      // A line that was finished is wrong, and not cut off.
      if (entries === 0 || !text.startsWith("{") || (terminated && /\},?$/.test(text))) refuse(notAnEvent);
      brokenLine = lineNumber;
      return;
    }
    const isHeader = entry.acpCheckTrace !== undefined;
    if (entries++ > 0 && isHeader) refuse("a second trace starts here; keep one in each file");
    if (typeof entry.acpCheckTrace === "number" && entry.acpCheckTrace !== 1)
      refuse("the trace is not of format 1; a later acp-check may read it");
    const problem = problemWithOptions("trace", entry, "the event");
    if (problem) refuse("jsonrpc" in entry ? notAnEvent : problem);
    if (isHeader) visitor.header(entry as unknown as TraceHeader);
    else visitor.event(upgraded(entry as unknown as TraceEvent));
  };

  const framer = new LineFramer(STORED_LINE_BYTES, {
    line: readEntry,
    overflow: () => refuse(`the line is longer than the limit of ${showBytes(STORED_LINE_BYTES)}`, lineNumber + 1),
  });
  try {
    for await (const chunk of createReadStream(path)) framer.push(chunk);
  } catch (error) {
    if (!(error instanceof Error && "syscall" in error)) throw error;
    throw new UsageError(`Cannot read the trace ${path}: ${reasonOf(error)}.`);
  }
  framer.flush();
  if (entries === 0) throw new UsageError(`${path} is empty: it holds no trace events.`);
  return { cutOff: brokenLine !== undefined };
}
