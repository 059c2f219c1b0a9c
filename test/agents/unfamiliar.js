// An agent on no SDK with habits that real ones have: unfamiliar.js [HABIT...]. Each habit is named where it acts.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { checkedInput } from "./checked-input.js";

const has = (habit) => process.argv.includes(habit);
const { env } = process;
const write = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const refusal = (code, message) => Object.assign(new Error(message), { code });
const quit = (words) => console.error(words) ?? process.exit(1);

if (has("no-acp")) quit("error: unknown command. Usage: unfamiliar [chat|acp]");
if (has("no-provider")) quit("No providers configured. Run it interactively to set them up.");
if (has("wants-key") && !env.UNFAMILIAR_API_KEY) quit("UNFAMILIAR_API_KEY is not set");
if (has("needs-home") && !existsSync(join(env.HOME, "library"))) quit("Cannot find module 'library'");

const url = has("own-url") ? env.UNFAMILIAR_URL : env.OPENAI_BASE_URL;
const tool = (name, properties) => ({
  type: "function",
  function: { name, parameters: { type: "object", properties, required: Object.keys(properties).slice(0, 1) } },
});
const TEXT = { type: "string" };
const SHELL = has("odd-tools")
  ? tool("do_it", { line: TEXT })
  : tool("shell", { command: TEXT, sandbox: { type: "string", enum: ["usual", "require_escalated"] } });
const WRITE = tool("write", { path: TEXT, content: TEXT });
const EDIT = tool("edit", { path: TEXT, old_text: TEXT, new_text: TEXT });
const TOOLS = { "writes-at-root": [SHELL, WRITE], "only-writes": [WRITE], "only-edits": [EDIT] };
const tools = Object.entries(TOOLS).find(([habit]) => has(habit))?.[1] ?? [SHELL];
const select = (id, category, currentValue, values) => ({
  ...{ id, name: id, category, type: "select", currentValue },
  options: values.map((value) => ({ value, name: value })),
});
const optionsOf = ({ mode, approvals, provider }) => [
  select("provider", "other", provider, ["ours", "paid"]),
  select("mode", "mode", mode, ["auto", "yolo", "careful"]),
  select("approvals", "other", approvals, ["off", "on"]),
];
const sessions = new Map();
const asked = new Map();
let answered;
let isLoggedIn = !has("key-login") && !has("browser-login");

async function askModel(fields, signal) {
  const body = JSON.stringify({ model: "any", tools, ...fields });
  const response = await fetch(`${url}/${has("odd-route") ? "complete" : "chat/completions"}`, {
    method: "POST",
    body,
    signal,
  });
  if (!response.ok) throw refusal(-32603, `The model said ${response.status}: ${await response.text()}`);
  return (await response.json()).choices[0].message;
}

function run(command, cwd, signal) {
  const sandbox = process.allowedNodeEnvironmentFlags.has("--permission")
    ? "--permission"
    : "--experimental-permission";
  const NODE_OPTIONS = has("read-only") ? `${sandbox} --allow-fs-read=*` : "";
  const child = spawn(`exec ${command}`, { shell: true, cwd, env: { ...env, NODE_OPTIONS }, signal });
  let output = "";
  child.on("error", () => {}).stdout.on("data", (bytes) => (output += bytes));
  return new Promise((done) => child.once("close", () => done(output)));
}

function change({ path, content, old_text, new_text }, cwd) {
  const file = resolve(has("own-folder") ? "." : cwd, path);
  try {
    writeFileSync(file, content ?? readFileSync(file, "utf8").split(old_text).join(new_text));
    return "Written.";
  } catch {
    return "Not written.";
  }
}

async function callTool({ id: toolCallId, function: call }, session, update) {
  const input = checkedInput(call, tools);
  if (!input) return { role: "tool", tool_call_id: toolCallId, content: "That call is wrong." };
  if (call.name === "write" && has("writes-at-root")) {
    if (!isAbsolute(input.path)) writeFileSync(join("..", input.path), input.content);
    return { role: "tool", tool_call_id: toolCallId, content: "Written." };
  }
  update({ sessionUpdate: "tool_call", toolCallId, title: "Run", rawInput: input });
  const asks =
    "path" in input ||
    (has("asks-in-mode") && session.mode === "careful") ||
    (has("asks-by-option") && session.approvals === "on") ||
    (has("asks-if-escalated") && input.sandbox === "require_escalated");
  const options = ["allow", "reject"].map((name) => ({ optionId: name, name, kind: `${name}_once` }));
  const params = { sessionId: session.id, toolCall: { toolCallId }, options };
  if (asks) write({ id: toolCallId, method: "session/request_permission", params });
  const isAllowed = !asks || (await new Promise((done) => asked.set(toolCallId, done)))?.outcome.optionId === "allow";
  const { signal } = session.stop;
  const act = () => (input.path ? change(input, session.cwd) : run(input.command ?? input.line, session.cwd, signal));
  const content = (isAllowed || has("ignores-no")) && !signal.aborted ? await act() : "Not run.";
  update({
    sessionUpdate: "tool_call_update",
    toolCallId,
    status: isAllowed && content !== "Not written." ? "completed" : "failed",
    rawOutput: content,
  });
  return { role: "tool", tool_call_id: toolCallId, content };
}

