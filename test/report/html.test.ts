import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { SYSTEM } from "../../src/system/index.js";
import { cli, folderWith } from "../support/cli.js";
import * as t from "../support/traces.js";

const executablePath = ["chromium", "chromium-browser", "google-chrome"]
  .map((name) => SYSTEM.locate(name, process.env, "."))
  .find(Boolean);
const NASTY = '</pre></title><img src=x onerror="document.title=1"><script>document.title=2</script>';
const USAGE = t.update("usage_update", { used: 1, size: 2 });
const many = (step) => Array(20_000).fill(step);
const cwd = folderWith({
  trace: t.ndjson([
    [t.greeted({ agentInfo: { name: NASTY, version: "1" } }), t.newSession()],
    [
      t.script(),
      t.prompt(),
      t.serves("max-tokens"),
      many(t.chunk(NASTY)),
      many(USAGE),
      t.raw(NASTY),
      many(USAGE),
      t.stop(),
    ],
    [t.HELD, t.cancel(), t.modelEnds(true), t.stop()],
  ]),
});

// `npm test` downloads nothing, so these need a browser on PATH. CI installs one and insists on it.
describe.skipIf(!executablePath && !process.env.NEED_BROWSER)("the HTML report, in Chromium", () => {
  const requests = [];
  let browser;
  let page;
  beforeAll(async () => {
    await cli(["lint", "trace", "--html", "report.html"], { cwd });
    browser = await chromium.launch({ executablePath });
    page = await browser.newPage({ offline: true });
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(join(cwd, "report.html")).href);
  });
  afterAll(() => browser?.close());

  test("fetches nothing, and shows an agent's markup as text", async () => {
    expect(requests).toHaveLength(1);
    expect(await page.locator("img, script").count()).toBe(0);
    expect(await page.locator("h1").textContent()).toBe(`FAIL ${NASTY} 1`);
  });

  test("has the plot, the stop reasons and what was not exercised", async () => {
    expect(await page.locator("svg circle.error").count()).toBe(1);
    expect(await page.locator("#measurements").textContent()).toContain("hit the token limit");
    expect(await page.locator("#gaps").textContent()).toContain("turn/refusal");
  });

  test("stays small on a long trace, and every piece of evidence still has its place", async () => {
    expect(statSync(join(cwd, "report.html")).size).toBeLessThan(1_000_000);
    const links = await page.locator("article .events a").evaluateAll((anchors) => anchors.map(({ hash }) => hash));
    expect(links.length).toBeGreaterThan(3);
    for (const link of links) expect(await page.locator(link).count()).toBe(1);
  });

  test("leads by keyboard from a finding to its raw JSON", async () => {
    await page.locator("article", { hasText: "cancel/stop-reason" }).locator(".events a").last().focus();
    for (const key of ["Enter", "Tab", "Enter"]) await page.keyboard.press(key);
    expect(await page.locator("li:target pre").innerText()).toContain('"stopReason":"end_turn"');
  });

  test("follows the light and dark setting", async () => {
    const background = async (colorScheme) => {
      await page.emulateMedia({ colorScheme });
      return page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    };
    expect([await background("light"), await background("dark")]).toEqual(["rgb(255, 255, 255)", "rgb(20, 23, 28)"]);
  });
});
