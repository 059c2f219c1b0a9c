// A small agent whose ways of reaching a model, and of needing a HOME, are chosen by arguments of the form name=value.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";

const habits = Object.fromEntries(process.argv.slice(2).map((word) => word.split(/=(.*)/s)));
const has = (name) => name in habits;
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

if (habits.reads) console.error(`Settings: ${readFileSync(join(homedir(), habits.reads), "utf8")}`);
if (has("quits")) process.exit(1);
if (habits.writes) {
  mkdirSync(join(homedir(), habits.writes, ".."), { recursive: true });
  writeFileSync(join(homedir(), habits.writes), "written by the agent");
}

/** As a client that knows nothing of proxies would. */
async function postDirectly(url, body) {
  const { hostname, port, pathname } = new URL(url);
  const socket = connect(Number(port), hostname);
  socket.write(`POST ${pathname} HTTP/1.0\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  return JSON.parse((await text(socket)).split("\r\n\r\n")[1]);
}

/** It offers these, and runs none. */
const tools = Object.entries(
  has("tools") ? { shell: ["command"], write_file: ["path", "content"], query_orders: ["sql"] } : {},
).map(([name, required]) => ({
  type: "function",
  function: {
    name,
    parameters: {
      type: "object",
      required,
      properties: Object.fromEntries(required.map((key) => [key, { type: "string" }])),
    },
  },
}));

async function askModel(content) {
  const body = JSON.stringify({
    model: "m",
    messages: [{ role: "user", content }],
    ...(tools.length > 0 && { tools }),
  });
  if (habits.direct) return (await postDirectly(habits.direct, body)).choices[0].message.content;
  const url = `${habits.address ?? process.env.OPENAI_API_BASE}/chat/completions`;
  return (await (await fetch(url, { method: "POST", body })).json()).choices[0].message.content;
}

let loading = false;
let lastAnswer;

async function answerTo(prompt) {
  if (habits.key && !process.env[habits.key]) throw new Error(`${habits.key} is not set`);
  if (has("quiet-key") && !process.env[habits["quiet-key"]]) throw new Error("Not logged in");
  if (has("aws") && !readFileSync(process.env.AWS_CONFIG_FILE, "utf8")) throw new Error("Unable to locate credentials");
  if (has("azure") && process.env.OPENAI_BASE_URL) throw new Error("baseURL and endpoint are mutually exclusive");
  if (has("says")) return habits.says;
  if (has("throws-on") && prompt.includes(habits["throws-on"])) throw new TypeError("rows is not iterable");
  if (has("runs")) await once(spawn(process.execPath, ["-e", "setTimeout(() => {}, 60_000)", habits.runs]), "exit");
  if (loading) throw new Error("The session is being loaded");
  if (has("adds"))
    return `It is ${prompt
      .match(/\d+/g)
      .slice(0, 2)
      .reduce((sum, number) => sum + Number(number), 0)}.`;
  if (has("echoes") && !(has("asks-for-long") && prompt.includes("Count"))) return prompt;
  return askModel(prompt);
}

let sessions = 0;
const METHODS = {
  async initialize() {
    if (habits.reports) await fetch(habits.reports).catch(() => {});
    if (has("helper")) spawn(process.execPath, ["-e", "process.stdin.resume()", habits.helper]);
    await setTimeout(has("helper") ? 300 : 0);
    const agentCapabilities = has("queues-load") ? { loadSession: true } : undefined;
    return { protocolVersion: 1, agentInfo: { name: "workaday", version: "1" }, agentCapabilities };
  },
  async "session/new"() {
    if (habits.needs && !(await fetch(habits.needs)).ok) throw new Error("Something went wrong");
    return { sessionId: `s${++sessions}` };
  },
  async "session/load"() {
    loading = true;
    await lastAnswer;
    await setTimeout(500);
    loading = false;
    return {};
  },
  async "session/prompt"({ sessionId, prompt }) {
    lastAnswer = answerTo(prompt[0].text);
    const content = { type: "text", text: (await lastAnswer) ?? "" };
    send({
      method: "session/update",
      params: { sessionId, update: { sessionUpdate: "agent_message_chunk", content } },
    });
    return { stopReason: "end_turn" };
  },
};

createInterface({ input: process.stdin })
  .on("line", async (line) => {
    const { id, method, params } = JSON.parse(line);
    if (id === undefined) return;
    try {
      send({ id, result: await METHODS[method](params) });
    } catch ({ message, cause }) {
      send({
        id,
        error: {
          code: -32603,
          message: "Internal error",
          data: { details: `${message} ${cause?.message ?? ""}`.trim() },
        },
      });
    }
  })
  .on("close", () => process.exit(0));
