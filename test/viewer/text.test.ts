// An agent's text reads rightly, whatever its direction and its shape.
import { expect } from "vitest";
import * as t from "../support/traces.js";
import { reportOf, test } from "./viewer.js";

const [FIRST, LAST] = ["שלום", "עולם"];
const SENTENCE = `${FIRST} npm ${LAST}!`;
const TALL = `${"x\n".repeat(300)}needle${"\n".repeat(200)}end`;
const saying = (text) => t.request("session/prompt", { ...t.S, prompt: [{ type: "text", text }] });
const report = reportOf([
  [t.OPEN, saying(SENTENCE), t.chunk(`English first.\n${SENTENCE}`), t.toolCall({ title: SENTENCE }), t.stop()],
  [t.script(), saying("\n".repeat(500)), t.serves("text", { text: TALL }), t.chunk(TALL), t.stop()],
]);

/** The parts of the sentence as they stand from right to left. */
const orderIn = (locator) =>
  locator.evaluate(
    (element, parts) => {
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      while (!walker.currentNode.nodeValue?.includes(parts[0])) walker.nextNode();
      const leftOf = (part) => {
        const [range, node] = [new Range(), walker.currentNode];
        range.setStart(node, node.nodeValue.indexOf(part));
        range.setEnd(node, node.nodeValue.indexOf(part) + part.length);
        return range.getBoundingClientRect().left;
      };
      return parts.toSorted((a, b) => leftOf(b) - leftOf(a));
    },
    [FIRST, "npm", LAST, "!"],
  );

test("a right-to-left sentence reads in order: in a heading, after a line of English, in quotes and in JSON", async () => {
  const page = await report({ hash: "#c0" });
  await page.locator("[data-kind=tool] .card").click();
  const places = [".turn .prompt", "[data-kind=prompt] .text", "[data-kind=message] .text", "[data-kind=tool] .words"];
  for (const place of [...places, ".json"])
    expect([place, await orderIn(page.locator(place).first())]).toEqual([place, [FIRST, "npm", LAST, "!"]]);
});

test("a row with 500 line breaks is a few lines tall, shows a hit deep in it, and opens to all of it", async () => {
  const page = await report({ hash: "#c0" });
  const tallest = () => page.locator(".row").evaluateAll((rows) => Math.max(...rows.map((row) => row.offsetHeight)));
  expect(await tallest()).toBeLessThan(260);
  await page.getByRole("searchbox").fill("needle");
  expect(await page.locator("[data-kind=message] .card .hit").textContent()).toBe("needle");
  expect(await tallest()).toBeLessThan(260);
  for (const card of await page.locator(".card").all()) await card.click();
  expect(await page.locator(".whole-text").textContent()).toBe(TALL);
  expect(await tallest()).toBeLessThan(1400);
});
