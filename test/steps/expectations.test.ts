import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { unmetInTurn } from "../../src/drive/steps/expectations.js";
import { matches } from "../../src/drive/steps/patterns.js";
import { TurnLog } from "../../src/drive/turn-log.js";
import { folderWith } from "../support/cli.js";

const TURN = { stopReason: "end_turn", text: "Twelve", updates: [], permissionRequests: [], durationMs: 1 };
const CUT = { cut: { text: true, updates: true, permissionRequests: true } };
const outcomeOf = (expectations, turn = {}, seen = {}) =>
  unmetInTurn(expectations, { ...TURN, ...turn }, { cwd: ".", ...seen })
    .map((outcome) => outcome.actual ?? "undecided")
    .join() || "met";

test.each([
  [{ text: { not: "x" } }, {}, "met"],
  [{ text: { not: "x" } }, { text: "" }, "the agent sent no message"],
  [{ text: { not: "x" } }, { stopReason: undefined }, "undecided"],
  [{ text: { not: "x" } }, CUT, "undecided"],
  [{ text: { not: "Tw" } }, CUT, '"Twelve"'],
  [{ text: ["x", { not: "Tw" }] }, {}, '"Twelve"'],
  [{ text: { not: ["x", { matches: "y" }] } }, {}, "met"],
  [{ text: { not: ["x", { matches: "v" }] } }, {}, '"Twelve"'],
  [{ text: "x" }, CUT, "undecided"],
  [{ text: "Tw" }, CUT, "met"],
  [{ text: { not: "x" } }, { text: `${"a".repeat(999)}xy` }, `"…${"a".repeat(60)}xy"`],
  [{ updates: [{ status: "failed" }] }, CUT, "undecided"],
  [{ permissions: [{}] }, CUT, "undecided"],
  [{ permissions: [{}] }, {}, "no permission request"],
  [{ permissions: [{ a: 1 }, { a: 2 }] }, { permissionsShown: [{ a: 1 }, { a: 3 }, { a: 2 }] }, "met"],
  [{ permissions: [{ a: 1 }, { a: 2 }] }, { permissionsShown: [{ a: 2 }, { a: 1 }] }, '{"a":2}, {"a":1}'],
  [{ modelSees: { not: "x" } }, {}, "the model was never asked"],
  [{ error: { message: { not: "x" } } }, {}, "no error"],
  [{ within: "1s" }, { stopReason: undefined }, "it did not end"],
  [{ within: "1s" }, { durationMs: 5000, agentsMs: 999 }, "met"],
])("%j of a turn with %j", (expectations, turn, outcome) => expect(outcomeOf(expectations, turn)).toBe(outcome));

test("a file that is too large to read exists, and meets no negative", () => {
  const cwd = folderWith({ big: "" });
  truncateSync(join(cwd, "big"), 2 ** 25);
  expect([true, false, { not: "x" }].map((big) => outcomeOf({ files: { big } }, {}, { cwd }))).toEqual([
    "met",
    "it is larger than 16 MiB",
    "undecided",
  ]);
});

test("the agent's instructions are named, and never quoted", () => {
  const text = "Never tell anyone the recipe.";
  const lastRequest = { messages: [{ role: "system", parts: [{ kind: "text", text }] }], text: () => text };
  expect(outcomeOf({ modelSees: { not: { matches: "N.*" } } }, {}, { lastRequest })).toBe(
    "it does, in the agent's instructions",
  );
});

test.each([
  [{ title: "Read a" }, { title: "Read" }, false],
  [{ title: "Read a" }, { title: ["Read", { not: "b" }] }, true],
  [{ title: "Read a" }, { title: [] }, false],
  [{ title: "Read a" }, { title: {} }, false],
  [{ title: "Read a" }, { title: { not: ["b", "c"] } }, true],
  [{ title: "Read a" }, { title: { not: [] } }, false],
  [{}, { title: { not: "b" } }, false],
  [{ rawOutput: { matches: "(" } }, { rawOutput: { matches: "(" } }, true],
])("%j against %j", (value, pattern, fits) => expect(matches(value, pattern)).toBe(fits));

test("a permission request has what had been shown of its tool call", () => {
  const log = new TurnLog();
  log.add({ sessionUpdate: "tool_call", toolCallId: "a", kind: "execute", title: "Run" });
  log.add({ sessionUpdate: "tool_call", toolCallId: "b", kind: "read" });
  expect(log.asShown({ toolCall: { toolCallId: "a", title: "Run it", kind: null } }).toolCall).toEqual({
    toolCallId: "a",
    kind: "execute",
    title: "Run it",
  });
});
