// A fault that comes after some cancels and not after others.
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { followEveryLink, packedIn } from "../support/browser.js";
import * as f from "../support/flows.js";
import * as t from "../support/traces.js";
import { openCard, reportOf, reportOfRun, test, textsOf, traceOf } from "./viewer.js";

const said = (head) => ({ kind: "text", length: head.length, head });
const asking = (...messages) =>
  t.asksModel("text", { dialect: "anthropic", outline: { model: "m", tools: [], form: { maxTokens: 9 }, messages } });

/** The agent stores what it had of the answer, even if that is nothing. */
function cancelledAt(point, sessionId, answer) {
  const session = { sessionId };
  const first = f.user(said("Go"));
  return [
    [t.newSession(session), t.script(true, session), t.prompt([], session), asking(first)],
    (cursor) => ({ event: "model-hold", request: cursor.request, tokens: answer.length }),
    [{ ...t.cancel("mid-stream", session), point }, t.modelEnds(true), t.stop("cancelled")],
    [t.script(false, session), t.prompt([], session), asking(first, f.assistant(said(answer)), f.user(said("Again")))],
    [t.modelEnds(), t.chunk("Hello", session), t.stop()],
  ];
}
const scenario = (id, order, ...steps) => traceOf([t.greeted(), steps, t.END], { ...t.SCENARIO, scenario: id, order });
const sweep = { event: "sweep", points: ["held", "held +5ms", "text"] };
const sometimes = reportOfRun(["lint", "one", "two"], {
  one: scenario("ours/early", 1, cancelledAt("held", "a", "")),
  two: scenario(
    "ours/sweep",
    2,
    sweep,
    cancelledAt("held", "b", ""),
    cancelledAt("text", "c", "Once"),
    cancelledAt("held +5ms", "d", ""),
  ),
});

test("the plot and the map mark the cancels that a finding followed, and no others", async () => {
  const page = await sometimes();
  expect(await textsOf(page.locator(".plot .legend b"))).toEqual(["3 led to a finding", "1 cancelled"]);
  expect(await textsOf(page.locator(".map li:has([data-state=cited]) code"))).toEqual(["held", "held +5ms"]);
  await page.locator(".map [data-state=cited]").last().click();
  expect(await page.locator(".card:focus").textContent()).toContain('sent 5ms after the moment "held"');
  await page.locator(".citing .evidence a").last().click();
  expect(await textsOf(page.locator(".row:has(.card:focus) .session"))).toEqual(["session C"]);
  expect(await page.locator(".history .fault").textContent()).toMatch(/empty.*at fault/);
});

test("every conversation in which a finding was seen has each of its places marked", async () => {
  const page = await sometimes();
  await (await openCard(page, "model/message-form")).getByRole("link", { name: "ours/sweep" }).click();
  expect(await page.locator(".history .fault").count()).toBe(1);
  await page.getByRole("link", { name: "Show all 2 places" }).click();
  expect(await textsOf(page.locator(".row.model .session"))).toEqual(["session A", "session C"]);
  await page.getByRole("link", { name: "Overview" }).click();
  expect(await followEveryLink(page)).toBeGreaterThan(10);
});

test("a search finds what the page says of a request, and tells when each was made", async () => {
  const page = await sometimes({ hash: "#?kind=model" });
  await page.getByRole("searchbox").fill("empty");
  expect((await textsOf(page.locator(".result > .dim"))).map((when) => when.replace(/^\d+ ms, /, ""))).toEqual([
    "turn 2",
    "turn 2",
    "turn 6",
  ]);
});

test("a reply that was held before its first token is not said to have been served", async () => {
  const page = await sometimes({ hash: "#c0?kind=model&q=closed" });
  await page.locator(".card", { hasText: "sent 1 message; closed by the agent before any text" }).click();
  expect(await textsOf(page.locator(".detail h2"))).toEqual(["The agent sent", "It was to be served"]);
});

test("a secret is in no place's words", async () => {
  const secret = "MADE-UP-secret-value";
  const server = { name: "a", command: "/a", args: [], env: [{ name: "API_KEY", value: secret }] };
  const opening = [t.greeted(), t.request("session/new", { ...t.NEW, mcpServers: [server] }), t.ok(t.S)];
  const calls = ["one", "two"].map((toolCallId) => t.toolCall({ toolCallId, locations: [{ path: secret }] }));
  const packed = packedIn(readFileSync(await reportOf([opening, t.prompt(), calls, t.stop()]).path(), "utf8"));
  expect(JSON.parse(packed).overview.findings.flatMap(({ sightings }) => sightings)).not.toEqual([]);
  expect(packed).not.toContain(secret);
});
