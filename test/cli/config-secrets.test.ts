import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterEach, expect, test, vi } from "vitest";
import { withoutSecrets } from "../../src/cli/starter-secrets.js";
import { withSecrets } from "../../src/run/secret-references.js";
import { BIN, cli, folderWith, only, SAMPLE } from "../support/cli.js";

const CONFIG = "acp-check.config.json";
const KEY = `sk-${"Made0Up".repeat(4)}`;
afterEach(() => vi.unstubAllEnvs());

test.each([
  [["--password", "pw"], ["--password", "{AGENT_PASSWORD}"], { AGENT_PASSWORD: "pw" }],
  [["--db-password=1234"], ["--db-password={AGENT_DB_PASSWORD}"], { AGENT_DB_PASSWORD: "1234" }],
  [["-k", KEY, KEY], ["-k", "{AGENT_SECRET}", "{AGENT_SECRET}"], { AGENT_SECRET: KEY }],
  [["--auth", "a b$&"], ["--auth", "{AGENT_AUTH}"], { AGENT_AUTH: "a b$&" }],
  [
    ["--header", "X-Auth: abc", "postgres://me:pw@host/db"],
    ["--header", "X-Auth: {AGENT_SECRET}", "postgres://{AGENT_SECRET_2}@host/db"],
    { AGENT_SECRET: "abc", AGENT_SECRET_2: "me:pw" },
  ],
])("the arguments %j are written with references, which give them back", (command, written, env) => {
  const { starter } = withoutSecrets({ command });
  expect(starter).toEqual({ command: written, secrets: Object.keys(env) });
  expect(withSecrets({ ...starter, command: written, env }).command).toEqual(command);
});

test("what is no secret is written as it is", () => {
  const starter = {
    command: [
      "agent",
      "--max-tokens",
      "4096",
      "--api-key-file",
      "./key.txt",
      "--model",
      "Qwen3-Coder-480B-A35B-Instruct",
    ],
    env: { OPENAI_API_KEY: "dummy", TOKEN_URL: "{modelUrl}/token", AUTH_METHOD: "api-key" },
  };
  expect(withoutSecrets(starter)).toEqual({ starter, advice: [] });
});

test("a variable that holds the secret is referred to, and one that holds another is not", () => {
  vi.stubEnv("MY_PASSWORD", "made-up-password");
  vi.stubEnv("MY_API_KEY", "the-real-one");
  const { starter, advice } = withoutSecrets({
    command: ["agent", "-p", "made-up-password"],
    env: { MY_API_KEY: "another", URL: "{modelUrl}/v1?key=abc" },
    set: { apiKey: "abcd", fast: true },
  });
  expect(starter).toMatchObject({
    command: ["agent", "-p", "{MY_PASSWORD}"],
    env: { MY_API_KEY: "{MY_API_KEY_2}", URL: "{modelUrl}/v1?key={AGENT_SECRET}" },
    set: { apiKey: "{AGENT_API_KEY}", fast: true },
  });
  expect(advice[1]).toContain("set MY_API_KEY_2, AGENT_SECRET, AGENT_API_KEY in your environment");
});

test("braces around a name that is not listed are plain text", () => {
  const options = { command: ["{PATH}", "{A}"], env: { A: "{B}", B: "b" } };
  expect(withSecrets(options)).toEqual(options);
  expect(withSecrets({ ...options, secrets: ["A", "UNUSED_AND_UNSET"] }).command).toEqual(["{PATH}", "{B}"]);
});

test("init writes no secret, and its config works once the variables are set", { timeout: 120_000 }, async () => {
  const url = "postgres://me:hunter4@host/db";
  const cwd = folderWith({
    "agent.mjs": `const { DB_PASSWORD, DATABASE_URL } = process.env;
      if (process.argv[3] !== "hunter3" || DB_PASSWORD !== "hunter2" || !/:hunter.@/.test(DATABASE_URL)) process.exit(1);
      process.argv.splice(2, 2, "--model");
      await import(${JSON.stringify(new URL(`file://${SAMPLE[1]}`))});`,
  });
  const flags = ["--env", "DB_PASSWORD=hunter2", "--env", `DATABASE_URL=${url}`];
  const words = ["init", ...flags, "--", "node", "agent.mjs", "--password", "hunter3"];
  const first = await cli(words, { cwd });
  expect(first.stdout).toContain("set DB_PASSWORD, DATABASE_URL, AGENT_PASSWORD in your environment");
  const again = await cli(words, { cwd });
  expect(first.stdout + again.stdout + readFileSync(join(cwd, CONFIG), "utf8")).not.toContain("hunter");

  const env = { DB_PASSWORD: "hunter2", DATABASE_URL: url };
  expect(await cli(only("turn/text"), { cwd, env: { ...env, AGENT_PASSWORD: "" } })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("the variable AGENT_PASSWORD, which is not set or is empty"),
  });
  expect((await cli([...only("turn/text"), "--env", "AGENT_PASSWORD=hunter3"], { cwd, env })).exitCode).toBe(0);
});

test.runIf(existsSync("/bin/sh"))(
  "init leaves no file where it cannot write a whole one",
  { timeout: 60_000 },
  async () => {
    const cwd = folderWith();
    // No file may be longer than 16 blocks, and the config is.
    const limited = ["-c", 'ulimit -f 16; exec "$@"', "sh", process.execPath, BIN];
    const words = ["init", "--env", `LONG=${"a ".repeat(10_000)}`, "--", ...SAMPLE, "--model"];
    const { exitCode, stderr } = await execa("/bin/sh", [...limited, ...words], { cwd, reject: false });
    expect([exitCode, stderr, readdirSync(cwd)]).toEqual([2, expect.stringContaining(`Cannot write ${CONFIG}`), []]);
  },
);
