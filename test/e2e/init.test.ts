import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { withConfig } from "../../src/cli/config.js";
import { BIN, cli, folderWith, odd, only, outcomeOf, ROOT, reportFrom, SAMPLE, unfamiliar } from "../support/cli.js";
import { workaday } from "../support/workaday.js";

const CONFIG = "acp-check.config.json";

async function init(words, { cwd = folderWith(), env = {} } = {}) {
  const { stdout, stderr, exitCode } = await cli(["init", ...words], { cwd, env, stdin: "ignore" });
  const path = join(cwd, CONFIG);
  return {
    stdout,
    stderr,
    exitCode,
    cwd,
    path,
    config: existsSync(path) ? await withConfig({ config: path }) : undefined,
  };
}

describe.concurrent("finds where the agent asks, and writes a config with which that is checked", () => {
  test.for([
    ["asks-in-mode", { mode: "careful" }, 'asks in the mode "careful"'],
    ["asks-by-option", { set: { approvals: "on" } }, 'asks with the option "approvals" set to "on"'],
    [
      "asks-if-escalated",
      { modelTools: { shell: { arguments: { sandbox: "require_escalated" } } } },
      'asks for a command that has "sandbox"',
    ],
  ])("%s", async ([habit, choices, words]) => {
    const { stdout, exitCode, config, cwd, path } = await init(["--", ...unfamiliar(habit)]);
    expect([exitCode, config], stdout).toMatchObject([
      0,
      { command: unfamiliar(habit), scriptedModel: true, ...choices },
    ]);
    for (const line of [words, "in the dialect openai-chat", "shell: shell", "bin/acp-check.js", "docs/ci.md"])
      expect(stdout).toContain(line);
    expect(readFileSync(path, "utf8")).toMatch(/\/\/ .+\n {2}"scriptedModel"/);
    const uncommented = folderWith({ [CONFIG]: readFileSync(path, "utf8").replaceAll('// "', '"') });
    expect(await withConfig({ config: join(uncommented, CONFIG) })).toMatchObject({ strict: true });
    expect(outcomeOf((await reportFrom(only("tool/reject"), { cwd })).report, "permission/honoured")).toBe("passed");
  });
});

test.concurrent("says when the agent never asks, and prompts no other provider to find out", async () => {
  const PROMPT_LOG = join(folderWith(), "log");
  const { stdout, exitCode } = await init(unfamiliar(), { env: { PROMPT_LOG } });
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining("It did not ask in any of the 5 settings tried")]);
  expect(readFileSync(PROMPT_LOG, "utf8")).toBe("ours\n".repeat(6));
});

describe.concurrent("stops at the first obstacle, and a plain run says the same", () => {
  test.for([
    ["own-url", "Model", "A paid model wrote this", "--env NAME={modelUrl}/v1"],
    ["no-provider", "Model", "No providers configured", "--copy-home"],
    ["odd-route", "Model", "sent POST /v1/complete", "OpenAI's chat completions"],
    ["browser-login", "Login", "Authentication required", "--copy-home"],
  ])("%s", async ([habit, step, saw, next]) => {
    const { stdout, exitCode, config } = await init(unfamiliar(habit));
    const [, seen, advice] = new RegExp(`stop +${step} +(.*)\\n\\nNext +(.*)`).exec(stdout) ?? [];
    expect([exitCode, config, seen, advice], stdout).toEqual([
      3,
      undefined,
      expect.stringContaining(saw),
      expect.stringContaining(next),
    ]);
    const { report, screen } = await reportFrom(unfamiliar(habit));
    expect([report.verdict, report.notices.join(" ")]).toEqual(["inconclusive", `${seen} ${advice}`]);
    expect(screen.replace(/^ +Rerun .*/gm, "")).not.toContain("--scripted-model");
  });
});

test.concurrent("names a program that does not speak ACP, and one that is silent", async () => {
  expect((await init(unfamiliar("no-acp"))).stdout).toMatch(
    /stop +ACP +The agent exited with code 1 .*unknown command.*\n\nNext .*--acp/,
  );
  expect((await init(["cat"])).stdout).toMatch(/Next .*ACP mode/);
  expect((await init([process.execPath, "agnt.js"])).stdout).toMatch(/Cannot find module.*\n\nNext +Mend that/);
  const silent = await init(["--startup-timeout", "1s", ...odd("never-reads")]);
  expect(silent.stdout).toMatch(/had not answered initialize after 1 s.*\n\nNext .*--startup-timeout/);
});

test.concurrent("logs in by a method that takes a key", async () =>
  expect((await init(unfamiliar("key-login"))).config).toMatchObject({ authMethod: "api-key" }));

