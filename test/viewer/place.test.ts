// The reader keeps their place.
import { expect } from "vitest";
import * as f from "../support/flows.js";
import * as t from "../support/traces.js";
import { followEvidence, hashOf, openCard, reportOf, test } from "./viewer.js";

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const turn = (number) => [t.prompt(), many(8, (call) => f.shown(`call-${number}-${call}`)), t.stop()];
const faulty = [t.toolCall({ status: "completed", locations: [{ path: "relative" }] }), t.raw("noise")];
const long = reportOf([
  t.OPEN,
  many(40, turn),
  t.prompt(),
  t.chunk("A needle"),
  faulty,
  t.stop(),
  many(20, (n) => turn(40 + n)),
]);
const AT_START = { hash: "#c0" };

const topOf = async (locator) => Math.round((await locator.boundingBox()).y);
const scrolled = (page) => page.evaluate(() => scrollY);
const cardWith = (page, text) => page.locator(".card", { hasText: text }).first();
const press = async (page, ...keys) => {
  for (const key of keys) await page.keyboard.press(key);
};

test("clearing a search leaves the row that was opened where it is, open, and named in the URL", async () => {
  const page = await long(AT_START);
  await page.getByRole("searchbox").fill("call-50-");
  const row = cardWith(page, "call-50-3");
  await row.click();
  const [top, [id]] = [await topOf(row), (await hashOf(page)).split("?")];
  await page.getByRole("button", { name: "Clear" }).click();
  expect([await topOf(row), await row.getAttribute("aria-expanded"), await hashOf(page)]).toEqual([top, "true", id]);
  expect(id).toMatch(/^#c0-e\d+$/);
});

test("the only row that a search found stays in place as the search is deleted, key by key", async () => {
  const page = await long(AT_START);
  await page.getByRole("button", { name: "Unfold all turns" }).click();
  await page.getByRole("searchbox").fill("needle");
  const top = await topOf(cardWith(page, "A needle"));
  await press(page, ...many(6, () => "Backspace"));
  expect([await hashOf(page), await topOf(cardWith(page, "A needle"))]).toEqual(["#c0", top]);
});

test.for([
  ["a conversation", "#c0", 1280],
  ["a narrow conversation", "#c0", 375],
  ["the overview", "", 1280],
  ["the narrow overview", "", 375],
])("in %s, going to the search moves nothing, and a search that is given up comes back", async ([, hash, width]) => {
  const page = await long({ hash, viewport: { width, height: 500 } });
  await page.locator("#gaps details").evaluateAll((all) => all.map((details) => details.setAttribute("open", "")));
  await page.evaluate(() => scrollTo(0, 1200));
  await press(page, "/");
  expect(await scrolled(page)).toBe(1200);
  expect(await topOf(page.getByRole("searchbox"))).toBeGreaterThanOrEqual(0);
  await page.keyboard.type("call-zz");
  await press(page, "Escape");
  expect([await hashOf(page), await scrolled(page)]).toEqual([hash, 1200]);
});

test("typing keeps the row that is being read in place, for as long as it matches", async () => {
  const page = await long(AT_START);
  await page.getByRole("button", { name: "Unfold all turns" }).click();
  const row = cardWith(page, "call-12-3");
  await row.evaluate((card) => {
    card.scrollIntoView({ block: "center" });
    card.focus();
  });
  const top = await topOf(row);
  await press(page, "/");
  await page.keyboard.type("call-1");
  expect(await topOf(row)).toBe(top);
});

test("the overview's search leaves the finding that was used in place when it is cleared", async () => {
  const page = await long();
  await page.getByRole("searchbox").fill("relative");
  const link = (await openCard(page, "tool/absolute-paths")).locator(".evidence a").last();
  await link.focus();
  await page.getByRole("button", { name: "Clear" }).click();
  expect(await link.isVisible()).toBe(true);
});

test("the way back to a finding keeps the overview's filter, or else the conversation's", async () => {
  const page = await long({ hash: "#?severity=error" });
  await followEvidence(page, "tool/absolute-paths");
  await page.getByRole("link", { name: "Back to the finding" }).click();
  expect(await hashOf(page)).toMatch(/^#finding-\d\?severity=error$/);

  const other = await long({ hash: "#c0?q=relative&kind=tool" });
  await other.locator(".card").click();
  await other.getByRole("link", { name: "Back to the finding" }).click();
  expect(await hashOf(other)).toMatch(/^#finding-\d\?q=relative$/);
});

test("unfolding one long turn after another keeps the focus", async () => {
  const huge = (number) => [t.prompt(), many(200, (call) => f.shown(`call-${number}-${call}`)), t.stop()];
  const page = await reportOf([t.OPEN, many(2, huge)])(AT_START);
  await page.getByRole("button", { name: "Unfold all turns" }).click();
  await page.getByRole("button", { name: "Go to the end" }).click();
  await page.getByRole("button", { name: "Fold all turns" }).click();
  for (const number of [2, 1]) {
    await page.getByRole("button", { name: new RegExp(`^Turn ${number} `) }).press("Enter");
    expect(await page.locator(".turn :focus").textContent()).toContain(`Turn ${number}`);
  }
});

test("the URL names the open row through a filter, and the one before when that is closed", async () => {
  const page = await long(AT_START);
  await cardWith(page, "A needle").click();
  const first = await hashOf(page);
  for (const _ of ["open", "close"]) await cardWith(page, "noise").click();
  expect(await hashOf(page)).toBe(first);
  await page.getByLabel("Kind").selectOption("message");
  expect(await hashOf(page)).toBe(`${first}?kind=message`);
});
