import { expect, test } from "vitest";
import { matches } from "../../src/drive/steps/patterns.js";
import { patternOf, sharedLines, steadyLines, withoutIds } from "../../src/features/workbench/steady-patterns.js";

const linesOf = (text) => steadyLines(text, ["/tmp/one run"]);
const holds = (lines, text) => matches(text, [patternOf(lines)]);

test.for([
  ["42", "42", ["421", "a42", "call_42f"]],
  [
    "Total: 1250.5 EUR for SKU-42",
    "Total: 1250.5 EUR for SKU-42",
    ["Total: 1250.6 EUR for SKU-42", "Total: 1250.5 EUR for SKU-421"],
  ],
  ["a\r\n\r\n  b (1)\r\n", "a\r\n\r\n  b (1)\r\n", ["  b (1)\r\n\r\na\r\n"]],
  ["Wrote /tmp/one run/a.txt in 12 ms", "Wrote /var/other/a.txt in 1.5 s", ["Wrote /var/other/b.txt in 12 ms"]],
  [
    "at 2031-05-06T07:08:09.123Z: 3 rows",
    "at 2032-01-01T00:00:00.000Z: 3 rows",
    ["at 2031-05-06T07:08:09.123Z: 4 rows"],
  ],
  ["Due 2031-05-06", "Due 2031-05-06", ["Due 2031-05-07"]],
  ["id 3f2a9c1e-77aa-4b1c-9d00-0123456789ab, pid 4711", "id 00000000-aaaa-4b1c-9d00-0123456789ab, pid 12", ["id none"]],
  [`a${"😀".repeat(400)}`, `a${"😀".repeat(400)}`, ["a😀"]],
  [`${"word ".repeat(200)}one`, `${"word ".repeat(200)}two`, ["word word"]],
])("what is expected of %j passes in another run, and fails on a change", ([seen, again, changed]) => {
  const lines = withoutIds(linesOf(`Result\n${seen}`));
  expect(holds(lines, `Result\n${again}`)).toBe(true);
  expect(changed.filter((text) => holds(lines, `Result\n${text}`))).toEqual([]);
});

test("a trial opens only the words that differ, and nothing of a text that is quite another", () => {
  const shared = sharedLines(
    linesOf("Lucky number 7 for Tuesday's draw"),
    linesOf("Lucky number 31 for Tuesday's draw"),
  );
  expect([holds(shared, "Lucky number 5 for Tuesday's draw"), holds(shared, "No number")]).toEqual([true, false]);
  expect(sharedLines(linesOf("12 words in notes"), linesOf("Error: no such file"))).toBeUndefined();
  expect(sharedLines(linesOf("one\ntwo"), linesOf("one"))).toBeUndefined();
});

test("an id is kept if it repeats, and else left open", () => {
  const [one, other] = ["3f2a9c1e-77aa-4b1c-9d00-0123456789ab", "0000aaaa-77aa-4b1c-9d00-0123456789ac"];
  const shared = sharedLines(linesOf(`no 1234567890 id ${one}`), linesOf(`no 1234567890 id ${other}`));
  expect(patternOf(shared)).toEqual({ matches: "(?m)^no 1234567890 id .*$" });
  expect(sharedLines(linesOf(`{"id":"${one}"}`), linesOf(`{"id":"${other}"}`))).toBeDefined();
});

test("nothing is expected of a text that says nothing steady", () => {
  expect(["", "\n \n", "12 ms"].map((text) => patternOf(linesOf(text)))).toEqual([undefined, undefined, undefined]);
});
