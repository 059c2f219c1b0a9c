import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { beforeAll, expect, test } from "vitest";
import { convert } from "xmlbuilder2";
import { shellLine } from "../../src/support/text.js";
import { cli, folderWith, odd } from "../support/cli.js";

const NASTY = "\u001b[2J\n::error::x ##[error]y <b>&amp;]]>|[a](http://b) `c` @d \u202e'$(e)";
const cwd = folderWith();
const read = (name) => readFileSync(join(cwd, name), "utf8");
let screen;

beforeAll(async () => {
  const flags = ["--only", "turn/text", "--json", "report.json", "--junit", "report.xml"];
  ({ stdout: screen } = await cli([...flags, ...odd("says", NASTY)], {
    cwd,
    env: { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: join(cwd, "summary.md") },
  }));
});

test("the terminal gets no escape, and the only workflow command is ours", () => {
  for (const active of ["\u001b", "\u202e", "##["]) expect(screen).not.toContain(active);
  expect(
    screen.split("\n").filter((line) => line.trim().startsWith("::") && !line.startsWith("::notice title=acp-check::")),
  ).toEqual([expect.stringMatching(/^::error title=schema\/valid/)]);
});

test("the JSON report keeps the text exactly", () => {
  expect(JSON.parse(read("report.json")).agent.name).toBe(NASTY);
  expect(read("report.json")).not.toContain("##[");
});

test("JUnit is well formed, counts what it holds, and skips the unexercised", () => {
  const suite = convert(read("report.xml"), { format: "object" }).testsuites.testsuite;
  const count = (tag) => String(suite.testcase.filter((testCase) => tag in testCase).length);
  expect(suite).toMatchObject({ "@tests": count("@name"), "@failures": "1", "@skipped": count("skipped") });
  expect(suite.testcase.find((testCase) => testCase["@name"] === "cancel/stop-reason")).toHaveProperty("skipped");
  expect(read("report.xml")).toContain("&lt;b&gt;&amp;amp;]]&gt;");
});

test("the step summary has no Markdown or HTML of the agent's", () => {
  expect(read("summary.md")).toContain("\\<b\\>\\&amp;\\]\\]\\>\\|\\[a\\]\\(http:<!-- -->//b\\) \\`c\\` @<!-- -->d");
});

test("a rerun line gives a shell the same words", async () => {
  const words = ["a b", "it's", "$(echo no)", "", "*", "`x`;y"];
  expect((await execa("sh", ["-c", `printf '%s\\n' ${shellLine(words)}`])).stdout.split("\n")).toEqual(words);
});
