import { expect, test } from "vitest";
import { StderrCapture } from "../../src/trace/capture.js";
import { LineFramer } from "../../src/trace/framing.js";
import { Recorder } from "../../src/trace/recorder.js";
import { Redactor } from "../../src/trace/redact.js";

test("a line past the limit is dropped whole, and the next is read", () => {
  const seen = [];
  const framer = new LineFramer(5, {
    line: (text) => seen.push(text),
    overflow: (start) => seen.push(`over ${start}`),
  });
  for (const part of ["ab\n123", "456", "789\ncd\n"]) framer.push(Buffer.from(part));
  expect(seen).toEqual(["ab", "over 12345", "cd"]);
});

test("past its budget, only the whole last lines of stderr are kept, and all of it is counted", () => {
  const lines = [];
  const capture = new StderrCapture(({ text }) => lines.push(text));
  for (const text of ["a".repeat(1023).concat("\n").repeat(1024), `${"b".repeat(9000)}\n`, "last\n"])
    capture.push(Buffer.from(text));
  capture.flush();
  expect([lines.length, lines.at(-1), capture.bytes]).toEqual([1025, "last", 1024 * 1024 + 9006]);
});

test("events are stamped from the first, name their process, and are judged with their secrets but kept without", () => {
  const seen = [];
  const recorder = new Recorder(new Redactor({ command: ["--token", "made-up-token"] }), (...pair) => seen.push(pair));
  recorder.forProcess(1)({ event: "spawn" }, 500);
  recorder.forProcess(2)({ event: "stderr", text: "made-up-token" }, 512.34);
  const stamped = { t: 12.3, process: 2, event: "stderr" };
  expect(seen[1]).toEqual([
    { ...stamped, text: "made-up-token" },
    { ...stamped, text: "[redacted]" },
  ]);
});
