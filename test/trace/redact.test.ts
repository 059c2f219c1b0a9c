import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../src/index.js";
import { clip } from "../../src/support/text.js";
import { Redactor } from "../../src/trace/redact.js";
import { packedIn } from "../support/browser.js";
import { cli, folderWith, only, quirky, SAMPLE } from "../support/cli.js";

const TOKEN = "fake-0123456789abcdefghij";
const knowing = (environment) => new Redactor({ environments: [environment] });
const wire = (redactor, message, from = "client") =>
  redactor.event({ t: 0, from, line: JSON.stringify({ jsonrpc: "2.0", ...message }) }).line;

test.each(["PGPASSWORD", "MYAPIKEY", "OPENAI_API_KEYS", "githubToken", "DB_PASS", "SSH_PASSPHRASE"])(
  "the value of %s is a secret",
  (name) => expect(knowing({ [name]: TOKEN }).text(`is ${TOKEN}.`)).toBe("is [redacted]."),
);

test.each(["PWD", "PATH", "MONKEY", "TOKENIZER", "KEYBOARD"])("the value of %s is none", (name) =>
  expect(knowing({ [name]: TOKEN }).text(TOKEN)).toBe(TOKEN),
);

test.each([
  [
    ["--api-key", "abc"],
    ["--api-key", "[redacted]"],
  ],
  [
    ["--token=abc", "--max-tokens", "4096"],
    ["--token=[redacted]", "--max-tokens", "4096"],
  ],
  [
    ["--env", "PGPASSWORD=abc"],
    ["--env", "PGPASSWORD=[redacted]"],
  ],
  [
    ["-H", "Authorization: Bearer abc"],
    ["-H", "Authorization: Bearer [redacted]"],
  ],
  [["--header=X-Api-Key: abc"], ["--header=X-Api-Key: [redacted]"]],
  [
    ["db://me:pw@host/a", `https://host/?v=1&token=${TOKEN}`],
    ["db://[redacted]@host/a", "https://host/?v=1&token=[redacted]"],
  ],
  [
    ["--auth-method", "api-key"],
    ["--auth-method", "api-key"],
  ],
])("the words %j", (words, expected) => expect(new Redactor().words(words)).toEqual(expected));

test("what a cut leaves of a secret is removed", () => {
  const redactor = knowing({ TOKEN });
  expect(redactor.text(clip(`key ${TOKEN}`, 20))).toBe("key [redacted]…");
  expect(redactor.text(`…${TOKEN.slice(3)} ends`)).toBe("…[redacted] ends");
  expect(redactor.text(`…${TOKEN.slice(3, -3)}…`)).toBe("…[redacted]…");
  expect(redactor.text("An ordinary sentence…")).toBe("An ordinary sentence…");
});

test.each([
  ["an MCP server's args", { method: "session/new", params: { mcpServers: [{ args: ["--api-key", TOKEN] }] } }],
  [
    "an MCP server's url",
    { method: "session/new", params: { mcpServers: [{ url: `https://host/mcp?api_key=${TOKEN}` }] } },
  ],
  [
    "a key deep in a _meta",
    { method: "session/prompt", params: { prompt: [{ _meta: { a: { accessToken: TOKEN } } }] } },
  ],
  [
    "headers in a _meta",
    { method: "initialize", params: { _meta: { gateway: { headers: { Authorization: `Bearer ${TOKEN}` } } } } },
  ],
  ["a pair in a _meta", { id: 1, result: { _meta: { env: [{ name: "MY_SECRET", value: TOKEN }] } } }],
])("%s is removed, there and where the agent repeats it", (_, message) => {
  const redactor = new Redactor();
  expect(wire(redactor, message)).not.toContain(TOKEN);
  expect(redactor.event({ t: 1, event: "stderr", text: TOKEN }).text).toBe("[redacted]");
});

test("the agent's own _meta loses its secrets and keeps its counts", () =>
  expect(
    JSON.parse(wire(new Redactor(), { id: 1, result: { _meta: { apiKey: TOKEN, inputTokens: 12 } } }, "agent")).result
      ._meta,
  ).toEqual({ apiKey: "[redacted]", inputTokens: 12 }));

