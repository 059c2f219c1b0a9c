import fc from "fast-check";
import { expect, test } from "vitest";
import { ChunkPattern } from "../../src/protocol/chunk-pattern.js";
import { parseLine, readLine } from "../../src/protocol/message.js";

const framed = (content, more = "") =>
  `{"jsonrpc":"2.0","method":"session/update","params":{${more}"sessionId":"s","update":{"sessionUpdate":"agent_message_chunk","content":{"type":"text",${content}}}}}`;

const FRAMES = [
  (gap) => framed(`"text":${gap}`),
  (gap) => framed(`"text": ${gap},"annotations":{"priority":1}`),
  (gap) => framed(`"text":${gap},"text":"b"`),
  (gap) => framed('"text":"b"', `"_meta":{"text":${gap}},`),
  (gap) => framed(`"text":${gap}`, `"_meta":{"text":${gap}},`),
  (gap) => `${framed(`"text":${gap}`)}\r`,
];
const GAPS = fc.oneof(
  fc.string({ unit: "binary" }).map((text) => JSON.stringify(text)),
  fc.constantFrom('"a"', '"b"', '"\\u0041"', '"a","type":"image"', '"a\\"', '"\t"', "5", "null", "", '"', ' "a" '),
);

test("a line reads as it would alone, whatever came before it", () =>
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom(...FRAMES), fc.array(GAPS, { minLength: 3 }))), (runs) => {
      for (const line of runs.flatMap(([frame, gaps]) => gaps.map(frame)))
        expect({ ...readLine(line), pattern: undefined }).toEqual(parseLine(line));
    }),
    { numRuns: 500 },
  ));

test("the third line of a pattern needs no whole parse, and shares nothing that a reader could change", () => {
  const pattern = new ChunkPattern();
  const lines = ['"a"', '"b"', '"c"', '"d"'].map(FRAMES[0]);
  for (const line of lines.slice(0, 2)) pattern.learn(line, JSON.parse(line));
  pattern.read(lines[2]).params.update.content.type = "changed";
  expect(pattern.read(lines[3])).toEqual(JSON.parse(lines[3]));
});
