import { chmodSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { platformKey } from "../../src/desktop/registry/places.js";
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
  const cwd = folderWith({ "report.json": '{"version":1}', "agent.sh": "#!/bin/sh\n" });
  chmodSync(join(cwd, "report.json"), 0o777);
  const writingTo = (file) => cli(["--json", file, ...only("turn/text"), ...odd("instant")], { cwd });
  expect([(await writingTo("report.json")).exitCode, (await writingTo("agent.sh")).exitCode]).toEqual([0, 2]);
  expect(JSON.parse(readFileSync(join(cwd, "report.json"), "utf8")).verdict).toBe("pass");
});

test.concurrent.for([".windsurf-insiders", ".windsurf-airgap", ".devin"])(
  "the registry is found in ~/%s",
  async (folder) => {
    const [cmd, ...args] = odd("instant");
    const agents = [{ id: "mine", distribution: { binary: { [platformKey()]: { cmd, args } } } }];
    const HOME = folderWith({ [`${folder}/acp/registry.json`]: { agents } });
    expect((await cli(["--agent", "mine", ...only("turn/text")], { env: { HOME } })).exitCode).toBe(0);
  },
);

describe.concurrent("the action's args", () => {
  const action = (ACP_CHECK_ARGS) =>
    execa(process.execPath, [join(ROOT, "scripts/action.js")], { reject: false, env: { ACP_CHECK_ARGS } });

  test("are split at spaces outside quotes, and never expanded", async () => {
    const words = odd("tells-env", "SAID")
      .map((word) => `'${word}'`)
      .join("\n");
    expect((await action(`prompt Hi --env SAID="$HOME 'and' $(id)" -- ${words}`)).stdout).toContain(
      "$HOME 'and' $(id) in ",
    );
  });

  test("may not leave a quote open", async () =>
    expect(await action('--only "turn')).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("never closed"),
    }));
});
