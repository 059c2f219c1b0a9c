// What the page says before anything is opened.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { packedIn } from "../support/browser.js";
import { cli, folderWith, only, SAMPLE } from "../support/cli.js";
import * as t from "../support/traces.js";
import { card, reportOf, reportOfRun, test, textsOf, traceOf } from "./viewer.js";

const stray = (name) => t.update("usage_update", { used: 1, size: 2, [name]: 1 });
const ended = (how, reason) => [t.script(), t.prompt(), t.serves(how), t.chunk(), t.stop(reason)];
const MANY_FAULTS = [
  [
    t.OPEN,
    t.prompt(),
    t.chunk(),
    ["a", "b", "c"].map(stray),
    t.raw("noise"),
    t.asks("terminal/create", { command: "ls" }),
  ],
  [t.toolCall({ locations: [{ path: "relative", line: 0 }] }), t.toolUpdate({ toolCallId: "unknown" }), t.stop()],
  [ended("refusal", "end_turn"), ended("http-500", "end_turn"), t.HELD, t.cancel(), t.modelEnds(true), t.stop()],
];
const manyFaults = reportOfRun(["lint", "--json", "report.json", "trace"], { trace: traceOf(MANY_FAULTS) });

test("the first screen lists every cause in the report's order, a line each, with its harm", async () => {
  const page = await manyFaults();
  const { causes, findings } = JSON.parse(readFileSync(join(dirname(await manyFaults.path()), "report.json"), "utf8"));
  expect(causes.length).toBeGreaterThan(7);
  expect(await textsOf(page.locator(".cause > summary b"))).toEqual(
    causes.map((cause) => findings[cause.findings[0]].rule),
  );
  expect(await textsOf(page.locator(".cause .harm"))).toEqual(
    causes.map(({ harm, severity, findings: [first] }) => (severity === "note" ? findings[first].message : harm)),
  );
  for (const cause of await page.locator(".cause").all()) {
    const { y, height } = await cause.boundingBox();
    expect([height < 36, y + height < 800]).toEqual([true, true]);
  }
});

test("a cause opens by keyboard to its fix and its other findings, and is still open after a visit elsewhere", async () => {
  const page = await manyFaults();
  const cause = page.locator(".cause", { hasText: "schema/unknown-field" });
  await page.keyboard.press("/");
  const above = await cause.locator("xpath=preceding-sibling::details").count();
  for (const key of [...Array(above + 1).fill("ArrowDown"), "Enter"]) await page.keyboard.press(key);
  expect(await cause.innerText()).toMatch(/3 cases[\s\S]*Fix[\s\S]*also[\s\S]*also/);
  await page.locator(".conversations a").click();
  await page.getByRole("link", { name: "Overview" }).click();
  expect(await textsOf(page.locator(".cause[open] > summary b"))).toEqual(["schema/unknown-field"]);
});

test("a link to a finding that is not the first of its cause opens both", async () => {
  const id = await card(await manyFaults(), "schema/unknown-field")
    .last()
    .locator("summary")
    .getAttribute("id");
  const page = await manyFaults({ hash: `#${id}` });
  expect(await page.locator(".finding:has(> summary:focus) .evidence").isVisible()).toBe(true);
});

const factsOn = async (page) =>
  Object.fromEntries(
    (await textsOf(page.locator(".run div"))).map((fact) => /^(Turned off|\w+) (.*)/.exec(fact).slice(1)),
  );

test("a run with --only and a rule turned off does not look like a full pass, and names its command without secrets", async () => {
  const config = { rules: { "turn/refusal": "off", "cancel/latency": "note" } };
  const command = [...SAMPLE, "--password", "MADE-UP-hunter2"];
  const report = reportOfRun(["--config", "c.json", ...only("turn/text"), "--", ...command], { "c.json": config });
  const page = await report();
  expect(await page.title()).toMatch(/^PASS: .* \(partial run\)$/);
  expect(await textsOf(page.locator("h1 .tag, #why"))).toEqual([
    "partial run",
    expect.stringContaining("This is no full pass: not all of the suite was played, and 1 rule is turned off."),
  ]);
  expect(await factsOn(page)).toEqual({
    Date: expect.stringMatching(/^\d{4}-\d\d-\d\d \d\d:\d\d UTC$/),
    Played: "1 scenario; only turn/text",
    "Turned off": "turn/refusal",
    Reweighed: "cancel/latency as note",
    Command: expect.stringMatching(/ --password '?\[redacted\]'?$/),
  });
  const file = readFileSync(await report.path(), "utf8");
  expect(file + packedIn(file)).not.toContain("hunter2");
  const again = await cli(["lint", "--html", await report.path(), "trace"], {
    cwd: folderWith({ trace: traceOf(t.PLAIN) }),
  });
  expect(again.stderr).toBe("");
});

const NAMELESS = [t.hello(), t.ok({ protocolVersion: 1 }), t.newSession(), t.TURN, t.END];

test("an agent that gives no name goes by its command, and saved traces keep their date", async () => {
  const header = { ...t.SCENARIO, date: "2026-03-04T05:06:07.000Z", command: ["/usr/bin/python3", "src/agent.py"] };
  const page = await reportOfRun(["lint", "trace"], { trace: traceOf(NAMELESS, header) })({ javaScriptEnabled: false });
  expect(await textsOf(page.locator("h1"))).toEqual(["PASS python3 agent.py partial run"]);
  expect(await factsOn(page)).toEqual({
    Date: "2026-03-04 05:06 UTC",
    Read: "1 saved trace",
    Command: "/usr/bin/python3 src/agent.py",
  });
});

test("a trace with neither goes by its file, and by when it was linted", async () => {
  const page = await reportOfRun(["lint", "saved"], { "saved/mine.ndjson": traceOf(NAMELESS) })();
  expect(await textsOf(page.locator("h1"))).toEqual(["PASS mine.ndjson"]);
  expect(Object.keys(await factsOn(page))).toEqual(["Linted", "Read"]);
});

test("an interrupted run says what to do before all else, and leads to the scenario that was cut off", async () => {
  const header = { ...t.SCENARIO, rerun: ["acp-check", "--only", "ours/test"] };
  const steps = [t.OPEN, t.prompt(), { event: "end", interrupted: true }];
  const page = await reportOfRun(["lint", "trace"], { trace: traceOf(steps, header) })();
  expect(await page.locator("main section").first().innerText()).toMatch(
    /^Next\s+Run the check again, and let it finish\.[\s\S]*acp-check --only ours\/test/,
  );
  await page.locator("#next a").click();
  expect(await page.locator("h1").textContent()).toContain("ours/test");
});

test("a stop reason that was not judged says why", async () => {
  const gaveUp = (cursor) => ({ event: "timeout", id: cursor.open.at(-1), waitedMs: 10, shortened: true });
  const page = await reportOf([t.OPEN, t.script(), t.prompt(), t.serves("http-500"), gaveUp, t.END])();
  expect(await page.locator("#stops").innerText()).toMatch(/not judged\s+Not judged: acp-check stopped waiting/);
});
