// The search finds what the page can show.
import { expect } from "vitest";
import * as t from "../support/traces.js";
import * as v2 from "../support/traces-v2.js";
import { reportOf, test, textsOf } from "./viewer.js";

const at = (query) => ({ hash: `#c0?${new URLSearchParams({ q: query })}` });
const titles = (page) => textsOf(page.locator(".card > b"));
const marks = async (locator) => (await locator.locator(".hit").allTextContents()).join("");

/** As Python writes it: with spaces, and in ASCII. */
const spaced = ({ line }) =>
  t.raw(line.replaceAll('":', '": ').replace("ö", "\\u00f6").replace("😀", "\\ud83d\\ude00"));
const awkward = reportOf([
  [t.OPEN, t.prompt(), t.chunk("a nee"), t.chunk("d, a need"), t.chunk("le, and \u001b[2J")],
  t.toolCall({ rawInput: { say: 'say "hi" in C:\\new\nfolder' }, locations: [{ path: "relative" }] }),
  spaced(t.toolUpdate({ status: "completed", rawOutput: "Köln 😀" })),
  [t.cancel(), t.stop("cancelled")],
]);

test("a search finds text as it is shown, as it was sent and as it was meant, and says where", async () => {
  const page = await awkward({ hash: "#c0" });
  for (const [query, title, shown = query] of [
    ['"stopReason": "cancelled"', "result of session/prompt", '"stopReason":"cancelled"'],
    ['"locations": [ { "path": "relative" } ]', "tool_call", '"locations":[{"path":"relative"}]'],
    ['"status":"completed"', "tool_call_update", '"status": "completed"'],
    ['say "hi"', "tool_call"],
    ['say \\"hi\\"', "tool_call"],
    ["C:\\new folder", "tool_call", "C:\\new\nfolder"],
    ["KÖLN 😀", "tool_call_update", "Köln 😀"],
    ["K\\u00f6ln", "tool_call_update"],
    ["needle, and \\u001b[2J", "agent_message_chunk"],
    ["tool/absolute-paths", "tool_call"],
  ]) {
    await page.getByRole("searchbox").fill(query);
    expect([query, await titles(page), await marks(page.locator(".card"))]).toEqual([query, [title], shown]);
  }
});

test("a hit that reaches from a key to its value is marked in the open message", async () => {
  const page = await awkward(at('"stopReason": "cancelled"'));
  await page.locator(".card").click();
  expect(await marks(page.locator(".json"))).toBe('"stopReason": "cancelled"');
});

test("a word that is split over chunks opens the chunk in which it begins", async () => {
  const page = await awkward(at("needle"));
  await page.locator(".card").click();
  expect(await page.getByLabel("Chunk").inputValue()).toBe("2");
});

test("the overview's search finds a rule by its name, also one that found nothing, and a finding by its harm", async () => {
  const page = await awkward();
  await page.getByRole("searchbox").fill("tool/absolute-paths");
  expect(await textsOf(page.locator(".results .result a"))).toEqual([expect.stringMatching(/^tool_call /)]);
  const harm = await page.locator(".harm").textContent();
  await page.getByRole("searchbox").fill(harm);
  expect(await textsOf(page.locator(".finding > summary b"))).toEqual(["tool/absolute-paths"]);
  await page.getByRole("searchbox").fill("turn/refusal");
  await page.locator(".entries a").click();
  expect(await page.locator("#gaps :focus").textContent()).toBe("turn/refusal");
});

test("a terminal's output is shown and found as text, though a chunk ends inside a character", async () => {
  const bytes = Buffer.from("\u001b[31mbuilt\u001b[0m in Köln\r\n");
  const middle = bytes.indexOf("ö") + 1;
  const chunks = [bytes.subarray(0, middle), bytes.subarray(middle)].map((part) => v2.output(part.toString("base64")));
  const whole = v2.terminal({ terminalId: "x2", output: { data: btoa("built in Bonn") } });
  const page = await reportOf([v2.BEGUN, v2.terminal({ command: "make" }), chunks, whole, v2.IDLE])(at("built in"));
  expect(await page.locator(".card .text").allTextContents()).toEqual(["built in Köln\n", "built in Bonn"]);
});

test("a search says how much of long messages it could not look through, on both pages", async () => {
  const rawInput = `${"a".repeat(100_000)}needle${"a".repeat(100_000)}`;
  const page = await reportOf([t.OPEN, t.prompt(), t.toolCall({ rawInput }), t.stop()])(at("needle"));
  const said = /\. 180,\d{3} characters were cut from 1 long message, and not searched\./;
  expect(await page.locator(".status p").textContent()).toMatch(said);
  await page.getByRole("link", { name: "Overview" }).click();
  await page.getByRole("searchbox").fill("needle");
  expect(await page.locator("#results [role=status]").textContent()).toMatch(said);
});
