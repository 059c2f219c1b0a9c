import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { withConfig } from "../../src/cli/config.js";
import { shellLine } from "../../src/support/text.js";
import { BIN, cli, faulty, folderWith, ROOT, reportFrom, rulesOf, SAMPLE } from "../support/cli.js";
import { PAGES, read } from "./markdown.js";

const BLOCKS = PAGES.flatMap((page) =>
  [...read(page).matchAll(/```(\w+)\n(.*?)```/gs)].map(([, language, text]) => ({ page, language, text })),
);

/** A command and its output, under a comment that says which agent gave that. */
const TRANSCRIPTS = PAGES.flatMap((page) =>
  [
    ...read(page).matchAll(
      /<!-- Output of the (?:sample agent|fault (\S+))\. -->\n\n```sh\n([^\n]*)\n```\n\n```\n(.*?)```/gs,
    ),
  ].map(([, fault, line, output]) => ({ page, fault, line, output })),
);

const argumentsOf = (line) =>
  line
    .match(/"[^"]*"|\S+/g)
    .slice(1)
    .map((word) => word.replaceAll('"', ""));
const scriptFor = (agent) => `#!/bin/sh\n[ -z "$OPENAI_BASE_URL" ] || set -- --model\nexec ${shellLine(agent)} "$@"\n`;

/** A user's project, holding each example that starts with a file's name. */
const project = folderWith({
  ...Object.fromEntries(
    BLOCKS.flatMap(({ text }) => (/^(\/\/|#) \S+\n/.test(text) ? [[text.split(/\s/)[1], text]] : [])),
  ),
  "package.json": { type: "module" },
  "orders.sql": "",
  "agent.sh": scriptFor(SAMPLE),
});
mkdirSync(join(project, "node_modules"));
symlinkSync("agent.sh", join(project, "my-agent"));
symlinkSync(ROOT, join(project, "node_modules/acp-check"));
symlinkSync(join(ROOT, "node_modules/vitest"), join(project, "node_modules/vitest"));

test("the vitest example passes", async () => {
  const { stdout } = await execa(process.execPath, [join(ROOT, "node_modules/vitest/vitest.mjs"), "run"], {
    cwd: project,
  });
  expect(stdout).toMatch(/Tests +2 passed/);
});

test("the example scenario runs from the config, and its assertion fails", async () => {
  expect(rulesOf((await reportFrom(["--only", "ours"], { cwd: project })).report)).toEqual(["expect/met"]);
});

test("the example scenario files are valid, and those that need no tool of one's own pass", async () => {
  const run = (...flags) => reportFrom(["--scenario", "acp", ...flags], { cwd: project });
  const ids = ["ours/two-sessions", "ours/delegates", "ours/stop-after-tools"];
  const { report, screen } = await run(...ids.flatMap((id) => ["--only", id]));
  expect([report.verdict, readdirSync(join(project, "acp")).length], screen).toEqual(["pass", 5]);
});

const PYTHON = process.env.ACP_CHECK_PYTHON;

test.runIf(PYTHON)("the pytest recipe passes and fails with its files, for a Python agent's own tool", async () => {
  const example = (name) => readFileSync(join(project, name), "utf8");
  const orders = example("acp/orders.yaml").replace("within: 5s", "within: 1m");
  const folder = folderWith({
    "test_acp.py": example("test_acp.py"),
    "acp/orders.yaml": orders,
    "acp/wrong_name.yaml": orders.replace("query_db", "query_bd"),
    "acp/seed.py": "import sqlite3, sys\nsqlite3.connect('shop.db').executescript(open(sys.argv[1]).read())\n",
    "orders.sql": "create table orders (name); insert into orders values ('order 12');",
    "acp-check.config.json": { command: [PYTHON, join(ROOT, "test/agents/shop.py")] },
  });
  const bin = folderWith();
  symlinkSync(BIN, join(bin, "acp-check"));
  const env = { PATH: [bin, dirname(PYTHON), process.env.PATH].join(delimiter) };
  const { stdout } = await execa(PYTHON, ["-m", "pytest", "--color=no", folder], { cwd: bin, env, reject: false });
  expect(stdout).toMatch(/The nearest is "query_db"[\s\S]*FAILED .*\[wrong_name\][\s\S]*1 failed, 1 passed/);
});

test.each(BLOCKS.filter(({ language }) => language === "jsonc"))("a config in $page is valid", async ({ text }) => {
  await expect(
    withConfig({ config: join(folderWith({ "config.json": text }), "config.json") }),
  ).resolves.toHaveProperty("folder");
});

test.each([...new Set(BLOCKS.flatMap(({ text }) => text.match(/^acp-check prompt .*my-agent$/gm) ?? []))])(
  "%s",
  async (line) => {
    expect((await cli(argumentsOf(line), { cwd: project })).stdout).toContain("Right:");
  },
);

test("every output that names its agent is compared with a run", () => {
  expect(TRANSCRIPTS).toHaveLength(PAGES.flatMap((page) => read(page).match(/<!-- Output/g) ?? []).length);
});

test.each(TRANSCRIPTS)("$page shows the real output of $line", async ({ fault, line, output }) => {
  const cwd = folderWith({ "agent.sh": scriptFor(fault ? faulty(fault) : SAMPLE) });
  symlinkSync("agent.sh", join(cwd, "my-agent"));
  const { stdout } = await cli(argumentsOf(line), { cwd });
  // Times, request numbers, line breaks and the way to start acp-check may differ.
  // A page writes … for what it leaves out.
  const plain = (text) =>
    text
      .replace(/[\d.]+ m?s\b/g, "TIME")
      .replace(/model request \d+/g, "model request")
      .replace(/Rerun .*? --only/g, "Rerun --only")
      .replace(/\s+/g, " ");
  let rest = plain(stdout);
  for (const piece of output.split("…").map((text) => plain(text).trim())) {
    expect(rest).toContain(piece);
    rest = rest.slice(rest.indexOf(piece) + piece.length);
  }
});
