import { readFileSync } from "node:fs";
import axe from "axe-core";
import { expect } from "vitest";
import { packedIn } from "../support/browser.js";
import * as f from "../support/flows.js";
import * as t from "../support/traces.js";
import { hashOf, reportOf, reportOfRun, test, textsOf, traceOf } from "./viewer.js";

const CHAT = { hash: "#c0-chat", awaited: ".chat >> nth=0" };
const itemsOf = (page, type) => page.locator(`.chat-item[data-type=${type}] > .chat-body`);

const NASTY = "<img src=x onerror=alert(1)>\u202e";
const MARKDOWN = [
  "# Title\n\nSome **bold** and `code`, &#x202e; and",
  ` ${NASTY}\n\n3. three\n4. four\n\n| a | b |\n| - | -: |\n| 1 | 2 |\n\n\`\`\`js\nlet a = "<b>";\n\`\`\`\n\n`,
  "![a cat](https://example.test/cat.png) [web](https://example.test/a) [run](javascript:alert(1))",
  ` [disk](file:///etc/passwd) https://example.test/b main.py\n\nשלום עולם.\n\n${"*".repeat(500)}deep${"*".repeat(500)}`,
];
const OPTIONS = ["allow_once", "reject_once", "reject_always"].map((kind) => ({ optionId: kind, name: kind, kind }));
const FORM = { type: "object", properties: { colour: { type: "string", title: NASTY, enum: ["red", "blue"] } } };
const DIFF = { type: "diff", path: "/work/a.txt", oldText: "one\ntwo\n", newText: `one\n${NASTY}\n` };
const everything = reportOfRun(["lint", "trace"], {
  trace: traceOf(
    [
      [t.openedBy("codecompanion"), t.prompt([{ type: "resource_link", name: NASTY, uri: "file:///work/a.txt" }])],
      t.update("agent_thought_chunk", { content: { type: "text", text: "Let me *see*" } }),
      t.update("plan", { entries: [{ content: NASTY, priority: "high", status: "completed" }] }),
      MARKDOWN.map((text) => t.chunk(text)),
      t.toolCall({ title: NASTY, kind: "edit", rawInput: { a: NASTY }, locations: [{ path: "/work/a.txt", line: 2 }] }),
      [t.permission(OPTIONS), t.choose("allow_once")],
      t.toolUpdate({ status: "completed", content: [DIFF, ...f.content("w".repeat(400))] }),
      t.asks("elicitation/create", { mode: "form", message: NASTY, requestedSchema: FORM }),
      [t.told({ result: { action: "accept", content: { colour: "blue" } } }), t.stop("max_tokens")],
      [t.chunk("Too late"), t.prompt(), t.error(-32603, NASTY), t.END],
    ],
    t.headerOf("codecompanion"),
  ),
});

test("each kind of item is drawn, and an agent's Markdown stays text and loads nothing", async () => {
  const page = await everything(CHAT);
  const message = itemsOf(page, "agent").first();
  expect(await textsOf(message.locator("strong >> nth=0"))).toEqual(["bold"]);
  expect(await textsOf(message.locator("ol[start='3'] li, td, pre"))).toEqual([
    "three",
    "four",
    "1",
    "2",
    'let a = "<b>";',
  ]);
  expect(await message.locator("a").evaluateAll((links) => links.map(({ href, rel }) => `${href} ${rel}`))).toEqual(
    ["a", "b"].map((name) => `https://example.test/${name} noopener noreferrer`),
  );
  const words = await message.textContent();
  for (const part of ["a cat (https://example.test/cat.png)", "run (javascript:alert(1))", "<img src=x", "deep"])
    expect(words).toContain(part);
  expect(await message.getByText("שלום").evaluate((element) => getComputedStyle(element).direction)).toBe("rtl");

  await page.getByText("Input", { exact: true }).click();
  expect(await page.getByLabel("Input").textContent()).toContain('"a": "<img');
  expect(await textsOf(page.locator(".chat-location, .chat del, [data-chosen] > [dir], .chat dd"))).toEqual([
    "/work/a.txt:2",
    "-two",
    "allow_once",
    "blue",
  ]);
  expect(await textsOf(itemsOf(page, "end").locator("code"))).toEqual(["max_tokens", "error -32603"]);
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.locator(".chat").textContent()).not.toContain("\u202e");
});

