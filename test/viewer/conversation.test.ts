import { expect } from "vitest";
import * as f from "../support/flows.js";
import * as t from "../support/traces.js";
import * as v2 from "../support/traces-v2.js";
import { hashOf, reportOf, test, textsOf } from "./viewer.js";

const AT_START = { hash: "#c0" };
const OTHER = { sessionId: "second-session" };
const words = (stem) => Array.from({ length: 300 }, (_, index) => `${stem}${index} `);
const [APPLES, PEARS] = [words("apple"), words("pear")];
const twoSessions = reportOf([
  [t.OPEN, t.newSession(OTHER), t.prompt(), t.prompt([], OTHER)],
  APPLES.map((apple, index) => [t.chunk(apple), t.chunk(PEARS[index], OTHER)]),
  [t.toolCall({ locations: [{ path: "relative" }], status: "completed" }), t.stop("max_tokens"), t.stop()],
]);
const rowsOf = (page, kind) => page.locator(`.row[data-kind=${kind}]`);
const titles = (page) => textsOf(page.locator(".card > b"));

test("two sessions that stream at once have a row each, which names its session and reads as its whole text", async () => {
  const page = await twoSessions(AT_START);
  expect(await textsOf(page.locator(".sessions li"))).toEqual(["session A s1", "session B second-session"]);
  expect(await textsOf(rowsOf(page, "message").locator(".session"))).toEqual(["session A", "session B"]);
  expect(await textsOf(rowsOf(page, "turn-end").locator(".session"))).toEqual(["session B", "session A"]);
  for (const row of await rowsOf(page, "message").all()) await row.locator(".card").click();
  expect(await page.locator(".whole-text").allTextContents()).toEqual([APPLES.join(""), PEARS.join("")]);
});

test("a search finds words across chunks, far into a message, from the overview too", async () => {
  const page = await twoSessions();
  await page.getByRole("searchbox").fill("PEAR250 pear251");
  await page.locator(".result a").click();
  expect(await titles(page)).toEqual(["agent_message_chunk"]);
  expect(await page.locator(".card .hit").textContent()).toBe("pear250 pear251");
});

test("a search looks into the JSON, takes its text as typed, and shows what it found", async () => {
  const page = await twoSessions(AT_START);
  await page.getByRole("searchbox").fill('[{"path":"rel');
  expect(await titles(page)).toEqual(["tool_call"]);
  expect(await page.locator(".hidden-hit .hit").textContent()).toBe('[{"path":"rel');
});

test.for([
  [
    "Session",
    "second-session",
    ["session/new", "result of session/new", "session/prompt", "agent_message_chunk", "result of session/prompt"],
  ],
  ["Kind", "turn-end", ["result of session/prompt", "result of session/prompt"]],
  ["Rule", "tool/absolute-paths", ["tool_call"]],
  ["Severity", "error", ["tool_call"]],
])("the filter by %s narrows the rows, also after a reload", async ([label, value, expected]) => {
  const page = await twoSessions(AT_START);
  await page.getByLabel(label, { exact: true }).selectOption(value);
  expect(await titles(page)).toEqual(expected);
  await page.reload();
  await page.locator(".rows").waitFor();
  expect(await titles(page)).toEqual(expected);
});

test("a turn folds away its own rows, and not those of the turn beside it", async () => {
  const page = await twoSessions(AT_START);
  const turn = page.getByRole("button", { name: /^Turn 2/ });
  expect(await turn.textContent()).toContain("max_tokens");
  await turn.click();
  expect(await textsOf(rowsOf(page, "message").locator(".session"))).toEqual(["session A"]);
  await turn.click();
  expect(await rowsOf(page, "message").count()).toBe(2);
});

test("an open row has a URL that opens it again", async () => {
  const page = await twoSessions(AT_START);
  await rowsOf(page, "tool").locator(".card").click();
  const again = await twoSessions({ hash: await hashOf(page) });
  expect(await again.locator(".row:has(.card:focus) .json").textContent()).toContain('"relative"');
});

const said = (head) => ({ kind: "text", length: head.length, head });
const withModel = reportOf([
  t.OPEN,
  [f.typed("Tell a tale"), t.effect("expected")],
  f.modelRound([f.user(said("Tell a tale"))], { say: "Once", serves: "max-tokens", finish: "length" }),
  [t.chunk("Once"), t.stop("max_tokens"), f.typed("Go on")],
  t.asksModel("text", {
    outline: { model: "small", base: 1, messages: [[0, 1], f.assistant(said("Once")), f.user(said("Go on"))] },
  }),
  [t.cancel(), t.modelEnds(true), t.stop("cancelled")],
]);

test("each of the four lanes has a place of its own", async () => {
  const page = await withModel(AT_START);
  for (const lane of ["client", "agent", "model", "machine"]) {
    const [name, row] = await Promise.all(
      [`.lane-names .${lane}`, `.row.${lane} .card`].map((part) => page.locator(part).first().boundingBox()),
    );
    expect(row.x).toBe(name.x);
  }
});

test("a model call says how it ended, and opens to what was sent and served", async () => {
  const page = await withModel(AT_START);
  const calls = page.locator(".row.model .card", { hasText: "sent" });
  expect(await textsOf(calls.locator(".words"))).toEqual([
    'sent 1 message; served "Once"; finish reason "length" (the token limit)',
    "sent 3 messages; closed by the agent before the reply had ended",
  ]);
  await calls.last().click();
  expect(await textsOf(page.locator(".history .text"))).toEqual(["Tell a tale", "Once", "Go on"]);
  expect(await page.locator(".served").textContent()).toContain("Hello");
});

test("in v2 a turn runs from its prompt to its idle, and two messages are two rows", async () => {
  const page = await reportOf([v2.BEGUN, v2.chunk("One"), v2.chunk("Two", t.S, "m2"), v2.IDLE])(AT_START);
  expect(await textsOf(page.locator(".row.agent[data-kind=message] .text"))).toEqual(["Hi", "One", "Two"]);
  expect(await textsOf(rowsOf(page, "turn-end").locator("b"))).toEqual(["state_update"]);
  await page.getByRole("button", { name: "Fold all turns" }).click();
  expect((await titles(page)).at(-1)).toBe("result of session/new");
});

test("in a turn of 50,000 chunks and 250 tool calls, any chunk can be found and every row reached", async () => {
  const rounds = Array.from({ length: 250 }, (_, call) => [
    Array.from({ length: 200 }, (_, index) => t.chunk(`w${call * 200 + index + 1}. `)),
    f.shown(`call-${call}`),
  ]);
  const page = await reportOf([t.OPEN, t.prompt(), rounds, t.stop()])(AT_START);
  await page.getByRole("button", { name: "Show later rows" }).click();
  await page.getByRole("button", { name: "Go to the end" }).click();
  expect(await page.locator(".card:focus").textContent()).toContain("end_turn");
  await page.getByRole("searchbox").fill("call-");
  // The search stays at the end, where the reader is.
  await page.getByRole("button", { name: "Go to the start" }).click();
  expect(await page.locator(".more").textContent()).toContain("401 later rows");
  await page.getByRole("button", { name: "Go to the end" }).click();
  await page.keyboard.press("Enter");
  expect(await page.locator(".json").textContent()).toContain("call-249");
  await page.getByRole("searchbox").fill("w43210.");
  await page.locator(".card").click();
  expect(await page.getByLabel("Chunk").inputValue()).toBe("10");
  expect(await page.locator(".json .hit").textContent()).toBe("w43210.");
});
