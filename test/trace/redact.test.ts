import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { platformKey } from "../../src/client/registry/places.js";
import { check } from "../../src/index.js";
import { ALL_RULES } from "../../src/rules/index.js";
import { clip } from "../../src/support/text.js";
import { Redactor } from "../../src/trace/redaction/redact.js";
import { ISSUED, mayHaveShape } from "../../src/trace/redaction/secret-shapes.js";
import { packedIn } from "../support/browser.js";
import { cli, folderWith, only, quirky, SAMPLE } from "../support/cli.js";

const TOKEN = "fake-0123456789abcdefghij";
const KEY = `sk-${"Made0Up".repeat(4)}`;
const RANDOM = "q7Zt2LmX9vKp4RbN8cWd3HyF";
const JWT = [{ alg: "HS256" }, { sub: "made-up" }, { made: "up-signature" }]
  .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
  .join(".");
const knowing = (environment) => new Redactor({ environments: [environment] });
const wire = (redactor, message, from = "client") =>
  redactor.event({ t: 0, from, line: JSON.stringify({ jsonrpc: "2.0", ...message }) }).line;

test.each([
  "PGPASSWORD",
  "MYAPIKEY",
  "OPENAI_API_KEYS",
  "githubToken",
  "DB_PASS",
  "SSH_PASSPHRASE",
  "BASIC_AUTH",
  "PRIVATEKEY",
  "NPM_CONFIG__AUTH",
  "SENTRY_DSN",
])("the value of %s is a secret", (name) =>
  expect(knowing({ [name]: TOKEN }).text(`is ${TOKEN}.`)).toBe("is [redacted]."),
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
    ["--env", `LLM_AUTH=${KEY}`, "-k", KEY, "--auth", "abc"],
    ["--env", "LLM_AUTH=[redacted]", "-k", "[redacted]", "--auth", "[redacted]"],
  ],
  [
    ["--header", "X-Auth: abc", "-u", "me:pw"],
    ["--header", "X-Auth: [redacted]", "-u", "me:[redacted]"],
  ],
  [
    ["--auth-method", "api-key"],
    ["--auth-method", "api-key"],
  ],
])("the words %j", (words, expected) => expect(new Redactor().words(words)).toEqual(expected));

test.each([
  [JWT, JWT],
  [KEY, KEY],
  [RANDOM, RANDOM],
  [`https://${"0a1b".repeat(8)}@errors.example.test/42`, "0a1b0a1b"],
  [`https://example.test/v1?access_token=${TOKEN}&v=1`, TOKEN],
  ["Server=db;User Id=me;Password=made-up-word;Port=1", "made-up-word"],
  ["http://run:made-up-run-token@127.0.0.1:8080", "made-up-run-token"],
])("%s loses its secret, whatever its variable is called", (value, secret) =>
  expect(knowing({ THING: value }).text(`is ${value}`)).not.toContain(secret),
);

test.each(["something", "workspace", "the scripted model", "message_chunk", "hunter2", "abcd"])(
  "the password %j is a secret, though others may use the word",
  (DB_PASSWORD) => expect(knowing({ DB_PASSWORD }).text(`is ${DB_PASSWORD}.`)).toBe("is [redacted]."),
);

test("a short password leaves what is said, where it is a word, and stays where it names something", () => {
  const saying = (word) => ({
    id: 1,
    error: {
      message: `No login for ${word}`,
      data: { output: word, json: JSON.stringify(`a b\n${word}`), more: "rooted in /root/a or root.txt" },
    },
    result: { cwd: "/root", modeId: "root", currentValue: "root", options: [{ name: "Top", value: "root" }] },
  });
  expect(JSON.parse(wire(knowing({ DB_PASSWORD: "root" }), saying("root"), "agent"))).toMatchObject(
    saying("[redacted]"),
  );
});

test("a secret that is part of a word of the protocol, or of a field's name, leaves that whole", () => {
  const message = { params: { update: { sessionUpdate: "agent_message_chunk", last_message_chunk: 1 } } };
  expect(JSON.parse(wire(knowing({ DB_PASSWORD: "message_chunk" }), message, "agent"))).toMatchObject(message);
});

test.each([
  ["as JSON inside JSON", (secret) => JSON.stringify(JSON.stringify(secret))],
  ["in a URL", encodeURIComponent],
  ["as base64", (secret) => Buffer.from(secret).toString("base64")],
])("a secret is known %s", (_, encode) => {
  const DB_PASSWORD = 'made "up" é/word';
  expect(knowing({ DB_PASSWORD }).text(encode(DB_PASSWORD))).toMatch(/^["\\]*\[redacted\]["\\=]*$/);
});

