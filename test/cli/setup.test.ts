import { chmodSync, cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { npxFromGit } from "../../src/cli/invocation.js";
import { platformKey } from "../../src/client/registry/places.js";
import { requireOwn } from "../../src/support/package.js";
import { BIN, cli, folderWith, odd, only, ROOT, reportFrom, SAMPLE } from "../support/cli.js";

const NOISY = [...only("turn/text"), "--", ...odd("says", "nonsense")];

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

describe.concurrent("a rerun line starts this copy from the user's own shell", () => {
  test.for([
    ["a global install", "bin/acp-check", /^acp-check --only/, "bin"],
    ["a project's install", "node_modules/.bin/acp-check", /^npx acp-check --only/],
    ["a package that is linked in with no command", "node_modules/run", /^node \S+bin\/acp-check\.js --only/],
    ["npx's cache", "cache/node_modules/.bin/acp-check", /^node \S+bin\/acp-check\.js --only/],
  ])("%s", async ([, bin, start, onUsersPath = "none"]) => {
    const cwd = folderWith({ "package.json": {} });
    link(BIN, join(cwd, bin));
    if (bin.startsWith("node_modules")) link(ROOT, join(cwd, "node_modules/acp-check"));
    const withPath = (folder) => ({
      cwd,
      reject: false,
      env: { PATH: [join(cwd, folder), process.env.PATH].join(delimiter) },
    });
    const [{ rerun }] = (await reportFrom(NOISY, withPath(dirname(bin)))).report.findings;
    expect(rerun).toMatch(start);
    expect((await execa("sh", ["-c", rerun], withPath(onUsersPath))).stdout).toContain("error  schema/valid");
  });
});

describe.concurrent("a copy that npx installed", () => {
  function installedFrom(address) {
    const cache = folderWith({ "_npx/1/package.json": { dependencies: { "acp-check": address } } });
    return join(cache, "_npx/1/node_modules/acp-check");
  }

  test.for([
    ["github:acme/acp-check#v1", "github:acme/acp-check#v1"],
    ["git+ssh://git@git.test/acp-check.git", "git+ssh://git@git.test/acp-check.git"],
    ["git+https://me:p@ss@git.test/acp-check.git", "git+https://git.test/acp-check.git"],
    ["file:../../acp-check.tgz", undefined],
  ])("from %s is fetched again from %s", ([address, shown]) =>
    expect(npxFromGit(installedFrom(address))?.at(-1)).toBe(shown),
  );

  test("names its repository in init's step for CI, and in a rerun line", async () => {
    const copy = installedFrom("github:acme/acp-check");
    for (const name of ["package.json", ...requireOwn("#package").files.filter((entry) => !entry.includes("*"))])
      cpSync(join(ROOT, name), join(copy, name), { recursive: true });
    link(join(ROOT, "node_modules"), join(copy, "node_modules"));
    const run = (...args) =>
      execa(process.execPath, [join(copy, "bin/acp-check.js"), ...args], { cwd: folderWith(), reject: false });
    const self = "npx --yes --allow-git=root github:acme/acp-check";
    expect((await run("init", "--", ...SAMPLE, "--model")).stdout).toContain(`- run: ${self} --junit acp.xml`);
    expect((await run(...NOISY)).stdout).toContain(`${self} --only turn/text`);
  });
});

test.concurrent("a module imports acp-check in a project that has none", async () => {
  const cwd = folderWith({
    "acp-check.config.json": { modules: ["./ours.mjs"] },
    "ours.mjs":
      'import { defineScenario } from "acp-check"; export const a = defineScenario({ id: "ours/a", summary: "", run: async (driver) => (await driver.open()).prompt("Hi") });',
  });
  expect(await cli([...only("ours/a"), ...odd("instant")], { cwd })).toMatchObject({ exitCode: 0, stderr: "" });
});

test.concurrent("prompt gives the agent its flags with no --, and still takes its own after the command", async () => {
  const { stdout, exitCode } = await cli(["prompt", "Hi", ...SAMPLE, "--model-ends", "refusal", "--model"]);
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining("Right: the model refused")]);
  expect((await cli(["prompt", "Hi", "--modle-ends", "refusal", ...SAMPLE])).stderr).toContain("unknown option");
});

test.concurrent("a report replaces an earlier one that has an execute bit, but no program", async () => {
  const cwd = folderWith({ "report.json": '{"version":1,"verdict":"fail"}', "agent.sh": "#!/bin/sh\n" });
  chmodSync(join(cwd, "report.json"), 0o777);
  const writingTo = (file) => cli(["--json", file, ...only("turn/text"), ...odd("instant")], { cwd });
  expect([(await writingTo("report.json")).exitCode, (await writingTo("agent.sh")).exitCode]).toEqual([0, 2]);
  expect(JSON.parse(readFileSync(join(cwd, "report.json"), "utf8")).verdict).toBe("pass");
});

test.concurrent.for([".windsurf-insiders", ".windsurf-airgap", ".devin", ".devin-next"])(
  "the registry is found in ~/%s",
  async (folder) => {
    const [cmd, ...args] = odd("instant");
    const agents = [{ id: "mine", distribution: { binary: { [platformKey()]: { cmd, args } } } }];
    const HOME = folderWith({ [`${folder}/acp/registry.json`]: { agents } });
    expect((await cli(["--agent", "mine", ...only("turn/text")], { env: { HOME } })).exitCode).toBe(0);
  },
);
