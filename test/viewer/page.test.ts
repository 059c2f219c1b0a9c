import { readFileSync } from "node:fs";
import axe from "axe-core";
import { expect } from "vitest";
import { followEveryLink, packedIn } from "../support/browser.js";
import * as f from "../support/flows.js";
import * as t from "../support/traces.js";
import * as v2 from "../support/traces-v2.js";
import { focusedId, followEvidence, hashOf, reportOf, reportOfRun, test, textsOf, traceOf } from "./viewer.js";

const NASTY = '</script></title><img src=x onerror="document.title=1"><!--\n::error::x ##[error]y \u202e\u001b[2J';
const SHOWN = NASTY.replace("\u202e", "\\u202e").replace("\u001b", "\\u001b");
const UNBROKEN = "w".repeat(400);
const session = { sessionId: NASTY };
const call = { kind: "call", id: NASTY, name: NASTY, length: 1, head: UNBROKEN };
const hostile = reportOf([
  [t.greeted({ agentInfo: { name: NASTY, version: "1" } }), t.newSession(session), t.newSession()],
  [{ event: "sweep", points: [NASTY, "text"] }, { event: "stderr", text: NASTY }, f.typed(NASTY, [], session)],
  f.modelRound([f.assistant(call), f.user(f.text())], { say: NASTY, dialect: "openai-chat", serves: "max-tokens" }),
  [t.chunk(NASTY, session), t.chunk(UNBROKEN, session), t.raw(NASTY + UNBROKEN), t.stop()],
  [t.HELD, { ...t.cancel(), point: NASTY }, t.modelEnds(true), t.stop()],
  [t.HELD, { ...t.cancel(), point: "text" }, t.timeout()],
]);

/** The overview, its search, and a conversation with every row open. */
async function onEachScreen(page, check) {
  await page.locator("details").evaluateAll((all) => all.map((details) => details.setAttribute("open", "")));
  await check();
  await page.getByRole("searchbox").fill("script");
  await check();
  await page.getByRole("searchbox").fill("");
  await page.locator(".conversations a").click();
  await page.locator(".card").evaluateAll(async (cards) => {
    for (const card of cards) await new Promise((drawn) => setTimeout(drawn, 0, card.click()));
  });
  expect(await page.locator(".detail").count()).toBe(await page.locator(".card").count());
  await check();
}

test("an agent's text stays text on every screen, and nothing is fetched", async () => {
  const page = await hostile();
  expect(await page.locator("h1").textContent()).toBe(`FAIL ${SHOWN} 1`);
  await onEachScreen(page, async () => {
    expect(await page.locator("img, #root script").count()).toBe(0);
    const text = await page.locator("#root").textContent();
    expect(text).toContain(SHOWN);
    for (const active of ["\u202e", "\u001b"]) expect(text).not.toContain(active);
  });
});

test("it stays text with scripts off, and in a CI log that gets the file", async () => {
  const page = await hostile({ javaScriptEnabled: false });
  expect(await page.locator("h1").textContent()).toBe(`FAIL ${SHOWN} 1`);
  const file = readFileSync(await hostile.path(), "utf8");
  for (const active of ["\u202e", "\u001b", "##[", "\n::", "<img"]) expect(file).not.toContain(active);
});

test("the policy lets no other script or style in", async () => {
  const page = await hostile();
  await expect(page.addStyleTag({ content: "h1 { display: none }" })).rejects.toThrow(/Content Security Policy/);
  await expect(page.addScriptTag({ content: "document.title = 1" })).rejects.toThrow(/TrustedScript/);
  page.removeAllListeners("console");
  page.troubles.length = 0;
});

test("a secret that is streamed in pieces is not put together", async () => {
  const server = { name: "a", command: "/a", args: [], env: [{ name: "API_KEY", value: "MADE-UP-secret-value" }] };
  const opening = [t.greeted(), t.request("session/new", { ...t.NEW, mcpServers: [server] }), t.ok(t.S)];
  const report = reportOf([opening, t.prompt(), t.chunk("It is MADE-UP-"), t.chunk("secret-value."), t.stop()]);
  expect(await (await report({ hash: "#c0" })).locator("[data-kind=message] .text").textContent()).toBe(
    "It is [redacted].",
  );
  expect(packedIn(readFileSync(await report.path(), "utf8"))).not.toContain("MADE-UP-secret-value");
});