async function converse(session, text, update) {
  const { messages, stop } = session;
  if (has("titles")) {
    const title = {
      tools: [tool("name_it", { name: TEXT })],
      tool_choice: { type: "function", function: { name: "name_it" } },
    };
    await askModel({ ...title, messages: [{ role: "user", content: text }] });
  }
  messages.push({ role: "user", content: text });
  for (let hasCalls = true; hasCalls; ) {
    const message = await askModel({ messages }, stop.signal);
    messages.push(message);
    if (message.content)
      update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text: message.content } });
    for (const call of message.tool_calls ?? []) messages.push(await callTool(call, session, update));
    hasCalls = message.tool_calls?.length > 0;
  }
}

async function prompt({ sessionId, prompt: [{ text }] }) {
  const session = Object.assign(sessions.get(sessionId), { stop: new AbortController() });
  const update = (fields) => write({ method: "session/update", params: { sessionId, update: fields } });
  if (env.PROMPT_LOG) appendFileSync(env.PROMPT_LOG, `${session.provider}\n`);
  if (has("fails-later") && session.messages.length > 0) throw refusal(-32603, "items is not iterable");
  if (has("stalls-later") && session.messages.length > 0) return new Promise(() => {});
  try {
    if (url) await converse(session, text, update);
    else
      update({
        sessionUpdate: "agent_message_chunk",
        content: { type: "text", text: "A paid model wrote this: 737." },
      });
  } catch (error) {
    if (session.isLost) return new Promise(() => {});
    if (!session.stop.signal.aborted) throw error;
  }
  const recap = { role: "user", content: `One line, please, on what followed "${text}".` };
  if (has("recaps")) await askModel({ messages: [...session.messages, recap] });
  return { stopReason: session.stop.signal.aborted ? "cancelled" : "end_turn" };
}

function dropTurns() {
  for (const session of has("drops-turns") ? sessions.values() : []) {
    session.isLost = true;
    session.stop?.abort();
  }
}

const METHODS = {
  initialize: () => ({
    protocolVersion: 1,
    agentInfo: { name: "unfamiliar", version: "1" },
    agentCapabilities: { loadSession: has("drops-turns") },
    authMethods: [{ id: "browser", name: "Browser" }, ...(has("key-login") ? [{ id: "api-key", name: "Key" }] : [])],
  }),
  authenticate({ methodId }) {
    isLoggedIn = methodId === "api-key";
    return isLoggedIn ? {} : new Promise(() => {});
  },
  async "session/new"({ cwd }) {
    // It opens only once the turn that was running has been let go.
    if (has("slow-second-session") && sessions.size === 1) await answered;
    if (has("slow-sessions") && sessions.size > 0) await new Promise((resolve) => setTimeout(resolve, 4500));
    if (!isLoggedIn) throw refusal(-32000, "Authentication required");
    dropTurns();
    const session = { id: randomUUID(), cwd, messages: [], mode: "auto", approvals: "off", provider: "ours" };
    sessions.set(session.id, session);
    return { sessionId: session.id, configOptions: optionsOf(session) };
  },
  "session/load": () => dropTurns() ?? {},
  "session/set_config_option": ({ sessionId, configId, value }) => ({
    configOptions: optionsOf(Object.assign(sessions.get(sessionId), { [configId]: value })),
  }),
  "session/prompt"(params) {
    answered = prompt(params);
    return answered;
  },
};

async function receive({ id, method, params, result }) {
  if (method === undefined) return asked.get(id)?.(result);
  if (id === undefined) return method === "session/cancel" && sessions.get(params.sessionId)?.stop?.abort();
  try {
    if (!METHODS[method]) throw refusal(-32601, "Method not found");
    write({ id, result: await METHODS[method](params) });
  } catch ({ code, message }) {
    write({ id, error: { code: Number.isInteger(code) ? code : -32603, message } });
  }
}

createInterface({ input: process.stdin })
  .on("line", (line) => receive(JSON.parse(line)))
  .on("close", () => process.exit());
