// A plain agent on no SDK and with no model, and quirks that it can be given: quirky.js NAME [ARGUMENT...].
import { randomUUID } from "node:crypto";
import { chmodSync, existsSync, mkdirSync, rmdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";

const [, , name, argument] = process.argv;
const write = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const say = (sessionId, text) =>
  write({
    method: "session/update",
    params: { sessionId, update: { sessionUpdate: "agent_message_chunk", content: { type: "text", text } } },
  });
const refusal = (code, message) => Object.assign(new Error(message), { code });
const forever = new Promise(() => {});
const sessions = new Map();
const asked = new Map();
let initialized = false;
let spoilt = false;

function ask(method, params) {
  const id = randomUUID();
  write({ id, method, params });
  return new Promise((answer) => asked.set(id, answer));
}

/** True from the second time on, in any process of the run. */
function again() {
  const seen = existsSync(argument);
  writeFileSync(argument, "");
  return seen;
}

const askPermission = (sessionId, ...kinds) =>
  ask("session/request_permission", {
    sessionId,
    toolCall: { toolCallId: "call" },
    options: kinds.map((kind) => ({ kind, name: kind, optionId: kind })),
  });

const MODES = { currentModeId: "a", availableModes: [{ id: "a", name: "A" }] };

/** `initialize`, `open` and `prompt` run ahead of the usual work. The first two may add to the result. */
const QUIRKS = {
  none: {},
  "fails-after-first": { prompt: () => again() && Promise.reject(refusal(-32603, "items is not iterable")) },
  "limited-after-first": { prompt: () => again() && Promise.reject(refusal(-32603, "429 rate limit reached")) },
  "stalls-after-first": { prompt: (session) => again() && session.stopped },
  "fails-unless-cancelled": {
    prompt: (session) => Promise.race([session.stopped, pause(400).then(() => Promise.reject(refusal(-32603, "No")))]),
  },
  "mute-after-cancel": { prompt: (session) => session.cancels > 0 && forever },
  "dies-when-early": { early: () => process.exit(1) },
  "dies-on-link": { prompt: (_, blocks) => blocks.length > 1 && process.exit(1) },
  "dies-on-second-turn": { prompt: (session) => session.turns > 1 && process.exit(1) },
  "stuck-with-two-sessions": {
    initialize: () => console.error("no update found: fetch failed"),
    prompt: () => sessions.size > 1 && forever,
  },
  "locks-while-starting": {
    async initialize() {
      mkdirSync(argument);
      await pause(700);
      rmdirSync(argument);
    },
  },
  "spoilt-by-bad-mode": {
    initialize: () => pause(1600),
    open: () => (spoilt ? Promise.reject(refusal(-32603, "No such mode")) : { modes: MODES }),
    methods: {
      "session/set_mode"({ modeId }) {
        spoilt ||= modeId !== "a";
        return {};
      },
    },
  },
  "spoilt-by-bad-cursor": {
    initialize: () => pause(1600).then(() => ({ agentCapabilities: { sessionCapabilities: { list: {} } } })),
    open: () => (spoilt ? Promise.reject(refusal(-32603, "No such cursor")) : {}),
    methods: {
      "session/list"({ cursor, cwd }) {
        spoilt ||= cursor !== undefined;
        if (cursor !== undefined) throw refusal(-32602, "No");
        const all = [...sessions.values()].map((session) => ({ sessionId: session.id, cwd: session.cwd }));
        return { sessions: all.filter((session) => session.cwd === (cwd ?? session.cwd)) };
      },
    },
  },
  "keeps-active-sessions": {
    initialize: () => ({ agentCapabilities: { sessionCapabilities: { close: {}, delete: {} } } }),
    methods: {
      "session/close": ({ sessionId }) => sessions.delete(sessionId) && {},
      "session/delete": ({ sessionId }) =>
        sessions.has(sessionId) ? Promise.reject(refusal(-32602, "It is in use")) : {},
    },
  },
  "offers-only-always": { prompt: ({ id }) => askPermission(id, "allow_always", "reject_always") },
  "asks-late": {
    async prompt({ id }) {
      await pause(300);
      say(id, (await askPermission(id, "allow_once", "reject_once")).outcome.optionId ?? "");
    },
  },
  "reads-line-by-line": {
    async prompt({ id: sessionId, cwd }) {
      const path = join(cwd, "rows.txt");
      writeFileSync(path, "x\n".repeat(7_000_000));
      await Promise.all(
        Array.from({ length: 20 }, (_, line) =>
          ask("fs/read_text_file", { sessionId, path, line: line + 1, limit: 1 }),
        ),
      );
    },
  },
  "freezes-client": {
    async prompt() {
      await pause(100);
      process.kill(process.ppid, "SIGSTOP");
      await pause(Number(argument));
      process.kill(process.ppid, "SIGCONT");
    },
  },
  "leaves-read-only-folder": {
    prompt({ cwd }) {
      mkdirSync(join(cwd, "cache/inner"), { recursive: true });
      chmodSync(join(cwd, "cache"), 0o500);
    },
  },
  "logs-to-file": { prompt: () => writeFileSync(argument, String(Math.random())) },
  "tells-all": {
    initialize: () =>
      console.error(process.argv.join(" "), JSON.stringify(process.env), Object.values(process.env).join("\n")),
  },
};
const quirk = QUIRKS[name];

const METHODS = {
  async initialize() {
    initialized = true;
    return { protocolVersion: 1, agentInfo: { name, version: "1" }, ...(await quirk.initialize?.()) };
  },
  async "session/new"({ cwd }) {
    const more = await quirk.open?.();
    const id = randomUUID();
    sessions.set(id, { id, cwd, turns: 0, cancels: 0 });
    return { sessionId: id, ...more };
  },
  async "session/prompt"({ sessionId, prompt }) {
    const session = sessions.get(sessionId);
    if (!session) throw refusal(-32002, "Unknown session");
    if (session.stop) throw refusal(-32600, "A turn is already running");
    let wasStopped = false;
    session.turns++;
    session.stopped = new Promise((resolve) => (session.stop = resolve)).then(() => (wasStopped = true));
    try {
      await quirk.prompt?.(session, prompt);
      for (let word = 0; word < 20 && !wasStopped; word++) {
        say(sessionId, ` ${word}`);
        await pause(20);
      }
    } finally {
      session.stop = undefined;
    }
    if (wasStopped) session.cancels++;
    return { stopReason: wasStopped ? "cancelled" : "end_turn" };
  },
  ...quirk.methods,
};

async function receive({ id, method, params, result }) {
  if (method === undefined) return asked.get(id)?.(result);
  if (id === undefined) return method === "session/cancel" && sessions.get(params.sessionId)?.stop?.();
  const isEarly = !initialized && method !== "initialize";
  if (isEarly) quirk.early?.();
  try {
    if (isEarly || !METHODS[method]) throw refusal(isEarly ? -32600 : -32601, "Not now");
    write({ id, result: await METHODS[method](params) });
  } catch ({ code, message }) {
    if (code === "EEXIST") process.exit(1);
    write({ id, error: { code, message } });
  }
}

createInterface({ input: process.stdin })
  .on("line", (line) => line.startsWith("{") && receive(JSON.parse(line)))
  .on("close", () => process.exit());
