import { expect, test } from "vitest";
import { allowancesOf } from "../../src/report/html/allowance.js";
import { keptTextOf } from "../../src/report/html/kept-text.js";
import { Timeline } from "../../src/report/timeline.js";
import { clip, tailOf } from "../../src/support/text.js";
import * as t from "../support/traces.js";

test("conversations that findings cite share the page before any other has a part", () => {
  const [cited, other] = [true, false].map((isCited) => (weight) => ({ weight: weight * 1e6, isCited }));
  const inMillions = (...all) => allowancesOf(all).map((allowance) => allowance / 1e6);
  expect(inMillions(other(1), cited(100), cited(2), cited(100))).toEqual([0, 23, 2, 23]);
  expect(inMillions(other(30), other(1), cited(100))).toEqual([23, 1, 24]);
});

const blame = (...pointers) => ({ pointers, isBadUtf8: false });
const faultsIn = ({ raw, faults = [] }) => faults.map((range) => raw.slice(...range));

test("each fault of a long message is kept, and a long one at both its ends", () => {
  const pad = "😀".repeat(100_000);
  const line = JSON.stringify({ a: pad, first: 1, b: pad, second: `<${pad}>`, c: pad });
  const kept = keptTextOf(line, true, blame("/second", "/first", "/absent"));
  expect(faultsIn(kept)).toEqual([expect.stringMatching(/^"second":"<(😀)+>"$/), '"first":1']);
  expect(kept.raw.length + kept.cuts.reduce((sum, [, count]) => sum + count, 0)).toBe(line.length);
  expect(kept.raw).not.toContain("\ufffd");
});

test.each([
  ["nested past the limit", `${'{"a":'.repeat(10_000)}1`, []],
  ["cut off", '{"a":[1,2', ["2"]],
  ["not JSON at all", "Starting up", []],
])("a cited line that is %s is kept as it is", (_, line, faults) => {
  const kept = keptTextOf(line, false, blame("/a"));
  expect([kept.raw, kept.isPlain, faultsIn(kept)]).toEqual([line, true, faults]);
});

test.each(["😀", "👨‍👩‍👧‍👦", "🇸🇪", "e\u0301", "👍🏽"])(
  "shortening keeps %s whole, wherever the cut falls",
  (character) => {
    const text = character.repeat(40);
    for (let length = 1; length < text.length - character.length; length++) {
      const wholeOnes = character.repeat(Math.ceil(length / character.length));
      expect([clip(text, length), tailOf(text, length)]).toEqual([`${wholeOnes}…`, `…${wholeOnes}`]);
    }
  },
);

test("the terminal's timeline does not fold two sessions' chunks into one line", () => {
  const lines = [];
  const timeline = new Timeline(({ text }) => lines.push(text));
  const other = { sessionId: "s2" };
  for (const event of t.eventsOf([t.chunk("a"), t.chunk("b"), t.chunk("c", other), t.chunk("d", other)]))
    timeline.add(event, () => ({}));
  timeline.flush();
  expect(lines).toEqual(['session/update  agent_message_chunk ×2 "ab"', 'session/update  agent_message_chunk ×2 "cd"']);
});
