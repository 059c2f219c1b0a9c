// Each row stands in its own session and turn.
import { expect } from "vitest";
import * as t from "../support/traces.js";
import * as v2 from "../support/traces-v2.js";
import { reportOf, reportOfRun, test, textsOf } from "./viewer.js";

const AT_START = { hash: "#c0" };

/** What the reader takes a row to be part of: the nearest heading or label above it. */
const above = (page, text) =>
  page.locator(".card", { hasText: text }).evaluateAll((cards) =>
    cards.map((card) => {
      const all = [...document.querySelectorAll(".turn, .resumption, .card")];
      const label = all.slice(0, all.indexOf(card)).findLast((one) => !one.matches(".card"));
      return (label.querySelector("b") ?? label).textContent.trim();
    }),
  );
const lettersOf = (page, text) => textsOf(page.locator(".card", { hasText: text }).locator(".session"));

const delegating = reportOfRun(["demo", "--protocol", "2", "--only", "subagent/children"]);

test("filtered to a subagent, the heading has its task and its stop reason, above its requests and commands", async () => {
  const page = await delegating(AT_START);
  const choose = (index) => page.getByLabel("Session", { exact: true }).selectOption({ index });
  await choose(3);
  expect(await textsOf(page.locator(".turn"))).toEqual([
    expect.stringMatching(/^Subagent in turn 2 session C Look into one part of it.* end_turn/),
  ]);
  expect(await lettersOf(page, "a subagent's request")).toEqual(["session C", "session C"]);
  expect(await lettersOf(page, /the command job-\w+ has run/)).toEqual(["session C"]);
  // This one is cancelled, and its parent's turn goes on to its end.
  await choose(4);
  expect(await textsOf(page.locator(".turn"))).toEqual([expect.stringMatching(/^Subagent in turn 3 .* cancelled/)]);
  await choose(5);
  expect(await above(page, "$/cancel_request")).toEqual(["Subagent in turn 4"]);
  await choose(2);
  expect(await page.locator(".card", { hasText: "a subagent's request" }).count()).toBe(0);
});

const mark = (digit) => `acp-check-canary-${String(digit).repeat(8)}`;
const announced = (id, more = {}) => t.update("subagent_update", { sessionId: id, ...more });
const told = (id, text) =>
  t.update("session_message", { messageId: id, recipientSessionId: id, content: [{ type: "text", text }] });
const asking = (script, text) => {
  const parts = [{ kind: "text", length: 9, marks: [mark(script)] }];
  const outline = { model: "m", tools: [], promptAt: 0, messages: [{ role: "user", parts }] };
  return [t.asksModel("text", { script, text, outline }), t.modelEnds()];
};
const childScript = (script) => (cursor) => ({ event: "child-script", script, parent: cursor.script });

test("of two subagents at once each has its own requests, even one that came before it was announced", async () => {
  const page = await reportOf([
    [t.OPEN, t.script(), childScript(7), childScript(8), t.prompt()],
    [asking(8, "pears"), announced("one"), announced("two"), told("one", mark(7)), told("two", mark(8))],
    [asking(7, "apples"), announced("two", { state: { state: "idle", stopReason: "refusal" } }), t.stop()],
  ])(AT_START);
  const sessions = await textsOf(page.locator(".sessions li"));
  const letterOf = (id) => sessions.find((session) => session.includes(id)).slice(0, 9);
  expect(await lettersOf(page, "apples")).toEqual([letterOf("one")]);
  expect(await lettersOf(page, "pears")).toEqual([letterOf("two")]);
  expect(await textsOf(page.locator(".turn b"))).toEqual(
    [
      ["Turn 1", "end_turn"],
      ["Subagent in turn 1", "refusal"],
      ["Subagent in turn 1", "no end seen"],
    ].flat(),
  );
});

test("a subagent with no session of its own works in its parent's", async () => {
  const page = await reportOf([t.OPEN, t.script(), childScript(7), t.prompt(), asking(7, "apples"), t.stop()])(
    AT_START,
  );
  expect([await lettersOf(page, "apples"), await above(page, "apples")]).toEqual([["session A"], ["Turn 1"]]);
});

test("where turns overlap, each row stands under the name of its own, and what comes after them under none", async () => {
  const other = { sessionId: "s2" };
  const page = await reportOf([
    [t.OPEN, t.newSession(other), t.prompt(), t.prompt([], other)],
    [t.chunk("apples"), t.chunk("pears", other), t.stop("refusal"), t.stop(), t.toolCall({ title: "late" })],
  ])(AT_START);
  expect(await above(page, /apples|pears|refusal|end_turn|late/)).toEqual([
    "Turn 1, continued",
    "Turn 2, continued",
    "Turn 2, continued",
    "Turn 1, continued",
    "Outside any turn",
  ]);
});

test.for([
  ["before", [v2.echo("u2", "pears"), v2.receipt("u2")]],
  ["after", [v2.receipt("u2"), v2.echo("u2", "pears")]],
])("in v2 the echo of a prompt sent during a turn is that prompt's, %s its receipt", async ([, taken]) => {
  const page = await reportOf([v2.BEGUN, v2.saying("pears"), taken, v2.chunk(), v2.IDLE])(AT_START);
  expect(await above(page, "pears")).toEqual(["Turn 2", "Turn 2"]);
});
