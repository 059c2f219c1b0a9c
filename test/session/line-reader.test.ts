import fc from "fast-check";
import { expect, test } from "vitest";
import { lineReader } from "../../src/protocol/line-reader.js";
import { parseLine } from "../../src/protocol/message.js";

const lineWith = (written, more = "") =>
  `{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"s1","update":{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":${written}}${more}}}}`;
const chunk = (text, more) => lineWith(JSON.stringify(text), more);

function expectSameAsParsing(lines) {
  const readings = lines.map(lineReader());
  expect(readings.map(({ frame, ...reading }) => reading)).toEqual(lines.map(parseLine));
  return readings;
}

test("chunks that differ only in their text share a frame, and no other does", () => {
  const readings = expectSameAsParsing([chunk("a"), chunk("b"), chunk('"\n你'), chunk("d", ',"stray":1')]);
  expect(readings.map(({ frame }) => frame === readings[1].frame)).toEqual([false, true, true, false]);
});

test.each([
  ["another field", '"a","stray":"b"'],
  ["a second text", '"a","text":"b"'],
  ["a number", "1"],
  ["nothing", ""],
  ["a raw control character", '"\u0001"'],
  ["a bad escape", '"\\x"'],
  ["an end of its own", '"a"}}},"x":{"y":{"z":{"t":"b"'],
])("a line with %s in the text's place is read in full", (_, written) => {
  expect(expectSameAsParsing([chunk("a"), chunk("b"), lineWith(written)])[2].frame).toBeUndefined();
});

test("a text that another field also has is not taken for that field", () => {
  expectSameAsParsing(["a", "b", "c"].map((id) => chunk("a", `,"messageId":"${id}"`)));
});

test("any lines are read as they are parsed", () => {
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("text", "s1", "2.0", "\u0000text"));
  const line = fc.oneof(
    text.map((own) => chunk(own)),
    fc.tuple(text, text).map(([own, id]) => chunk(own, `,"messageId":${JSON.stringify(id)}`)),
    fc.string().map((written) => lineWith(written)),
  );
  fc.assert(fc.property(fc.array(line, { maxLength: 30 }), (lines) => void expectSameAsParsing(lines)));
});
