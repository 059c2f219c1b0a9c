import { expect, test } from "vitest";
import { Recorder, StderrCapture } from "../../src/trace/capture.js";
import { LineFramer } from "../../src/trace/framing.js";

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

test("events are stamped from the first, and name their process", () => {
  const seen = [];
  const recorder = new Recorder((event) => seen.push(event));
  recorder.forProcess(1)({ event: "spawn" }, 500);
  recorder.forProcess(2)({ event: "stderr", text: "a" }, 512.34);
  expect(seen).toEqual([
    { t: 0, event: "spawn" },
    { t: 12.3, process: 2, event: "stderr", text: "a" },
  ]);
});
