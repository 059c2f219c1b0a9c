import { readFileSync, writeFileSync } from "node:fs";
import { execa } from "execa";
import { expect } from "vitest";
import { odd, only } from "../support/cli.js";
import * as t from "../support/traces.js";
import { card, followEvidence, open, reportOf, reportOfRun, test, textsOf, traceOf } from "./viewer.js";

const inTurn = (...steps) => [t.OPEN, t.prompt(), t.chunk(), steps, t.stop()];
const stray = (name) => t.update("usage_update", { used: 1, size: 2, [name]: 1 });
const TERMINAL = t.asks("terminal/create", { command: "ls" });
const withBaseline = (steps, findings, ...flags) =>
  reportOfRun(["lint", "--baseline", "known.json", ...flags, "trace"], {
    trace: traceOf(steps),
    "known.json": { version: 1, findings },
  });
const KNOWN = { rule: "desktop/no-terminal", subject: "terminal", reason: "It goes next week." };

test.for([
  ["a pass", reportOf(t.PLAIN), "PASS", "No error was found."],
  ["an error", reportOf(inTurn(TERMINAL)), "FAIL", "1 error fails the run."],
  [
    "a warning",
    reportOf(inTurn(stray("x"))),
    "PASS",
    "No error was found. Warnings do not fail a run, unless you add --strict.",
  ],
  [
    "--strict",
    reportOf(inTurn(stray("x")), "--strict"),
    "FAIL",
    "With --strict, 1 warning fails the run. No error was found.",
  ],
  [
    "a baseline",
    withBaseline(inTurn(TERMINAL), [KNOWN]),
    "PASS",
    "No new error was found. The baseline lists 1 finding, which does not count. Without the baseline, the run would fail.",
  ],
  [
    "an interrupt",
    reportOfRun(["lint", "trace"], { trace: traceOf([t.PLAIN, { event: "end", interrupted: true }], t.SCENARIO) }),
    "INTERRUPTED",
    "The run was interrupted. This is only what was seen until then, so it cannot be a pass.",
  ],
  [
    "too little to judge",
    reportOf(t.SILENCE),
    "INCONCLUSIVE",
    "Nothing that was found fails the run, but it is inconclusive: acp-check did not see enough to pass the agent.",
  ],
])("the page says why the verdict is what it is, with scripts off, for %s", async ([, report, word, why]) => {
  const page = await report({ javaScriptEnabled: false });
  expect(await textsOf(page.locator("h1 .word, #why"))).toEqual([word, why]);
});

test("a new warning comes before 32 known findings, and the filters narrow them", async () => {
  const names = Array.from({ length: 31 }, (_, index) => `own${index}`);
  const known = names.map((name) => ({ rule: "schema/unknown-field", subject: `session/update update.${name}` }));
  const page = await withBaseline(inTurn(TERMINAL, [...names, "fresh"].map(stray)), [KNOWN, ...known])();
  const tags = () => textsOf(page.locator("summary .tag"));
  expect(await tags()).toEqual(["warning", "known error", "known warning", ...Array(30).fill("also")]);
  await page.getByLabel("Severity").selectOption("error");
  expect(await tags()).toEqual(["known error"]);
  expect(await card(page, KNOWN.rule).textContent()).toContain(KNOWN.reason);
});

test("with scripts off, a finding has its evidence and fix, and no link is dead", async () => {
  const page = await reportOf(inTurn(TERMINAL))({ javaScriptEnabled: false });
  expect(await card(page, "desktop/no-terminal").innerText()).toMatch(/terminal\/create \{[\s\S]*Fix/);
  for (const link of await page.locator('a[href^="#"]').all())
    expect(await page.locator(await link.getAttribute("href")).count()).toBe(1);
});

test("a file that was damaged keeps its verdict, and says so", async () => {
  const path = await reportOf(t.PLAIN).path();
  writeFileSync(path, readFileSync(path, "utf8").replace(/(application\/gzip">.{40}).{40}/, "$1"));
  const page = await open(path, { awaited: "#static" });
  await page.getByText("could not be read").waitFor();
  expect(await page.locator("h1").textContent()).toBe("PASS agent 1");
});

test("shortening never ends inside an emoji", async () => {
  const family = "👨‍👩‍👧‍👦";
  const page = await reportOf(inTurn(t.raw(`x${family.repeat(100)}`), t.chunk(`x${family.repeat(100)}`)))();
  const wholeOnes = new RegExp(`x(${family})+…`);
  expect(await card(page, "transport/stdout-json").locator(".evidence a").textContent()).toMatch(wholeOnes);
  await followEvidence(page, "transport/stdout-json");
  expect(await page.locator("[data-kind=message] .text").textContent()).toMatch(wholeOnes);
  expect(await page.locator("#root").textContent()).not.toContain("\ufffd");
});

test("the rerun line works as copied, by its button or by selecting it", async () => {
  const name = "two  spaces,\ta tab and\nit's $HOME";
  const page = await reportOfRun([...only("turn/text"), "--", ...odd("says", name)])({
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await page.locator(".rerun code").first().click();
  await page.keyboard.press("ControlOrMeta+C");
  const selected = await clipboard();
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.getByRole("button", { name: "Copy" }).first().click();
  await page.getByText("Copied").waitFor();
  expect(await clipboard()).toBe(selected);
  const rerun = await execa("sh", ["-c", selected.replace(" --only", " --json - --only")], { reject: false });
  expect(JSON.parse(rerun.stdout)).toMatchObject({ verdict: "fail", agent: { name } });
});

test("a run with other clients has a row for each", async () => {
  const files = Object.fromEntries(
    [
      ["desktop", []],
      ["zed", t.raw("Starting")],
    ].map(([client, steps]) => [`traces/${client}.ndjson`, traceOf([t.PLAIN, steps, t.END], t.headerOf(client))]),
  );
  const page = await reportOfRun(["lint", "traces"], files)();
  const rows = await textsOf(page.locator("table", { hasText: "stands for" }).locator("tbody tr"));
  expect(rows).toEqual([expect.stringMatching(/^Desktop ?pass/), expect.stringMatching(/^Zed ?fail/i)]);
});
