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
import { CURRENT_EXPORTS, membersOf, VIEWS } from "../support/declarations.js";
import * as t from "../support/traces.js";

const [API, RULES, ARCHITECTURE] = ["api", "writing-rules", "architecture"].map((name) =>
  readFileSync(join(ROOT, `docs/${name}.md`), "utf8"),
);
const sectionOf = (page, heading) => page.split(/^#+ /m).find((section) => section.startsWith(`${heading}\n`)) ?? "";
/** The names in the first column of a section's tables. */
const rowsIn = (section) =>
  [...section.matchAll(/^\| (.*?) \|/gm)].flatMap(([, cell]) => [...cell.matchAll(/`(\w+)/g)].map(([, name]) => name));

describe("the reference", () => {
  test("names every export", () => {
    const isNamed = (name) => API.includes(`\`${name}\``) || RULES.includes(`### ${name}\n`);
    expect(CURRENT_EXPORTS).toContain("check");
    expect(CURRENT_EXPORTS.filter((name) => !isNamed(name))).toEqual([]);
  });

  test("has every listener, with the type of what it gets", () => {
    const documented = [...sectionOf(RULES, "Listeners").matchAll(/^\| `(\w+)` \| \[`(\w+)`\]/gm)];
    const declared = membersOf("Listeners").map(({ name, line }) => [name, /: (\w+)\) =>/.exec(line)[1]]);
    expect(documented.map(([, name, type]) => [name, type])).toEqual(declared);
    expect(declared.map(([name]) => name).sort()).toEqual([...SIGNALS].sort());
  });

  test.each([
    ["Options", ["LintOptions", "CheckOptions"], API],
    ["Scenarios and rules", ["ScenarioInfo", "Scenario"], API],
    ["Driver", ["Driver", "InitializeOptions"], API],
    ["Connection", ["Connection", "RequestOptions"], API],
    ["Session", ["Session"], API],
    ["Running turn", ["RunningTurn", "CancelOptions"], API],
    ["The result of a turn", ["TurnResult"], API],
    ["Model steps", ["ModelStep"], API],
    ["Jobs", ["JobOptions", "Job"], API],
    ["The rule", ["RuleInfo", "Rule", "RuleContext", "Fault"], RULES],
    ["The rule tester", ["RuleCases", "RuleCase", "SkippedCase", "ExpectedFinding"], RULES],
    ["Trace builders", ["TraceBuilders"], RULES],
    ["Excerpt", ["Evidence"], RULES],
    ...VIEWS.map((type) => [type, [type], RULES]),
  ])("has, under %s, exactly the members of %s", (heading, types, page) => {
    const members = types.flatMap(membersOf).map(({ name }) => name);
    expect(rowsIn(sectionOf(page, heading)).sort()).toEqual(members.sort());
  });

  test("has every option of a prompt", () =>
    expect(rowsIn(sectionOf(API, "Options of a prompt"))).toEqual(
      expect.arrayContaining(membersOf("PromptOptions").map(({ name }) => name)),
    ));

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
    ["verbs.mjs", /\/\/ (\{ ranEarly.*)/.exec(API)[1]],
    ["check-why.mjs", /id: 'ours\/says-why', outcome: 'failed'/],
    ["test/says-why.mjs", /pass 3\n.*fail 0/],
    ["test/both-versions.mjs", /^$/],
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