test("what the client drops is marked in its words, and the keyboard leads from the finding to it and to its row", async () => {
  const page = await everything();
  const found = page.locator("details.finding", { hasText: "[late-text]" });
  await found.evaluateAll((all) => all.map((details) => details.setAttribute("open", "")));
  const finding = found.last();
  await finding.getByRole("link", { name: "As the user sees it" }).press("Enter");
  const current = page.locator(".chat-item[aria-current]:focus");
  expect(await textsOf(current.locator(".chat-markdown"))).toEqual(["Too late"]);
  expect(await textsOf(page.locator(".chat-dropped"))).toEqual([
    "CodeCompanion does not show “reject_always”.",
    "CodeCompanion drops text outside a turn, so the user never sees it.",
  ]);
  expect(await current.locator(".tag").allTextContents()).toContain("warning client/drops");
  const there = await hashOf(page);
  for (const key of ["ArrowUp", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  expect(await page.locator(".card:focus").textContent()).toContain("Too late");
  await page.getByRole("link", { name: "Chat", exact: true }).press("Enter");
  expect(await hashOf(page)).toBe(there);
});

test.for([
  ["light", 1440],
  ["dark", 375],
])("in %s at %d px the chat passes axe, and nothing scrolls sideways", async ([colorScheme, width]) => {
  const page = await everything({ ...CHAT, colorScheme, viewport: { width, height: 800 } });
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`)).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
});

const LINES = Array.from({ length: 6000 }, (_, index) => `line ${index} of the code\n`);
const SERVER = { name: "a", command: "/a", args: [], env: [{ name: "API_KEY", value: "MADE-UP-secret-value" }] };
const fed = (data) => t.toolUpdate({ _meta: { terminal_output: { terminal_id: "x", data } } });
const long = reportOf([
  [t.greeted(), t.request("session/new", { ...t.NEW, mcpServers: [SERVER] }), t.ok(t.S), t.prompt()],
  Array.from({ length: 300 }, (_, index) => t.toolCall({ toolCallId: `c${index}`, title: `Call ${index}` })),
  [t.toolCall(), fed("\u001b[31mMADE-UP-"), fed("secret-value\u001b[0m")],
  [t.chunk("It is MADE-UP-"), t.chunk("secret-value.\n```\n"), LINES.map((line) => t.chunk(line)), t.stop()],
]);

test("a long chat and a long message are drawn in part, and the rest can be reached", async () => {
  const page = await long(CHAT);
  const message = itemsOf(page, "agent");
  const linesShown = async () => (await message.locator("pre").allTextContents()).join("").split(/(?<=\n)/);
  expect((await linesShown()).length).toBeLessThan(LINES.length / 3);
  expect((await linesShown()).at(-1)).toBe(LINES.at(-1));
  const more = message.getByRole("button", { name: "Show more" });
  while (await more.count()) await more.press("Enter");
  expect(await linesShown()).toEqual(LINES);
  expect(await message.locator(":focus").count()).toBe(1);

  expect(await page.locator(".chat-item").count()).toBeLessThanOrEqual(100);
  await page.getByRole("button", { name: "Show earlier items" }).press("Enter");
  expect(await page.locator(".chat-item:focus b").textContent()).toBe("Call 203");
  await page.getByRole("button", { name: "Go to the start" }).press("Enter");
  expect(await page.locator(".chat-item:focus").getAttribute("data-type")).toBe("user");
  await page.evaluate(() => location.assign("#c0-chat-e156"));
  expect(await page.locator(".chat-item[aria-current]:focus b").textContent()).toBe("Call 150");
});

test("the file holds a long message only in its rows, and no secret that came in pieces", async () => {
  const page = await long(CHAT);
  expect(
    await textsOf(page.locator(".chat-terminal pre, .chat-markdown p >> visible=true")).then((all) => all.slice(0, 2)),
  ).toEqual(["[redacted]", "It is [redacted]."]);
  const packed = packedIn(readFileSync(await long.path(), "utf8"));
  expect(packed).not.toContain("MADE-UP-secret-value");
  expect(JSON.stringify(JSON.parse(packed).transcripts[0].chats)).not.toContain("of the code");
});