test("a line with no secret, or with a word of the protocol, is kept byte for byte", () => {
  const event = { t: 0, from: "agent", line: '{ "id": 1, "result": {"stopReason": "cancelled", "_meta": {}} }\r' };
  expect(knowing({ KEY_MODE: "cancelled", TOKEN }).event(event).line).toBe(event.line);
});

test("nothing that is saved or shown holds a secret that the agent logs", async () => {
  const cwd = folderWith();
  const env = {
    PGPASSWORD: "MADE-UP-one",
    DATABASE_URL: "postgres://me:MADE-UP-two@host/db",
    PRIVATE_KEY: '-----BEGIN KEY-----\nMADE-UP-three\nMADE-UP-"four"\n-----END KEY-----',
  };
  const outputs = ["--trace-dir", ".", "--html", "a.html", "--json", "a.json", "--junit", "a.xml"];
  const agent = [...quirky("tells-all"), "--api-key", "MADE-UP-five", "-H", "Authorization: Bearer MADE-UP-six"];
  const { stdout } = await cli([...only("turn/text"), ...outputs, ...agent], { cwd, env });
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  const all = [stdout, ...readdirSync(cwd).map(read), packedIn(read("a.html"))].join();
  expect(all).toContain("postgres://me:[redacted]@host");
  expect(all).not.toContain("MADE-UP");
});

test("a tool's result that is cut inside a secret keeps none of it", async () => {
  const traceDir = folderWith();
  const run = async (driver) =>
    (await driver.open()).prompt("Go", {
      model: [{ shell: `echo $MY_TOKEN ${"x".repeat(472)}` }, { say: "Done" }],
      permission: "allow",
    });
  await check({
    command: [...SAMPLE, "--model"],
    scriptedModel: true,
    env: { MY_TOKEN: TOKEN },
    traceDir,
    only: ["ours"],
    extraScenarios: [{ id: "ours/a", summary: "", run }],
  });
  const trace = readFileSync(join(traceDir, "ours.a.ndjson"), "utf8");
  expect(trace).toContain('"toolResult":"…[redacted] xxx');
  expect(trace).not.toContain(TOKEN.slice(-10));
});

test.each([
  ["a chunk", (data) => ({ sessionUpdate: "terminal_output_chunk", data })],
  ["a snapshot", (data) => ({ sessionUpdate: "terminal_update", output: { data } })],
])("a secret is removed from %s of a terminal's output", (_, carrying) => {
  const printing = (text) => ({
    method: "session/update",
    params: { sessionId: "s1", update: { terminalId: "x1", ...carrying(btoa(text)) } },
  });
  const line = wire(knowing({ API_KEY: TOKEN }), printing(`\xff is ${TOKEN}\n`), "agent");
  expect(JSON.parse(line)).toMatchObject(printing("\xff is [redacted]\n"));
});

test("all that auth/login carries in _meta is removed", () =>
  expect(
    wire(knowing({}), { id: 1, method: "auth/login", params: { methodId: "key", _meta: { anything: TOKEN } } }),
  ).not.toContain(TOKEN));

test("a mark in a terminal's output outlives a secret that is a piece of it", () => {
  const data = btoa("acp-check-canary-output-of-job-2130abcd");
  const message = {
    method: "session/update",
    params: { update: { sessionUpdate: "terminal_output_chunk", terminalId: "x1", data } },
  };
  expect(wire(knowing({ API_KEY: "job-2130" }), message, "agent")).toContain(data);
});

test("a secret that is base64 leaves a terminal's output, which is still base64 then", () => {
  const secret = btoa("user:password");
  const update = { sessionUpdate: "terminal_output_chunk", terminalId: "x1", data: secret };
  const line = wire(knowing({ API_KEY: secret }), { method: "session/update", params: { update } }, "agent");
  expect(JSON.parse(line).params.update.data).toBe(btoa("[redacted]"));
});
