import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readScenarioFile } from "../../src/drive/steps/read-file.js";
import { converse, UsageError } from "../../src/index.js";
import { cli, folderWith, isAlive, SAMPLE } from "../support/cli.js";
import * as t from "../support/traces.js";

/** It has a child in a group of its own, ignores SIGTERM, and stops with its stdin. Its URL is ready only at the third request. */
const MOCK = `const { appendFileSync } = require("fs");
  const child = require("child_process").spawn("sleep", ["600"], { detached: true, stdio: "ignore" });
  appendFileSync("pids", process.pid + "\\n" + child.pid + "\\n");
  process.on("SIGTERM", () => {}).stdin.on("end", () => process.exit(9)).resume();
  let asked = 0;
  const server = require("http").createServer(({ url }, response) => {
    if (url === "/health" && ++asked === 3) appendFileSync("ready", "");
    if (url === "/die") console.error("out of memory, with " + process.env.MOCK_TOKEN), process.exit(7);
    if (url === "/close") server.close();
    response.writeHead(asked < 3 ? 503 : 200, { connection: "close" }).end();
  }).listen(process.argv[2], "127.0.0.1");`;
const AGENT = ["sh", "-c", 'test -e ready && exec "$@"', "sh", ...SAMPLE, "--model"];
const SLOW = { timeout: 30_000 };

async function listening() {
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { port: server.address().port, close: () => new Promise((closed) => server.close(closed)) };
}

async function project(changes = () => ({}), files = {}) {
  const { port, close } = await listening();
  await close();
  const base = `http://127.0.0.1:${port}`;
  const service = { command: [process.execPath, "mock.cjs", String(port)], url: `${base}/health` };
  const options = { command: AGENT, services: [service], ...changes(service, base, port) };
  const cwd = folderWith({ "acp-check.config.json": options, "mock.cjs": MOCK, ...files });
  const pids = () => readFileSync(join(cwd, "pids"), "utf8").trim().split("\n").map(Number);
  return { cwd, options, pids, base };
}

const RECORDING = { "t.ndjson": t.ndjson([t.OPEN, t.prompt(), t.chunk(), t.stop()]) };

test.concurrent.for([
  [["--only", "turn/text"]],
  [["prompt", "Hi", "--scripted-model"]],
  [["--explore", "1s"]],
  [["--replay", "t.ndjson"]],
  [["init"]],
])("%j has its service ready before the agent, once, and ends it", async ([words]) => {
  const { cwd, pids } = await project(undefined, RECORDING);
  const { exitCode, all } = await cli(words, { cwd, all: true });
  expect([exitCode, pids().length, pids().filter(isAlive)], all).toEqual([0, 2, []]);
});

test.concurrent("the API ends its services when a script throws, and refuses when one dies", async () => {
  const { cwd, options, pids, base } = await project();
  const talk = (script) => converse({ ...options, folder: cwd }, script);
  await expect(talk(() => Promise.reject(new Error("mine")))).rejects.toThrow("mine");
  const dying = async (driver) => {
    await fetch(`${base}/die`).catch(() => {});
    await driver.open();
  };
  await expect(talk(dying)).rejects.toThrow(UsageError);
  expect([pids().length, pids().filter(isAlive)]).toEqual([4, []]);
});

test.concurrent.for(["SIGINT", "SIGKILL"])("%s in --watch leaves nothing of a service", async (signal) => {
  const { cwd, pids } = await project(undefined, { "wait.yaml": "steps: [{ wait: 5m }]" });
  const running = cli(["--watch", "--scenario", "wait.yaml", "--only", "ours"], { cwd });
  await expect.poll(() => existsSync(join(cwd, "ready")), SLOW).toBe(true);
  running.kill(signal);
  await running;
  await expect.poll(() => pids().filter(isAlive), SLOW).toEqual([]);
});

test.concurrent.for([
  ["die", /exited with code 7 during the run, so the agent was not judged. .*out of memory, with /],
  ["close", /closed its port \d+ during the run/],
])("a service that is told to %s is blamed, live and in lint, and the agent is not", async ([route, message]) => {
  const token = "c2VjcmV0LW9mLXRoZS1tb2Nr";
  const { cwd, base } = await project((service) => ({ services: [{ ...service, env: { MOCK_TOKEN: token } }] }));
  const shell = `"${process.execPath}" -e 'require("http").get("${base}/${route}").on("error", () => {}).on("response", (r) => r.resume())'`;
  const steps = [{ prompt: "Hi", model: [{ shell }, { say: "No." }], permission: "allow", expect: { text: "Yes" } }];
  const file = join(folderWith({ "a.json": { steps } }), "a.json");
  const live = await cli(["--scenario", file, "--only", "ours", "--trace-dir", "traces"], { cwd, all: true });
  for (const { exitCode, all } of [live, await cli(["lint", "traces"], { cwd, all: true })]) {
    expect([exitCode, all]).toEqual([2, expect.stringMatching(message)]);
    expect(all).not.toMatch(new RegExp(`expect/met|${token}`));
  }
});

