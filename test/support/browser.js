// The HTML report in Chromium, for the tests, the benchmark and the real agents.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { gunzipSync } from "node:zlib";
import { chromium } from "playwright-core";

export const BROWSER = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);

export const launch = () => chromium.launch({ executablePath: BROWSER });

/** Opens a report with no network. `page.troubles` gathers its errors, its breaches of policy and what it fetches. */
export async function openReport(browser, path, { hash = "", awaited = "search", ...options } = {}) {
  const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 800 }, ...options });
  const url = pathToFileURL(path).href;
  page.troubles = [];
  page.on("pageerror", (error) => page.troubles.push(error.message));
  page.on("console", (message) => page.troubles.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || page.troubles.push(request.url()));
  await page.goto(url + hash);
  if (options.javaScriptEnabled !== false) await page.locator(awaited).waitFor();
  return page;
}

/** The data that a report holds compressed, as JSON. */
export const packedIn = (html) =>
  gunzipSync(Buffer.from(/<script id="data"[^>]*>([^<]*)/.exec(html)[1], "base64")).toString();

/** Follows each link from the overview to an event, and that row's link back. Gives how many there were. */
export async function followEveryLink(page) {
  const { count, broken } = await page.evaluate(async () => {
    const click = async (link) => {
      link.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
      // The page draws in a microtask, and a timer would be slow.
      await new Promise((resolve) => queueMicrotask(() => queueMicrotask(resolve)));
    };
    const find = (href) => document.querySelector(`a[href="${href}"]`);
    const links = [...document.querySelectorAll("a[href]")]
      .filter((link) => /^#c\d+-e\d+$/.test(link.getAttribute("href")))
      .map((link) => ({
        href: link.getAttribute("href"),
        from: link.id || link.closest(".finding").querySelector("summary").id,
      }));
    const broken = [];
    for (const { href, from } of links) {
      await click(find(href));
      const row = document.activeElement.closest(".row");
      const shown = row?.querySelector(".facts")?.textContent.replaceAll(",", "");
      const back = row?.querySelector(`a[href="#${from}"]`);
      if (!shown?.startsWith(`Event ${href.split("-e")[1]} `)) broken.push(`${href} does not open its event`);
      // A link that never left the overview has no way back to take.
      const exit = back ?? find("#verdict");
      if (exit) await click(exit);
      if (document.activeElement.id !== from) broken.push(`${href} does not lead back to ${from}`);
    }
    return { count: links.length, broken };
  });
  assert.deepEqual([...broken, ...page.troubles], []);
  return count;
}
