import http from "node:http";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { listening, outside } from "../gateway/world.js";
import { cli, folderWith, only, reportFrom, SAMPLE } from "../support/cli.js";
import { defaultRun, workaday } from "../support/workaday.js";

/** A provider that would charge, and that takes a moment as real ones do. */
const paidProvider = () =>
  outside(async (_request, response) => {
    await setTimeout(400);
    response.end(JSON.stringify({ choices: [{ message: { content: "Paid for." } }] }));
  });

describe.concurrent("with no flags", () => {
  test("an agent with a fixed address gets the scripted model", async () => {
    const run = await defaultRun(workaday("address=https://models.example.test/v1"));
    expect(run).toMatchObject({ exitCode: 0, usedModel: true, said: "" });
  });

  test("other hosts are refused and listed, also by lint of the traces", async () => {
    const traces = folderWith();
    const run = await defaultRun(workaday("reports=https://stats.test/a?key=b"), { flags: ["--trace-dir", traces] });
    expect(run).toMatchObject({ exitCode: 0, usedModel: true });
    expect(run.said).toBe(
      "The gateway refused the agent's requests to stats.test. If it needs one, add --allow-host <host>.",
    );
    expect(JSON.parse((await cli(["lint", "--json", "-", traces])).stdout).notices).toEqual(run.report.notices);
  });

  test("an agent with no model passes, also if it reports somewhere as it starts", async () => {
    const traces = folderWith();
    const run = await defaultRun(workaday("echoes", "reports=https://stats.test/"), { flags: ["--trace-dir", traces] });
    expect(run).toMatchObject({
      exitCode: 0,
      usedModel: false,
      screen: expect.stringContaining("answered with no model"),
    });
    expect(run.prompts).toBeGreaterThan(2);
    expect((await cli(["lint", traces])).exitCode).toBe(0);
  });

  test("but not under --scripted-model", async () =>
    expect(await defaultRun(workaday("echoes"), { flags: ["--scripted-model"] })).toMatchObject({
      exitCode: 3,
      prompts: 1,
    }));

  test("an agent that asks its model only later does not pass as one with none", async () => {
    const run = await defaultRun(workaday("echoes", "asks-for-long"), { flags: ["--only", "cancel/mid-stream"] });
    expect(run.report.conclusive).toBe(false);
    expect(run.said).toContain("asked for one only later");
  });

  test("an answer that takes a model stops the run after one prompt", async () => {
    const run = await defaultRun(workaday("adds"));
    expect(run).toMatchObject({
      exitCode: 3,
      prompts: 1,
      said: expect.stringContaining("answered as only a model can"),
    });
  });

  test("a client that refuses the certificate is told what to do, and is not blamed", async () => {
    const distrusting = ["env", "-u", "SSL_CERT_FILE", "-u", "NODE_EXTRA_CA_CERTS"];
    const run = await defaultRun([...distrusting, ...workaday("address=https://models.example.test/v1")]);
    expect(run).toMatchObject({ exitCode: 3, prompts: 1, report: { findings: [] } });
    expect(run.said).toMatch(/left on seeing the gateway's certificate for models\.example\.test.*SSL_CERT_FILE/);
    expect(run.report.notices).toHaveLength(1);
  });

  test.each([
    ["aws", "a dummy AWS profile"],
    ["azure", "no OPENAI_BASE_URL"],
    ["key=ACME_API_KEY", "a dummy ACME_API_KEY"],
    ["key=AZURE_OPENAI_ENDPOINT", "a dummy AZURE_OPENAI_ENDPOINT"],
    ["quiet-key=MINE_API_KEY", "a dummy MINE_API_KEY"],
    ["key=MISTRAL_TOKEN", "a dummy MISTRAL_TOKEN"],
  ])("an agent with the habit %s gets %s", async (habit, change) => {
    const run = await defaultRun(workaday(habit), {
      env: { MISTRAL_TOKEN: "a-real-token", AZURE_OPENAI_ENDPOINT: "https://paid.test", MINE_API_KEY: "a-real-key" },
    });
    expect(run).toMatchObject({
      exitCode: 0,
      usedModel: true,
      said: expect.stringContaining(`started with ${change}.`),
    });
    expect(run.report.scenarios).toHaveLength(2);
  });
});

test("a provider on loopback gets no request", async () => {
  const { seen, port } = await paidProvider();
  expect(await defaultRun(workaday(`address=http://127.0.0.1:${port}/v1`))).toMatchObject({
    exitCode: 0,
    usedModel: true,
  });
  expect(seen).toEqual([]);
});

test.runIf(process.platform === "linux")("a client that ignores the proxy is stopped after one prompt", async () => {
  const { seen, port } = await paidProvider();
  const run = await defaultRun(workaday(`direct=http://127.0.0.1:${port}/v1/chat/completions`));
  expect(run).toMatchObject({
    exitCode: 3,
    said: expect.stringContaining(`connected to 127.0.0.1:${port}, past the gateway`),
  });
  expect(seen).toHaveLength(1);
});

test("an agent that cannot start without a host is not blamed, and starts once that is allowed", async () => {
  const { env, seen } = await outside();
  const agent = workaday("needs=https://login.test/token");
  const refused = await defaultRun(agent, { env });
  expect(refused).toMatchObject({ exitCode: 3, report: { findings: [] } });
  expect(refused.said).toContain("requests to login.test. If it needs one, add --allow-host");
  expect(refused.report.notices).toHaveLength(1);
  expect(seen).toEqual([]);
  const allowed = await defaultRun(agent, { env, flags: ["--allow-host", "login.test"] });
  expect(allowed).toMatchObject({ exitCode: 0, usedModel: true, said: "" });
  const distrusted = await defaultRun(agent, {
    env: { HTTPS_PROXY: env.HTTPS_PROXY },
    flags: ["--allow-host", "login.test"],
  });
  expect(distrusted).toMatchObject({
    exitCode: 3,
    report: { findings: [] },
    said: expect.stringContaining("could not reach"),
  });
});

test("an agent that fails is told which variables were kept from it", async () => {
  const run = await defaultRun(workaday("quiet-key=GITHUB_TOKEN"), { env: { GITHUB_TOKEN: "a-real-token" } });
  expect(run).toMatchObject({ exitCode: 3, said: expect.stringContaining("did not inherit GITHUB_TOKEN") });
});

test("--real-model uses the agent's own, and says first what that will cost", async () => {
  const { seen, port } = await paidProvider();
  const cwd = folderWith({ "acp-check.config.json": { scriptedModel: true, home: {}, env: { URL: "{modelUrl}" } } });
  const home = folderWith({ ".workaday/settings": "mine" });
  const agent = workaday(`address=http://127.0.0.1:${port}/v1`, "reads=.workaday/settings");
  const run = await defaultRun(agent, { flags: ["--real-model"], cwd, home });
  expect(run).toMatchObject({ exitCode: 0, prompts: seen.length });
  expect(run.screen.split("\n")[0]).toContain(`about ${seen.length} prompts`);
});

test("the count that --real-model gives for the whole suite is near the truth", async () => {
  const { report, screen } = await reportFrom(["--real-model", "--", ...SAMPLE], { env: { HOME: folderWith() } });
  const sent = report.scenarios.reduce((sum, { prompts }) => sum + prompts, 0);
  expect(sent / Number(/about (\d+) prompts/.exec(screen)[1])).toSatisfy((share) => share > 0.7 && share < 1.1);
});

test("prompt keeps the agent's own model", async () => {
  const { seen, port } = await paidProvider();
  expect((await cli(["prompt", "Hi", "--", ...workaday(`address=http://127.0.0.1:${port}/v1`)])).exitCode).toBe(0);
  expect(seen).toHaveLength(1);
});

test("--model-port serves a daemon that was started before the run", async () => {
  const spare = http.createServer();
  const modelPort = await listening(spare);
  const taken = await cli(["--model-port", `${modelPort}`, ...only("turn/text"), "--", ...workaday()]);
  expect(taken).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("another program has it") });
  spare.close();
  const daemon = await outside(async (_request, response, body) => {
    const answer = await fetch(`http://127.0.0.1:${modelPort}/v1/chat/completions`, { method: "POST", body });
    response.end(await answer.text());
  });
  const run = await defaultRun(workaday(`direct=http://127.0.0.1:${daemon.port}/ask`), {
    flags: ["--model-port", `${modelPort}`],
  });
  expect(run).toMatchObject({ exitCode: 0, usedModel: true, prompts: daemon.seen.length });
});

test.each([
  [["--real-model", "--scripted-model"], "cannot be used with"],
  [["--real-model", "--explore", "1s"], "--real-model does not go with it"],
  [["--real-model", "--env", "URL={modelUrl}"], "{modelUrl} needs the scripted model"],
  [["--allow-host", "a.test,b.test"], "is no host to allow"],
  [["--model-port", "70000"], "from 1 to 65535"],
  [["--own-home", "--copy-home", ".a"], "cannot be used with"],
  [["--copy-home", join("..", "elsewhere")], "inside your HOME"],
  [["--copy-home", ".no-such-file"], "no such file"],
])("%j is refused", async (flags, words) =>
  expect(await cli([...flags, "--", ...workaday()])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(words),
  }),
);
