// Agents on no SDK, for tests and benchmarks: odd.js NAME [ARGUMENT [v2]].
import { spawn } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";

const [, , name, argument, version] = process.argv;
const isV2 = version === "v2";
const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const send = (message) => process.stdout.write(line(message));
const update = (sessionId, fields) => line({ method: "session/update", params: { sessionId, update: fields } });
const chunk = (sessionId, text = "Hello. ") =>
  update(sessionId, {
    sessionUpdate: "agent_message_chunk",
    messageId: isV2 ? "m1" : undefined,
    content: { type: "text", text },
  });
const linger = () => setTimeout(() => process.exit(), 120_000);
const never = () => new Promise(linger);

async function flood(make, times = Number.POSITIVE_INFINITY, stream = process.stdout) {
  for (let done = 0; done < times; done++) {
    if (!stream.write(make(done))) await once(stream, "drain");
    if (done % 10 === 0) await new Promise(setImmediate);
  }
}

/** A turn of a second and a half, which `onCancel` may cut short. */
async function slowTurn(sessionId, cancelled, onCancel) {
  for (let step = 0; step < 15; step++) {
    if (await Promise.race([pause(100), onCancel ? cancelled : never()])) return onCancel();
    process.stdout.write(chunk(sessionId, `${step} `));
  }
}

/** What each does with a prompt. Returning nothing ends the turn normally. */
const TURNS = {
  instant: (sessionId) => void process.stdout.write(chunk(sessionId)),
  "stops-as-end-turn": (sessionId, cancelled) => slowTurn(sessionId, cancelled, () => "end_turn"),
  "cancels-after": (sessionId, cancelled) => slowTurn(sessionId, cancelled, () => pause(Number(argument), "cancelled")),
  says: (sessionId) =>
    void process.stdout.write(chunk(sessionId, argument) + update(sessionId, { sessionUpdate: argument })),
  "tells-env": (sessionId) =>
    void process.stdout.write(chunk(sessionId, `${process.env[argument]} in ${process.cwd()}`)),
  chunks: (sessionId) => {
    // No line repeats the one before it, as none does in a real turn.
    const block = Array.from({ length: 500 }, (_, index) => chunk(sessionId, `word ${index} `)).join("");
    return flood(() => block, Number(argument) / 500);
  },
  hangs: never,
  "endless-line": () => flood(() => "x".repeat(65_536)),
  "endless-turn": (sessionId) => flood(() => chunk(sessionId).repeat(100)),
  "million-faults": (sessionId) =>
    flood(
      (count) =>
        (count === 0 ? chunk(sessionId) : "") +
        update(sessionId, { sessionUpdate: "usage_update", used: 1, size: 2, [`field${count}`]: 1 }),
      1_000_000,
    ),
  "binary-noise": () => flood(() => randomBytes(65_536)),
  "deep-json": () => void process.stdout.write(`${'{"a":'.repeat(200_000)}1${"}".repeat(200_000)}\n`),
  "endless-stderr": () => flood(() => "warning: still here\n".repeat(1000), undefined, process.stderr),
  "request-flood": (sessionId) =>
    flood((id) => line({ id, method: "fs/read_text_file", params: { sessionId, path: "/missing" } })),
  "closes-stdout": () => {
    closeSync(1);
    return never();
  },
  "dies-mid-line": (sessionId) =>
    new Promise(() => process.stdout.write(chunk(sessionId).slice(0, 40), () => process.kill(process.pid, "SIGKILL"))),
  "ignores-sigterm": () => {
    process.on("SIGTERM", () => {});
    return never();
  },
  // The grandchild has a group and an environment of its own, and holds our pipes.
  "runaway-child": (sessionId) => {
    spawn(process.execPath, [process.argv[1], "never-reads", argument], {
      detached: true,
      stdio: "inherit",
      env: {},
    }).unref();
    process.stdout.write(chunk(sessionId));
  },
};

const sessions = new Map();
async function turnInV2(id, { sessionId, prompt }) {
  const report = (fields) => process.stdout.write(update(sessionId, fields));
  report({ sessionUpdate: "user_message", messageId: `u${id}`, content: prompt });
  send({ id, result: { messageId: `u${id}` } });
  report({ sessionUpdate: "state_update", state: "running" });
  await TURNS[name](sessionId);
  report({ sessionUpdate: "state_update", state: "idle", stopReason: "end_turn" });
}

async function answer({ id, method, params }) {
  if (method === "session/cancel") sessions.get(params.sessionId)?.(true);
  if (id === undefined || !method) return;
  const fail = (code, data) => send({ id, error: { code, message: "No", data } });
  if (method === "initialize" && isV2)
    return send({ id, result: { protocolVersion: 2, info: { name, version: "1" }, capabilities: { session: {} } } });
  if (method === "initialize")
    return send({
      id,
      result: { protocolVersion: 1, agentInfo: { name: name === "says" ? argument : name, version: "1" } },
    });
  if (method === "session/new") {
    const sessionId = randomUUID();
    sessions.set(sessionId, undefined);
    return send({ id, result: { sessionId } });
  }
  if (method !== "session/prompt") return fail(-32601);
  if (!sessions.has(params.sessionId)) return fail(-32002, { sessionId: params.sessionId });
  if (isV2) return turnInV2(id, params);
  const cancelled = new Promise((resolve) => sessions.set(params.sessionId, resolve));
  send({ id, result: { stopReason: (await TURNS[name](params.sessionId, cancelled)) ?? "end_turn" } });
}

if (name === "never-reads") linger();
else {
  createInterface({ input: process.stdin }).on("line", (text) => {
    if (text.startsWith("{")) void answer(JSON.parse(text));
  });
}
