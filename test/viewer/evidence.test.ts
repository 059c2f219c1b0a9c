import { statSync } from "node:fs";
import { expect } from "vitest";
import { followEveryLink } from "../support/browser.js";
import { faulty, only } from "../support/cli.js";
import * as t from "../support/traces.js";
import { card, followEvidence, reportOf, reportOfRun, test, textsOf } from "./viewer.js";

const piece = (text, more = {}) => t.update("agent_message_chunk", { content: { type: "text", text }, ...more });
const inTurn = (...steps) => [t.OPEN, t.prompt(), t.chunk(), steps, t.stop()];
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test("evidence in the seventh chunk opens the seventh chunk, with its field marked", async () => {
  const chunks = many(30, (index) => piece(`word${index + 1} `, index === 6 ? { messageId: 12345 } : {}));
  const page = await reportOf([t.OPEN, t.prompt(), chunks, t.stop()])();
  await followEvidence(page, "schema/valid");
  expect(await page.getByLabel("Chunk").inputValue()).toBe("7");
  expect(await page.locator(".json").textContent()).toContain('"word7 "');
  expect(await textsOf(page.locator(".fault"))).toEqual(['"messageId": 12345']);
  await page.getByRole("button", { name: "Next" }).click();
  expect(await page.locator(".json").textContent()).toContain('"word8 "');
  expect(await page.locator(".fault").count()).toBe(0);
});

const BAD_BYTES = Buffer.from(piece("caf?").line.replace("?", "\xe9"), "latin1");
const MARKED = {
  "schema/unknown-field": [piece("x", { "a/b": { c: 1 } }), '"a/b": { "c": 1 }'],
  "tool/absolute-paths": [
    t.toolCall({ locations: [{ path: "/a" }, { path: "b" }], rawInput: { path: "b" } }),
    '"path": "b"',
  ],
  "schema/values": [
    t.toolUpdate({
      status: "completed",
      locations: [
        { path: "/a", line: 1 },
        { path: "/a", line: 0 },
      ],
    }),
    '"line": 0',
  ],
  "jsonrpc/envelope": [t.raw(piece("x").line.replace('"2.0"', '"2.0","jsonrpc":2')), '"jsonrpc": 2'],
  "desktop/no-terminal": [t.asks("terminal/create", { command: "ls" }), '"method": "terminal/create"'],
  "transport/utf8": [t.raw(BAD_BYTES.toString(), { base64: BAD_BYTES.toString("base64") }), '"caf\ufffd"'],
  "transport/stdout-json": [t.raw('{"jsonrpc":"2.0","params":{"used":NaN}}'), "NaN"],
};
const marked = reportOf(inTurn(Object.values(MARKED).map(([step]) => step)));

test.for(Object.entries(MARKED))("%s marks what is at fault, and nothing else", async ([rule, [, fault]]) => {
  const page = await marked();
  await followEvidence(page, rule);
  expect(await textsOf(page.locator(".fault"))).toEqual([fault]);
});

test("a message is shown with the keys, numbers and escapes that were sent", async () => {
  const page = await reportOf(inTurn(t.raw('{"id":9007199254740993,"result":{"a":[],"a":1.0,"b":"\\u0041"}}')))();
  await followEvidence(page, "jsonrpc/envelope");
  expect(await page.locator(".json").textContent()).toBe(
    '{\n  "id": 9007199254740993,\n  "result": {\n    "a": [],\n    "a": 1.0,\n    "b": "\\u0041"\n  }\n}',
  );
});

const wide = (length) => t.toolCall({ rawInput: "a".repeat(length), status: "started", rawOutput: "z".repeat(length) });

test("a message of 80,000 characters is whole, and opens at its fault", async () => {
  const page = await reportOf(inTurn(wide(40_000)))();
  await followEvidence(page, "schema/valid");
  expect(JSON.parse(await page.locator(".json").textContent())).toEqual(JSON.parse(wide(40_000).line));
  const [box, fault] = await Promise.all([".json", ".fault"].map((part) => page.locator(part).boundingBox()));
  expect(fault.y).toBeGreaterThan(box.y);
  expect(fault.y + fault.height).toBeLessThan(Math.min(800, box.y + box.height));
});

