import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, folderWith, reportFrom } from "../support/cli.js";
import * as t from "../support/traces.js";

const FAULTY = t.ndjson([t.raw("Hello"), t.PLAIN]);
const linted = (text, flags = []) =>
  reportFrom(["lint", "a trace.ndjson", ...flags], { cwd: folderWith({ "a trace.ndjson": text }) });

test("a trace with a BOM, CRLF, comments and blank lines reads as a clean one does", async () => {
  const [clean, saved] = await Promise.all([
    linted(FAULTY),
    linted(`\ufeff// Ours\n\n${FAULTY}\n# End`.replaceAll("\n", "\r\n")),
  ]);
  expect(saved.report).toEqual(clean.report);
  expect(clean.exitCode).toBe(1);
});

test("a cut-off last line is left out, and said to be", async () => {
  const { report } = await linted(`${t.ndjson(t.PLAIN)}{"t":9,"fr`);
  expect(report).toMatchObject({ verdict: "pass", notices: [expect.stringContaining("cut off")] });
});

test.each([
  ["a comma after its last line", `${FAULTY.trimEnd()},\n`, /trace:\d+: not a trace line/],
  ["its format as text", `{"acpCheckTrace":"1"}\n${FAULTY}`, /trace:1: "acpCheckTrace" must be/],
])("a trace with %s is refused", async (_, trace, message) =>
  expect(await cli(["lint", "trace"], { cwd: folderWith({ trace }) })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(message),
  }),
);

test("a broken line in the middle is refused by its number", async () => {
  const { stderr, exitCode } = await cli(["lint", "trace"], {
    cwd: folderWith({ trace: FAULTY.replace("\n", '\n{"t":\n') }),
  });
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining("trace:2:")]);
});

test("a baseline is made, holds, keeps its comments and reasons, and is pruned", async () => {
  const cwd = folderWith({ one: FAULTY, two: t.ndjson([t.raw("Hello"), t.PLAIN, t.raw("[]")]) });
  const run = (trace, ...flags) => cli(["lint", trace, "--baseline", "known.json", ...flags], { cwd });
  const path = join(cwd, "known.json");
  expect((await run("one", "--update-baseline")).exitCode).toBe(0);
  const edited = readFileSync(path, "utf8").replace('"scenario": "one"', '"reason": "Our logger" // see the wiki');
  writeFileSync(path, `\ufeff${edited.replaceAll("\n", "\r\n")}`);
  expect(await run("one")).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("Our logger") });
  expect((await run("two")).exitCode).toBe(1);
  await run("two", "--update-baseline");
  writeFileSync(join(cwd, "two"), FAULTY);
  expect((await run("two")).stdout).toContain("transport/stdout-json (batch) no longer occurs");
  await run("two", "--update-baseline");
  expect(readFileSync(path, "utf8")).toMatch(/Our logger" \/\/ see the wiki/);
  expect(readFileSync(path, "utf8")).not.toContain("batch");
  expect((await run("two")).exitCode).toBe(0);
});
