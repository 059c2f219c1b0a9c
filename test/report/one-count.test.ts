import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { convert } from "xmlbuilder2";
import { cli, folderWith } from "../support/cli.js";
import * as t from "../support/traces.js";

const ending = (what) => [t.script(), t.prompt(), t.serves(what), t.chunk(), t.stop()];
const stopped = (moment) => [t.HELD, t.chunk(), t.cancel(moment), t.modelEnds(true), t.stop()];
const invalid = [t.prompt(), t.chunk(), t.update("plan", { entries: 1 }), t.update("usage_update", {}), t.stop()];
// One Stop bug at three moments and two invalid updates are three errors. One finish reason under two rules is a warning.
const STEPS = [t.OPEN, ["mid-stream", "twice", "tool"].map(stopped), invalid, ["max-tokens", "refusal"].map(ending)];
const OF_FILE = `${JSON.stringify({ ...t.SCENARIO, file: "test.yaml" })}\n`;

test.each([
  ["a recording", "", []],
  ["a scenario file's trace", OF_FILE, []],
  ["a strict run", "", ["--strict"]],
])("every report of %s gives the same count", async (_, header, flags) => {
  const cwd = folderWith({ "a.ndjson": header + t.ndjson([STEPS, t.END]) });
  const outputs = ["--json", "a.json", "--junit", "a.xml", "--html", "a.html", ...flags];
  const env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: join(cwd, "a.md"), NO_COLOR: "1" };
  const { stdout } = await cli(["lint", "a.ndjson", ...outputs], { cwd, env });
  const [json, xml, html, markdown] = ["json", "xml", "html", "md"].map((kind) =>
    readFileSync(join(cwd, `a.${kind}`), "utf8"),
  );
  const { causes, findings } = JSON.parse(json);
  const tally = (text, pattern) =>
    ["error", "warning"].map((word) => text.match(new RegExp(pattern.replace("WORD", word), "gm"))?.length ?? 0);
  const said = (text) => /(\d+) errors?, (\d+) warnings?,/.exec(text).slice(1).map(Number);
  const counts = {
    json: ["error", "warning"].map((word) => causes.filter(({ severity }) => severity === word).length),
    blocks: tally(stdout, "^WORD "),
    lastLine: said(stdout),
    summary: said(markdown),
    summaryRows: tally(markdown, "^\\| WORD "),
    page: said(html),
    cards: tally(html, '<summary id="finding-\\d+"><span class="tag WORD"'),
  };
  expect(findings.length).toBeGreaterThan(causes.length + 2);
  expect(counts).toEqual(Object.fromEntries(Object.keys(counts).map((name) => [name, [3, 1]])));
  expect(html).toContain("3 errors fail the run");

  const failing = flags.length > 0 ? 4 : 3;
  const { testsuite } = convert(xml, { format: "object" }).testsuites;
  expect(tally(stdout, "^::WORD ")).toEqual([failing, 4 - failing]);
  expect([Number(testsuite["@failures"]), tally(xml, '<failure type="WORD"')]).toEqual([failing, [3, failing - 3]]);
  // A rule that found a fault is never shown as passed.
  const stopReason = testsuite.testcase.find((one) => one["@name"] === "cancel/stop-reason");
  expect(stopReason.failure ?? stopReason.skipped).toBeDefined();
  expect(new Set(testsuite.testcase.map((one) => one["@name"])).size).toBe(Number(testsuite["@tests"]));
});
