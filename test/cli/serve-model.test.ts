import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { SYSTEM } from "../../src/machine/system/index.js";
import { cli, folderWith, SAMPLE } from "../support/cli.js";

const SLOW = { timeout: 30_000 };
const STEPS = [
  { prompt: "Count {mark}", model: [{ call: { name: "query_db", arguments: { sql: "x" } } }, { say: "Twelve." }] },
  { prompt: "Flaky", model: { fail: 500, once: true, say: "At last." } },
  { prompt: "Full", model: [{ fail: "context-overflow" }, { say: "There is room." }] },
  { prompt: "Story", model: { say: "Once upon a time there was a model.", hold: "after-first-token" }, cancel: "held" },
  { prompt: "Make it", model: [{ shell: "echo made > made.txt" }, { job: "quick" }, { say: "It is made." }] },
  { prompt: "Count", model: { say: "Never." } },
];

async function served({ onTestFinished }, flags = ["--scenario", "a.json"], files = {}) {
  const cwd = folderWith({ "a.json": { steps: STEPS }, ...files });
  const running = cli(["--serve-model", ...flags], { cwd });
  onTestFinished(() => void running.kill("SIGKILL"));
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) running[name].on("data", (bytes) => (printed[name] += bytes));
  await expect.poll(() => printed.stderr, SLOW).toContain("Ctrl-C stops");
  await expect.poll(() => printed.stdout, SLOW).toContain("NO_PROXY");
  const url = /http:\/\/127\.0\.0\.1:\d+/.exec(printed.stderr)[0];
  const tools = [{ type: "function", function: { name: "query_db", parameters: { type: "object" } } }];
  const post = (messages, more = {}, signal = undefined) =>
    fetch(`${url}/v1/chat/completions`, {
      method: "POST",
      body: JSON.stringify({ model: "m", tools, messages, ...more }),
      signal,
    });
  const ask = async (...words) => {
    const response = await post(...words);
    return response.ok ? (await response.json()).choices[0].message : { content: response.status };
  };
  return { cwd, running, printed, url, post, ask };
}

const user = (content) => ({ role: "user", content });
const resultOf = (call) => ({ role: "tool", tool_call_id: call.tool_calls[0].id, content: "12" });
const OWN = expect.stringContaining("no script for this prompt");

test.concurrent("a prompt of a scenario file gets its replies, in any number of sessions at once", async (context) => {
  const { ask, printed } = await served(context);
  const prompts = [user("Count"), user("<context>a.txt</context>\n<query>Count</query>"), user("Count")];
  const calls = await Promise.all(prompts.map((prompt) => ask([prompt])));
  for (const [index, call] of calls.entries()) {
    expect(call.tool_calls[0].function).toEqual({ name: "query_db", arguments: '{"sql":"x"}' });
    const history = [prompts[index], call, resultOf(call), user("A reminder")];
    const answer = await ask(history);
    expect(answer.content).toBe("Twelve.");
    expect((await ask([...history, answer, user("Thanks")])).content).toEqual(OWN);
    expect((await ask([...history, answer, user("Count")])).tool_calls).toHaveLength(1);
  }
  expect((await ask([user("Count the sheep")])).content).toEqual(OWN);
  expect((await ask([user("Give a title to:\nCount")], { tools: undefined })).content).toEqual(OWN);
  await expect.poll(() => printed.stderr.match(/ request \d+ /g), SLOW).toHaveLength(14);
  expect(printed.stderr).toMatch(/"Count" {2}a.json {2}is not played[\s\S]*tools query_db {2}\(a.json has "Count"\)/);
});

test.concurrent("a retry and a shortened request go on with their script", async (context) => {
  const { ask } = await served(context);
  const answers = [];
  const long = [user("Earlier"), { role: "assistant", content: "Long ago" }, user("Full")];
  for (const messages of [[user("Flaky")], [user("Flaky")], [user("Flaky")], long, long, [user("Full")]])
    answers.push((await ask(messages)).content);
  expect(answers).toEqual([500, "At last.", 500, 400, 400, "There is room."]);
});

test.concurrent("a held reply lasts until Stop, and is not given to the next prompt", async (context) => {
  const { ask, post, printed, running } = await served(context);
  const stop = new AbortController();
  await post([user("Story")], { stream: true }, stop.signal);
  await expect.poll(() => printed.stderr, SLOW).toContain("is held open");
  stop.abort();
  await expect.poll(() => printed.stderr, SLOW).toContain("was closed by the agent");
  expect((await ask([user("Story"), user("Never mind")])).content).toEqual(OWN);
  const held = await post([user("Story")], { stream: true });
  running.kill("SIGINT");
  await expect(held.text()).rejects.toThrow();
  expect((await running).exitCode).toBe(130);
});

test.concurrent("a shell reads the variables as text, and an agent that has them plays the file", async (context) => {
  const odd = "{modelUrl}/a b'$(touch hacked)`touch hacked`\n\u001b[2J";
  const config = { scenarios: "a.json", env: { MY_URL: odd, OTHER: "kept back" } };
  const { cwd, printed, url } = await served(context, [], { "acp-check.config.json": config });
  for (const text of ["kept back", "\u001b"]) expect(printed.stdout).not.toContain(text);
  const script = `${printed.stdout}printf %s "$MY_URL" > seen; exec "$@"`;
  const flags = ["prompt", "Make it", "--real-model", "--permissions", "allow", "--cwd", cwd];
  const agent = ["sh", "-c", script, "sh", ...SAMPLE, "--model"];
  const elsewhere = folderWith();
  const { stdout } = await cli([...flags, "--", ...agent], { cwd: elsewhere });
  expect(stdout).toMatch(/It is made.[\s\S]*Stop reason: end_turn/);
  expect(readFileSync(join(elsewhere, "seen"), "utf8")).toBe(odd.replace("{modelUrl}", url));
  expect([existsSync(join(cwd, "made.txt")), existsSync(join(elsewhere, "hacked"))]).toEqual([true, false]);
});

test.concurrent("it takes --model-port, on 127.0.0.1 alone, and outlasts bad requests", async (context) => {
  const other = createServer().listen(0, "127.0.0.1");
  await once(other, "listening");
  const flags = ["--model-port", String(other.address().port)];
  const refused = await cli(["--serve-model", ...flags], { cwd: folderWith() });
  expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringContaining("another program has it")]);
  await new Promise((closed) => other.close(closed));
  const { url, ask, printed, running } = await served(context, flags);
  expect(url).toBe(`http://127.0.0.1:${flags[1]}`);
  expect(SYSTEM.socketsOf([running.pid]).listening.map(({ address }) => `http://${address}`)).toEqual([url]);
  expect((await fetch(`${url}/v1/chat/completions?key=hush`, { method: "POST", body: "{" })).status).toBe(400);
  expect((await fetch(`${url}/v1/models`)).status).toBe(200);
  expect((await ask([user("Count")])).content).toEqual(OWN);
  expect((await ask(7)).content).toEqual(expect.any(String));
  await expect.poll(() => printed.stderr, SLOW).toMatch(/completions gets HTTP 400\n.*GET \/v1\/models gets HTTP 200/);
});

test.concurrent.for([
  [["--", "touch", "started"], /starts no agent, so a command does not go/],
  [["--explore", "1s"], /so --explore does not go/],
  [["--scenario", "none.yaml"], /no scenario file at none.yaml/],
])("%j is refused", async ([flags, message]) => {
  const { exitCode, stderr } = await cli(["--serve-model", ...flags], { cwd: folderWith() });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
});
