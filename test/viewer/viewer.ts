import { join } from "node:path";
import { afterAll, afterEach, test as anyTest, beforeAll, expect } from "vitest";
import { BROWSER, launch, openReport } from "../support/browser.js";
import { cli, folderWith } from "../support/cli.js";
import * as t from "../support/traces.js";

// `npm test` downloads nothing, so these tests need a browser on PATH. CI installs one and insists on it.
const isSkipped = !BROWSER && !process.env.NEED_BROWSER;
export const test = anyTest.skipIf(isSkipped);

let browser;
const pages = [];
beforeAll(async () => {
  if (!isSkipped) browser = await launch();
});
afterEach(async () => {
  const used = pages.splice(0);
  await Promise.all(used.map((page) => page.close()));
  expect(used.flatMap(({ troubles }) => troubles)).toEqual([]);
});
afterAll(() => browser?.close());

/** The page is closed after the test, which fails if it had troubles. */
export async function inBrowser(openPage) {
  const page = await openPage(browser);
  page.setDefaultTimeout(30_000);
  pages.push(page);
  return page;
}

export const open = (path, options = {}) => inBrowser((own) => openReport(own, path, options));

/** Runs a command once, when it is first needed, and gives a way to open its report. */
export function reportOfRun(args, files = {}, options = {}) {
  let made;
  const make = async () => {
    const cwd = folderWith(files);
    const [first, ...rest] = args;
    const isCommand = first === "lint" || first === "demo";
    const flags = isCommand ? [first, "--html", "report.html", ...rest] : ["--html", "report.html", ...args];
    expect((await cli(flags, { cwd, ...options })).stderr).toBe("");
    return join(cwd, "report.html");
  };
  const path = () => (made ??= make());
  return Object.assign(async (options = {}) => open(await path(), options), { path });
}

export const traceOf = (steps, header = undefined) => (header ? `${JSON.stringify(header)}\n` : "") + t.ndjson(steps);

export const reportOf = (steps, ...flags) => reportOfRun(["lint", ...flags, "trace"], { trace: traceOf(steps) });

export const card = (page, rule) => page.locator(`details.finding:has(> summary b:text-is("${rule}"))`);

/** Opens a finding, and the cause that it is part of. Gives what it then shows. */
export async function openCard(page, rule) {
  const closed = page.locator(`details.finding:not([open]):has(summary b:text-is("${rule}")) > summary`);
  while (await closed.count()) await closed.first().click();
  return card(page, rule).locator("> .body");
}

/** Goes from a finding to the last event that it cites. */
export const followEvidence = async (page, rule) => (await openCard(page, rule)).locator(".evidence a").last().click();

export const textsOf = async (locator) =>
  (await locator.allTextContents()).map((text) => text.replace(/\s+/g, " ").trim());
export const focusedId = (page) => page.evaluate(() => document.activeElement.id);
/** Read in the page, since `page.url()` hears of a change only a little later. */
export const hashOf = (page) => page.evaluate(() => location.hash);