test.for([375, 768, 1440])("at %d px nothing scrolls sideways, and a message has room", async (width) => {
  const page = await hostile({ viewport: { width, height: 800 } });
  await onEachScreen(page, async () =>
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width),
  );
  expect((await page.locator("[data-kind=message] .text").boundingBox()).width).toBeGreaterThan(300);
});

test.for([
  ["light", "rgb(255, 255, 255)", 1440],
  ["dark", "rgb(20, 23, 28)", 375],
])("in %s, every screen passes axe, contrast included", async ([colorScheme, background, width]) => {
  const page = await hostile({ colorScheme, viewport: { width, height: 800 } });
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe(background);
  await page.evaluate(axe.source);
  await onEachScreen(page, async () => {
    const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`)).toEqual([]);
  });
});

test("the keyboard alone leads from a finding to its field, along the rows, to the search, and back", async () => {
  const page = await reportOf([t.OPEN, t.HELD, t.cancel(), t.modelEnds(true), t.stop()])();
  const focused = () => page.evaluate(() => document.activeElement.textContent);
  const tabTo = async (text) => {
    for (let presses = 0; presses < 30 && !(await page.locator("a:focus", { hasText: text }).count()); presses++)
      await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
  };
  await tabTo("result of session/prompt");
  expect(await page.locator(".row:has(.card:focus) .fault").textContent()).toBe('"stopReason": "end_turn"');
  await page.keyboard.press("ArrowUp");
  expect(await focused()).toContain("was closed by the agent");
  await tabTo("Back to the finding");
  expect(await focusedId(page)).toBe("finding-1");
  await page.keyboard.press("/");
  await page.keyboard.type("a/b");
  expect(await hashOf(page)).toBe("#?q=a%2Fb");
});

test("the down arrow leaves the search for what it found, and Escape closes a row from inside", async () => {
  const page = await reportOf([t.OPEN, t.prompt(), t.chunk("Hello"), t.chunk(" there"), t.stop()])({ hash: "#c0" });
  await page.getByRole("searchbox").fill("Hello there");
  for (const key of ["ArrowDown", "ArrowDown", "Enter", "Tab"]) await page.keyboard.press(key);
  expect(await page.locator(".detail :focus").count()).toBe(1);
  await page.keyboard.press("Escape");
  expect(await page.locator(".card:focus").getAttribute("aria-expanded")).toBe("false");
});

test("the browser's Back returns the focus to the link that was followed", async () => {
  const page = await hostile();
  await followEvidence(page, "cancel/stop-reason");
  const there = await hashOf(page);
  await page.goBack();
  expect(await page.locator(".evidence a:focus").getAttribute("href")).toBe(there);
});

test.for(["#c99", "#c0-e99999", "#%E0%A4%A?rule=none&kind=%"])(
  "the address %s gives a page that can be used",
  async (hash) => expect(await (await hostile({ hash })).locator("h1").count()).toBe(1),
);

test("evidence opens its own version's conversation where a scenario ran in both", async () => {
  const page = await reportOfRun(["lint", "one", "two"], {
    one: traceOf([t.PLAIN, t.END], t.SCENARIO),
    two: traceOf([v2.BEGUN, v2.chunk(), v2.idle("done"), t.END], { ...t.SCENARIO, protocolVersion: 2 }),
  })();
  await followEvidence(page, "schema/open-enum");
  expect(await page.locator("h1").textContent()).toContain("ours/test (v2)");
  expect(await page.locator(".fault").textContent()).toBe('"stopReason": "done"');
});

test("a finding that was seen in more conversations than its card names leads to the list of them all", async () => {
  const header = { acpCheckTrace: 1, protocolVersion: 2 };
  const endingWith = (reason) => traceOf([v2.BEGUN, v2.chunk(), v2.idle(reason), t.END], header);
  const names = ["a", "b", "c", "d", "e", "f", "g"];
  const files = { ...Object.fromEntries(names.map((name) => [name, endingWith("done")])), z: endingWith("end_turn") };
  const page = await reportOfRun(["lint", ...Object.keys(files)], files)();
  // The evidence, and the five conversations that are named.
  expect(await followEveryLink(page)).toBe(6);
  await page.getByRole("link", { name: "and 2 more" }).click();
  expect(await focusedId(page)).toBe("conversations");
  expect(await textsOf(page.locator(".conversations a"))).toEqual(names.map((name) => `${name} (v2)`));
});