test.concurrent("never falls back to the user's HOME, and keeps the copies that it is given", async () => {
  const env = { HOME: folderWith({ library: "" }) };
  expect(await init(unfamiliar("needs-home"), { env })).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining("--copy-home"),
  });
  const { config } = await init(["--copy-home", "library", "--allow-host", "a.test", ...unfamiliar("needs-home")], {
    env,
  });
  expect(config).toMatchObject({ copyHome: ["library"], allowHosts: ["a.test"] });
  const own = await init(["--own-home", ...unfamiliar("needs-home")], { env });
  expect([own.config.home, own.stdout]).toEqual([false, expect.stringContaining("in your own HOME")]);
});

test.concurrent("gives a key that the agent names, also while it looks for a setting", async () => {
  const { config, stdout } = await init(unfamiliar("wants-key", "asks-in-mode"));
  expect([config.mode, stdout]).toEqual(["careful", expect.stringContaining("a dummy UNFAMILIAR_API_KEY")]);
});

test.concurrent("succeeds on an agent with no model, and says what cannot be checked", async () => {
  const { exitCode, stdout, config, cwd } = await init(SAMPLE);
  expect([exitCode, config.scriptedModel, stdout]).toEqual([
    0,
    undefined,
    expect.stringMatching(/note +Model +It answered with no model/),
  ]);
  expect(stdout).not.toContain("reaches the scripted model");
  expect((await cli(only("turn/text"), { cwd })).exitCode).toBe(0);
});

test.concurrent("shows the whole reason of an error, and advises only what fits it", async () => {
  expect((await init(workaday("key=ACME_CREDENTIALS"))).stdout).toContain("ACME_CREDENTIALS is not set");
  const daemonless = await init([process.execPath, "-e", "throw new Error('connect ECONNREFUSED 127.0.0.1:4000')"]);
  expect(daemonless.stdout).toMatch(/ECONNREFUSED 127.0.0.1:4000.*\n\nNext +It cannot connect to a service/);
  expect(daemonless.stdout).not.toContain("--acp");
});

test.concurrent("says what it saw: the version, a tool that did not run, and tools that it does not know", async () => {
  expect((await init(["--protocol", "2", ...SAMPLE, "--model"])).stdout).toContain("speaks protocol v2");
  const { stdout } = await init(workaday("tools"));
  expect(stdout).toMatch(/note +Tools +Not recognised .*: query_orders\./);
  expect(stdout).toMatch(/note +Tools +The harmless tool .* did not run/);
});

test.concurrent("lists the tools, and the line to write, when it finds no shell", async () =>
  expect((await init(unfamiliar("odd-tools"))).stdout).toContain(
    'It offers do_it. If it has such a tool among them, add to the config: "modelTools": { "shell": { "name": "<its shell tool>" }, "write": {',
  ));

test.concurrent("keeps the flags that made it work, but no secret", async () => {
  const flags = ["--env", "UNFAMILIAR_URL={modelUrl}/v1", "--env", "UNFAMILIAR_API_KEY=s3cret-0123456789"];
  const { config, stdout, path } = await init([
    ...flags,
    "--mode",
    "careful",
    ...unfamiliar("own-url", "asks-in-mode"),
  ]);
  expect(config).toMatchObject({ env: { UNFAMILIAR_URL: "{modelUrl}/v1" }, mode: "careful" });
  expect(readFileSync(path, "utf8") + stdout).not.toContain("s3cret");
  expect(stdout).toContain("set UNFAMILIAR_API_KEY in your environment");
});

test.concurrent("tries a config that is there, leaves it as it is, and says what to add", async () => {
  const text = `\ufeff// Mine\r\n${JSON.stringify({ command: unfamiliar("asks-in-mode"), scriptedModel: true, rules: { "ours/x": "off" } })}\r\n`;
  const { stdout, exitCode, path } = await init([], { cwd: folderWith({ [CONFIG]: text }) });
  expect([exitCode, readFileSync(path, "utf8")], stdout).toEqual([0, text]);
  expect(stdout.match(/^ {2}".*/gm)).toEqual(['  "mode": "careful",']);
});

test.concurrent("a config in another folder finds the agent, and a project's own install is run through npx", async () => {
  const cwd = folderWith({
    "agent.sh": `#!/bin/sh\nexec "${unfamiliar("asks-in-mode").join('" "')}"\n`,
    "ci/.keep": "",
  });
  mkdirSync(join(cwd, "node_modules/.bin"), { recursive: true });
  symlinkSync(BIN, join(cwd, "node_modules/.bin/acp-check"));
  symlinkSync(ROOT, join(cwd, "node_modules/acp-check"));
  const { stdout } = await init(["--config", "ci/acp.json", "./agent.sh"], { cwd });
  expect(stdout).toContain("  npx acp-check --config ci/acp.json\n");
  expect(stdout).toContain("- run: npx --no-install acp-check --config ci/acp.json --junit");
  expect((await cli(["--config", "ci/acp.json", ...only("turn/text")], { cwd })).exitCode).toBe(0);
});

test.concurrent.for([
  [[], "No agent to try"],
  [["./missing"], "Cannot start"],
  [["--config", "no/such.json", "true"], "does not exist"],
])("%j is bad usage", async ([words, message]) =>
  expect(await init(words)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message), config: undefined }),
);