test("a message of 4,000,000 characters is uncut around its fault, and says in place what it lacks", async () => {
  const page = await reportOf(inTurn(wide(2_000_000)))();
  await followEvidence(page, "schema/valid");
  expect(await textsOf(page.locator(".fault"))).toEqual(['"status":"started"']);
  const shown = await page.locator(".json").textContent();
  expect(shown).toContain(`${"a".repeat(9000)}","status":"started","rawOutput":"${"z".repeat(9000)}`);
  const cuts = await textsOf(page.locator(".cut"));
  const leftOut = cuts.map((cut) => Number(/^([\d,]+) characters left out/.exec(cut)[1].replaceAll(",", "")));
  expect(shown.length - cuts.join("").length + leftOut[0] + leftOut[1]).toBe(wide(2_000_000).line.length);
});

test("in a conversation too long for the file, a cited message is whole, and each gap is counted in place", async () => {
  const filler = many(400, () => t.update("usage_update", { used: 1, size: 2, _meta: { x: "x".repeat(40_000) } }));
  const steps = inTurn(filler, t.chunk("just before"), piece("x", { messageId: 12345 }), filler);
  const report = reportOf(steps);
  const page = await report();
  expect(await followEveryLink(page)).toBe(2);
  await followEvidence(page, "schema/valid");
  expect(await textsOf(page.locator(".fault"))).toEqual(['"messageId": 12345']);
  expect(await page.locator(".card:focus").textContent()).toContain("just before");
  const gaps = (await textsOf(page.locator(".left-out"))).map((gap) =>
    Number(/^(\d+) events left out to keep/.exec(gap)[1]),
  );
  expect(gaps).toHaveLength(2);
  const [, rows, leftOut] = /^(\d+) rows\. (\d+) events left out/.exec(await page.locator(".status p").textContent());
  expect(Number(leftOut)).toBe(gaps[0] + gaps[1]);
  // Two rows stand for the gaps, and one for two chunks.
  expect(Number(rows) - 2 + 1 + Number(leftOut)).toBe(t.eventsOf(steps).length);
  expect(statSync(await report.path()).size).toBeLessThan(1_000_000);
});

test("with no room for a temporary file, the page has a conversation's end, and says what it lacks", async () => {
  const chunks = many(10_000, () => t.chunk());
  const trace = t.ndjson(inTurn(chunks, t.raw("noise"), chunks, piece("x", { messageId: 12345 })));
  const page = await reportOfRun(["lint", "trace"], { trace }, { env: { TMPDIR: "/no/such/folder" } })();
  await followEvidence(page, "schema/valid");
  expect(await textsOf(page.locator(".fault"))).toEqual(['"messageId": 12345']);
  await page.goBack();
  await followEvidence(page, "transport/stdout-json");
  expect(await page.locator(".status p").textContent()).toMatch(
    /because a temporary file could not be written.*is not in this file/,
  );
});

test("for a turn after a cancel that a provider would refuse, the call without a result is marked in what was sent", async () => {
  const flags = [...only("cancel/permission"), "--scripted-model", "--repeat", "1"];
  const page = await reportOfRun([...flags, "--", ...faulty("dangling-tool-call"), "--model"])();
  expect(await card(page, "model/tool-pairing").textContent()).toContain("messages[1] (assistant) has no result");
  await followEvidence(page, "model/tool-pairing");
  expect(await textsOf(page.locator(".history b"))).toEqual(["[0] user", "[1] assistant", "[2] user"]);
  expect(await page.locator(".history li:nth-child(2) .fault").textContent()).toMatch(
    /^call shell; id call_\w+.*at fault.*"command"/,
  );
  expect(await page.locator(".served").textContent()).toContain('finish reason "stop"');
  await page.getByText("As JSON").click();
  expect(JSON.parse(await page.locator(".json .fault").textContent())).toMatchObject({ kind: "call", name: "shell" });
});
