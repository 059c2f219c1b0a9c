// The pages on the API say all that there is, and their examples work.
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { build } from "rolldown";
import { describe, expect, test } from "vitest";
import { check, testRule } from "../../src/index.js";
import { SIGNALS } from "../../src/session/signals.js";
import { shellLine } from "../../src/support/text.js";
import { folderWith, ROOT, rulesOf, SAMPLE } from "../support/cli.js";
import { CURRENT_EXPORTS, DECLARATIONS, membersOf } from "../support/declarations.js";
import * as t from "../support/traces.js";
import { read } from "./markdown.js";

const [API, RULES, TYPES, ARCHITECTURE] = ["api", "writing-rules", "types", "architecture"].map((name) =>
  read(`docs/${name}.md`),
);
const sectionOf = (page, heading) => page.split(/^#+ /m).find((section) => section.startsWith(`${heading}\n`)) ?? "";

describe("the reference", () => {
  test("has a section for every export, with a row for each of its members", () => {
    const declared = CURRENT_EXPORTS.filter((name) => !DECLARATIONS.includes(`export { ${name} }`));
    expect(declared).toContain("check");
    expect(declared.filter((name) => !sectionOf(TYPES, name))).toEqual([]);
    for (const type of declared.filter((name) => DECLARATIONS.includes(`interface ${name} `))) {
      const rows = [...sectionOf(TYPES, type).matchAll(/^\| `(\w+)/gm)].map(([, name]) => name);
      expect(rows, type).toEqual(membersOf(type).map(({ name }) => name));
    }
  });

  test("has every listener", () =>
    expect(
      membersOf("Listeners")
        .map(({ name }) => name)
        .sort(),
    ).toEqual([...SIGNALS].sort()));

  test("has every subject of what a provider would refuse", () => {
    const subjects = [...read("src/rules/provider/types.ts").matchAll(/[=|] "([a-z-]+)"/g)].map(([, name]) => name);
    expect(subjects).toContain("unanswered-call");
    expect(subjects.filter((name) => !read("docs/provider-rules.md").includes(`\`${name}\``))).toEqual([]);
  });

  test("has every folder of the source", () => {
    const folders = readdirSync(join(ROOT, "src")).filter((name) => !name.includes("."));
    expect(folders.filter((name) => !sectionOf(ARCHITECTURE, "Folders").includes(`\`src/${name}\``))).toEqual([]);
  });
});

/** By their first line, which says where they belong. */
const examplesIn = (page) =>
  Object.fromEntries([...page.matchAll(/```[jt]s\n\/\/ (.*?)\n(.*?)```/gs)].map(([, place, text]) => [place, text]));

describe.concurrent("a user's examples", () => {
  const project = folderWith({
    ...examplesIn(API + RULES),
    "test/wrong.mjs": examplesIn(RULES)["test/says-why.mjs"].replace('findings: ["read"]', 'findings: ["edit"]'),
    "agent.sh": `#!/bin/sh\n[ -z "$OPENAI_BASE_URL" ] || set -- --model\nexec ${shellLine(SAMPLE)} "$@"\n`,
  });
  mkdirSync(join(project, "node_modules"));
  symlinkSync(ROOT, join(project, "node_modules/acp-check"));
  symlinkSync("agent.sh", join(project, "my-agent"));
  const node = (...args) => execa(process.execPath, args, { cwd: project, reject: false, all: true });

  test.for([
    ["relint.mjs", /^pass$/],
    ["check-why.mjs", /id: 'ours\/says-why', outcome: 'failed'/],
    ["test/says-why.mjs", /pass 3\n.*fail 0/],
  ])("%s runs", async ([file, printed], { expect }) => {
    const { all, exitCode } = await node(file);
    expect(all).toMatch(printed);
    expect(exitCode).toBe(0);
  });

  test("a wrong case fails as shown", async ({ expect }) => {
    const { all } = await node("test/wrong.mjs");
    for (const line of /```\n(Expected.*?)…/s.exec(RULES)[1].split("\n")) expect(all).toContain(line);
  });
});

describe("a contributor's example", async () => {
  const examples = examplesIn(ARCHITECTURE);
  const folder = folderWith({
    "rule.ts": examples["src/rules/tool/titled.ts"].replaceAll('"../../', `"${ROOT}/src/`),
  });
  const { default: rule } = await import(join(folder, "rule.ts"));

  test("passes its cases", async () => {
    const entry = new Function("t", `return { ${examples["In test/rules/tool.test.ts"]} }`)(t)[rule.id];
    const fails = Object.entries(entry.fails).map(([subject, trace]) => ({ trace, findings: [subject] }));
    const cases = { passes: [{ trace: entry.passes }], fails, unexercised: [{ trace: entry.unexercised }] };
    await expect(testRule(rule, cases)).resolves.toBeUndefined();
  });

  test("is the one rule that its named fault trips", async () => {
    const file = join(folder, "agent.mjs");
    const added = `toolFaults: Faults = { ${examples["In fixtures/faults/tool.ts"]}`;
    const load = (id) => readFileSync(id, "utf8").replace("toolFaults: Faults = {", added);
    await build({
      platform: "node",
      input: join(ROOT, "fixtures/faults/main.ts"),
      plugins: [{ name: "add-fault", load: { filter: { id: /faults\/tool\.ts$/ }, handler: load } }],
      output: { file, codeSplitting: false },
    });
    const command = [process.execPath, file, "blank-title", "--model"];
    const report = await check({ command, scriptedModel: true, only: ["tool/allow"], extraRules: [rule] });
    expect(rulesOf(report)).toEqual([rule.id]);
  });
});