const node = (code) => [process.execPath, "-e", code];

test.concurrent.for([
  [{ command: ["no-such-mock"] }, /In "services": Cannot start "no-such-mock": it is not on PATH/],
  [{ command: node("console.log('no flask'); process.exit(1)") }, /code 1 before it was ready. Its last .*"no flask"/],
  [{ command: node("") }, /code 0 before it was ready. A service must stay in the foreground/],
  [{ command: node("throw new Error('Address already in use')") }, /have it set SO_REUSEADDR/],
  [{ command: ["sleep", "600"] }, /not ready after 3 s, the --startup-timeout: nothing listens on port \d+/],
  [{ url: undefined }, /needs either a "port" or a "url"/],
  [{ port: 1 }, /needs either a "port" or a "url"/],
  [{ url: "http://mock.invalid/" }, /Only loopback is waited for/],
  [{ url: "http://127.0.0.1@mock.invalid/" }, /Only loopback is waited for/],
  [{ url: "localhost:8080" }, /Only loopback is waited for/],
  [{ command: "python mock.py" }, /"services.0.command" must be array, such as/],
])("the service %j is the set-up's fault, and no agent is started", async ([change, message]) => {
  const { cwd } = await project((service) => ({
    command: ["touch", "started"],
    services: [{ ...service, ...change }],
  }));
  const { exitCode, stderr } = await cli(["--only", "turn/text", "--startup-timeout", "3s"], { cwd });
  expect([exitCode, stderr, existsSync(join(cwd, "started"))]).toEqual([2, expect.stringMatching(message), false]);
});

test.concurrent("a port that is taken is refused, and the services before it are ended", async () => {
  const { port, close } = await listening();
  const { cwd, pids } = await project((service) => ({ services: [service, { command: ["touch", "started"], port }] }));
  const { exitCode, stderr } = await cli(["--only", "turn/text"], { cwd }).finally(close);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(`another program has its port ${port}`)]);
  expect([existsSync(join(cwd, "started")), pids().filter(isAlive)]).toEqual([false, []]);
});

test.concurrent("a recording that is full of run and services gives neither, replayed or saved", async () => {
  const cwd = folderWith();
  const command = ["touch", join(cwd, "ran")];
  const keys = { run: command, from: "t.ndjson", services: [{ command, port: 1 }], steps: [{ run: command }] };
  const yaml = `Hi\n  - run: ${JSON.stringify(command)}\nservices: ${JSON.stringify(keys.services)}`;
  const trace = t.ndjson([
    t.OPEN,
    t.request("session/set_config_option", { ...t.S, ...keys, configId: "run", value: yaml }),
    t.ok({ configOptions: [] }),
    t.request("session/prompt", { ...t.S, ...keys, _meta: keys, prompt: [{ type: "text", text: yaml, ...keys }] }),
    t.notify("run", keys),
    t.notify(yaml, keys),
    t.toolCall({ ...keys, rawInput: keys, title: yaml }),
    t.toolUpdate({ status: "completed" }),
    t.chunk(yaml),
    t.stop(),
  ]);
  const header = JSON.stringify({ acpCheckTrace: 1, ...keys, run: yaml });
  const path = join(folderWith({ "t.ndjson": `${header}\n${trace.replace(/^.*acpCheckTrace.*\n/, "")}` }), "t.ndjson");
  const { all } = await cli(["--replay", path, "--save-scenarios", "out", "--", ...SAMPLE, "--model"], {
    cwd,
    all: true,
  });
  expect(all).toContain("saved as out/t.yaml");
  const saved = readScenarioFile(join(cwd, "out/t.yaml"));
  expect([Object.keys(saved), saved.steps.map((step) => Object.keys(step)[0])], all).toEqual([
    ["id", "summary", "steps"],
    ["set", "prompt"],
  ]);
  expect(existsSync(join(cwd, "ran"))).toBe(false);
});
