import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { lint } from "../../src/index.js";
import { BIN, cli, faulty, folderWith, isAlive, rulesOf } from "../support/cli.js";
import { talkThroughRecord } from "../support/sdk-client.js";

const node = (source) => [process.execPath, "-e", source];
const ECHO = node("process.stdin.pipe(process.stdout); console.error('a log'); process.exitCode = 7");
const record = (out, command, options = {}) =>
  cli(["record", "--out", out, "--", ...command], { stripFinalNewline: false, ...options });

test("bytes, stderr, the end of input and the exit code pass unchanged", async () => {
  const input = randomBytes(3_000_000);
  const { stdout, stderr, exitCode } = await record(join(folderWith(), "trace.ndjson"), ECHO, {
    input,
    encoding: "buffer",
  });
  expect(input.equals(stdout)).toBe(true);
  expect([Buffer.from(stderr).toString(), exitCode]).toEqual(["a log\n", 7]);
});

test("the SDK's client gets through byte for byte, and lint judges the trace", async () => {
  const trace = join(folderWith(), "trace.ndjson");
  const { stopReason, sent, received, recorded } = await talkThroughRecord({
    bin: BIN,
    trace,
    command: faulty("modes-only"),
    cwd: folderWith(),
  });
  expect(stopReason).toBe("end_turn");
  expect(recorded).toEqual({ client: sent, agent: received });
  expect(rulesOf(await lint([trace]))).toEqual(["desktop/no-modes"]);
});

test("several at once each get a trace of their own", async () => {
  const folder = folderWith();
  await Promise.all(["one", "two", "three"].map((input) => record(join(folder, "trace.ndjson"), ECHO, { input })));
  const lines = readdirSync(folder).map((name) => /"line":"(\w+)"/.exec(readFileSync(join(folder, name), "utf8"))[1]);
  expect(lines.sort()).toEqual(["one", "three", "two"]);
});

test("the conversation goes on if the trace cannot be written", async () => {
  const result = await record(join(folderWith({ file: "" }), "file/trace.ndjson"), ECHO, { input: "hello\n" });
  expect(result).toMatchObject({
    stdout: "hello\n",
    exitCode: 7,
    stderr: expect.stringContaining("recording has stopped"),
  });
});

test.each([
  ["process.on('SIGTERM', () => process.exit(9));", "SIGTERM", { exitCode: 9 }],
  ["", "SIGTERM", { signal: "SIGTERM" }],
  ["", "SIGKILL", { signal: "SIGKILL" }],
])("a signal passes, and leaves a usable trace (%#)", async (handler, signal, ending) => {
  const trace = join(folderWith(), "trace.ndjson");
  const child = cli(["record", "--out", trace, "--", ...node(`${handler} console.log("up"); process.stdin.resume()`)]);
  await once(child.stdout, "data");
  process.kill(child.pid, signal);
  expect(await child).toMatchObject(ending);
  expect(rulesOf(await lint([trace]))).toEqual(["transport/stdout-json"]);
});

test("a SIGKILL loses nothing that has passed, though a chunk that may begin a secret was kept back", async () => {
  const trace = join(folderWith(), "trace.ndjson");
  const says = node("process.stdin.on('data', (hex) => console.log(String(Buffer.from(String(hex), 'hex'))))");
  const child = record(trace, says, { env: { MY_TOKEN: "QZ01X23Y45W67" } });
  const update = (text) => ({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
  const lineOf = (params) => JSON.stringify({ jsonrpc: "2.0", method: "session/update", params });
  const lines = (...texts) => texts.map((text) => lineOf({ sessionId: "s", update: update(text) }));
  const other = lineOf({ sessionId: "other", update: update("More.") });
  const sent = [...lines("is QZ01X23Y45"), other, ...lines("!", " or QZ01X"), other];
  for (const line of sent) {
    child.stdin.write(Buffer.from(line).toString("hex"));
    await once(child.stdout, "data");
  }
  process.kill(child.pid, "SIGKILL");
  await child;
  const events = readFileSync(trace, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(events.flatMap(({ line }) => line ?? [])).toEqual(sent.with(3, lines(" or [redacted]")[0]));
});

test("credentials reach the agent but not the trace", async () => {
  const trace = join(folderWith(), "trace.ndjson");
  const messages = [
    { method: "authenticate", params: { methodId: "key", _meta: { api_key: "secret-one" } } },
    {
      method: "session/new",
      params: {
        mcpServers: [
          { env: [{ name: "TOKEN", value: "secret-two" }] },
          { headers: [{ name: "Authorization", value: "Bearer secret-three" }] },
        ],
      },
    },
  ];
  const input = messages.map((message, id) => `${JSON.stringify({ jsonrpc: "2.0", id, ...message })}\n`).join("");
  expect((await record(trace, ECHO, { input })).stdout).toBe(input);
  expect(readFileSync(trace, "utf8")).not.toContain("secret-");
});

/** Starts `record` with plain pipes, which nothing reads unless the test does. */
function recording(source, options = {}) {
  const child = spawn(
    process.execPath,
    [BIN, "record", "--out", join(folderWith(), "trace.ndjson"), "--", ...node(source)],
    options,
  );
  onTestFinished(() => child.kill("SIGKILL"));
  return child;
}

test.each([
  ["", [null, "SIGTERM"]],
  ["process.on('SIGTERM', () => process.exit(5));", [5, null]],
])("SIGTERM ends it while the client is not reading (%#)", async (handler, ending) => {
  const child = recording(
    `${handler} process.stdout.write("x\\n".repeat(2e6)); setTimeout(console.error, 500, "full"); setTimeout(() => {}, 60000)`,
  );
  await once(child.stderr, "data");
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual(ending);
});

test("the agent closing its stdout reaches the client", async () => {
  const child = recording("require('fs').writeSync(1, 'bye\\n'); require('fs').closeSync(1); process.stdin.resume()");
  expect([await text(child.stdout), child.exitCode]).toEqual(["bye\n", null]);
});

test("a SIGINT to the group reaches the agent once", async () => {
  const child = recording(
    "let n = 0; process.on('SIGINT', () => n++ || setTimeout(() => process.exit(n), 1000)); console.log('up'); process.stdin.resume()",
    { detached: true },
  );
  await once(child.stdout, "data");
  process.kill(-child.pid, "SIGINT");
  expect(await once(child, "exit")).toEqual([1, null]);
});

test("a SIGKILL takes the agent too", async () => {
  const child = recording("console.log(process.pid); setTimeout(() => {}, 60000)");
  const pid = Number(await once(child.stdout, "data"));
  child.kill("SIGKILL");
  await vi.waitFor(() => expect(isAlive(pid)).toBe(false), 20_000);
});