test.each([
  [`{ "apiKey": "${TOKEN}" }`, TOKEN],
  [`{ "provider": { "access": "${RANDOM}" } }`, RANDOM],
  [`${RANDOM}\r\n`, RANDOM],
  ['\ufeff[db]\r\npassword = "made up word"\r\n', "made up word"],
  ["machine example.test login me password made-up-word\n", "made-up-word"],
  ["//example.test/:_authToken=made-up-word\n", "made-up-word"],
])("the file %j holds a secret", (file, secret) =>
  expect(new Redactor({ files: [file] }).text(`is ${secret}.`)).toBe("is [redacted]."),
);

test.each([
  [`Using ${KEY}`, KEY],
  [`Got ${JWT}.`, JWT],
  [`settings: ${JSON.stringify({ apiKey: TOKEN })}`, TOKEN],
  [`GET https://example.test/?key=${TOKEN}`, TOKEN],
  [`proxy http://run:${TOKEN}@127.0.0.1:8080`, TOKEN],
])("a secret that we were never given leaves %j, and whatever repeats it", (text, secret) => {
  const [logging, speaking] = [new Redactor(), new Redactor()];
  expect(logging.event({ t: 0, event: "stderr", text }).text).toBe(text.replace(secret, "[redacted]"));
  expect(wire(speaking, { id: 1, error: { message: text } }, "agent")).not.toContain(secret);
  expect([logging.text(secret), speaking.text(secret)]).toEqual(["[redacted]", "[redacted]"]);
});

test("every issuer's prefix passes the quick test for shapes", () => {
  for (const [starts] of ISSUED) {
    const prefix = fc.stringMatching(new RegExp(`^(?:${starts.replace(/\(\?!.*?\)/g, "")})$`));
    fc.assert(fc.property(prefix, mayHaveShape), { seed: 1, numRuns: 300 });
  }
});

test("a tool's input loses the values of telling names", () => {
  const rawInput = { password: "word", env: [{ name: "API_KEY", value: "other1" }], key: "Enter" };
  expect(JSON.parse(wire(new Redactor(), { params: { rawInput } }, "agent")).params.rawInput).toEqual({
    password: "[redacted]",
    env: [{ name: "API_KEY", value: "[redacted]" }],
    key: "Enter",
  });
});

test.each([
  "Unexpected token: identifier",
  "No credentials: /home/me/.agent/auth.json",
  "input_tokens=123456789 max_tokens: 200000",
  "const token = await getToken(user);",
  "API key: missing. Set OPENAI_API_KEY=<your key>",
  "a task-runner-for-Windows-and-Linux2",
])("%j holds no secret", (text) => expect(new Redactor().text(text)).toBe(text));

test("no rule's own words look like a secret", () => {
  const words = ALL_RULES.flatMap(({ summary, fix, inV2 }) => [summary, fix, inV2?.fix ?? ""]);
  expect(words.map((text) => new Redactor().text(text))).toEqual(words);
});

test("an id that the agent logs under a telling name is still the same id", () => {
  const redactor = new Redactor();
  redactor.event({ t: 0, event: "stderr", text: `sessionKey=${RANDOM}` });
  expect(wire(redactor, { id: 1, method: "session/prompt", params: { sessionId: RANDOM } })).toContain(RANDOM);
});

test("a time stays one, whatever a variable with a telling name holds", () => {
  const message = { id: 1, result: { updatedAt: "2030-01-02T03:04:05.678Z" } };
  expect(JSON.parse(wire(knowing({ TOKEN_EXPIRES: "2030-01-02" }), message, "agent"))).toMatchObject(message);
});

test("settings under a name such as auth stay in a _meta", () => {
  const message = { id: 1, result: { _meta: { "terminal-auth": { command: "agent", args: ["login"] } } } };
  expect(JSON.parse(wire(new Redactor(), message, "agent"))).toMatchObject(message);
});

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

test.concurrent.for([
  ["a flag that is not known", [`--api-key=${TOKEN}`, "agent"]],
  ["a value with no name", ["--env", KEY, "agent"]],
  ["a command in one word", [`agent --password ${TOKEN}`]],
  ["a registry's command", ["registry", "registry.json", "--json", "-"]],
])("the message on %s quotes no secret", async ([, args]) => {
  const binary = { [platformKey()]: { cmd: `agent --password ${TOKEN}` } };
  const cwd = folderWith({ "registry.json": { agents: [{ id: "ours", distribution: { binary } }] } });
  const { stdout, stderr } = await cli(args, { cwd });
  expect(stdout + stderr).toContain("[redacted]");
  expect(stdout + stderr).not.toMatch(/fake-0123|Made0Up/);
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

test.each([
  ["result", { id: 1 }],
  ["params", { method: "auth/status_update" }],
])("who is logged in is left out of an auth status in %s", (field, envelope) => {
  const accounts = [{ label: "Pro plan", name: "Made Up", email: "made@up.test", organization: null }];
  const line = wire(new Redactor(), { ...envelope, [field]: { state: "authenticated", accounts } }, "agent");
  expect(JSON.parse(line)[field].accounts).toEqual([
    { label: "Pro plan", name: "[redacted]", email: "[redacted]", organization: null },
  ]);
});
