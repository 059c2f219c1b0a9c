import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { withConfig } from "../../src/cli/config.js";
import { shellLine } from "../../src/support/text.js";
import { cli, folderWith, ROOT, reportFrom, rulesOf, SAMPLE } from "../support/cli.js";

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const BLOCKS = PAGES.flatMap((page) =>
  [...read(page).matchAll(/```(\w+)\n(.*?)```/gs)].map(([, language, text]) => ({ page, language, text })),
);

/** A user's project, holding each example that starts with a file's name. */
const project = folderWith({
  ...Object.fromEntries(
    BLOCKS.flatMap(({ text }) => (/^(\/\/|#) \S+\n/.test(text) ? [[text.split(/\s/)[1], text]] : [])),
  ),
  "package.json": { type: "module" },
  "agent.sh": `#!/bin/sh\n[ -z "$OPENAI_BASE_URL" ] || set -- --model\nexec ${shellLine(SAMPLE)} "$@"\n`,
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

test("the example scenario and rule run from the config", async () => {
  expect(rulesOf((await reportFrom(["--only", "ours"], { cwd: project })).report)).toEqual(["ours/no-sorry"]);
});

test("the example scenario files are valid, and those that need no tool of one's own pass", async () => {
  const run = (...flags) => reportFrom(["--scenario", "acp", ...flags], { cwd: project });
  const { report, screen } = await run("--only", "ours/two-sessions", "--only", "ours/delegates");
  expect([report.verdict, readdirSync(join(project, "acp")).length], screen).toEqual(["pass", 4]);
});

test.each(BLOCKS.filter(({ language }) => language === "jsonc"))("a config in $page is valid", async ({ text }) => {
  await expect(
    withConfig({ config: join(folderWith({ "config.json": text }), "config.json") }),
  ).resolves.toHaveProperty("folder");
});

test.each([...new Set(BLOCKS.flatMap(({ text }) => text.match(/^acp-check prompt .*my-agent$/gm) ?? []))])(
  "%s",
  async (line) => {
    const words = line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
    expect((await cli(words.slice(1), { cwd: project })).stdout).toContain("Right:");
  },
);

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const broken = [...read(page).matchAll(/\]\((?!http)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
    const target = file ? join(dirname(page), file) : page;
    return (
      !existsSync(join(ROOT, target)) ||
      (anchor && !read(target).toLowerCase().replaceAll(" ", "-").includes(`#-${anchor}\n`))
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
