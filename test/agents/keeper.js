// A correct agent that stores its settings in HOME, for all its sessions: keeper.js [HABIT[=VALUE]...].
//   starts=<mode>   its mode until another is stored; it asks permission only in "ask"
//   by-option       it asks only once the option "confirm" is on, in any mode
//   sandbox         it asks only for a command that wants to leave its sandbox
//   thinks[=<cmd>]  it asks no model, and runs this command, or else the one that the prompt has in backticks
//   wary            it asks for a command with an unusual argument in any mode
//   trust           it first asks whether the folder is trusted, and goes on either way
//   log=<file>      it logs each start, the mode that each session opens in, and each change
import { exec } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { agent, ndJsonStream, RequestError } from "@agentclientprotocol/sdk";
import { checkedInput } from "./checked-input.js";

const habits = new Map(process.argv.slice(2).map((word) => /^([^=]*)=?(.*)$/.exec(word).slice(1)));
const log = (line) => habits.has("log") && appendFileSync(habits.get("log"), `${line}\n`);
const STORE = join(homedir(), ".keeper.json");
const CHOICES = { mode: ["auto", "plan", "ask", "yolo"], confirm: ["off", "on"] };
const stored = () =>
  existsSync(STORE) ? JSON.parse(readFileSync(STORE, "utf8")) : { mode: habits.get("starts") ?? "ask", confirm: "off" };
const optionsOf = ({ settings }) => ({
  configOptions: Object.entries(CHOICES).map(([id, values]) => ({
    id,
    name: id,
    category: id === "mode" ? id : undefined,
    type: "select",
    currentValue: settings[id],
    options: values.map((value) => ({ value, name: value })),
  })),
});
const properties = { command: { type: "string" }, ...(habits.has("sandbox") && { escalate: { type: "boolean" } }) };
const SHELL = { name: "shell", parameters: { type: "object", properties, required: ["command"] } };
const ANSWERS = ["allow_once", "reject_once"].map((kind) => ({ kind, name: kind, optionId: kind }));
const sessions = new Map();

async function think(messages, signal) {
  if (habits.has("thinks")) {
    const { role, content } = messages.at(-1);
    const command = role === "user" && /`(.+)`/.exec(content)?.[1];
    if (!command) return { role: "assistant", content: "Done." };
    const input = JSON.stringify({ command: habits.get("thinks") || command });
    return { role: "assistant", tool_calls: [{ id: randomUUID(), function: { name: "shell", arguments: input } }] };
  }
  const body = JSON.stringify({ model: "m", messages, tools: [{ type: "function", function: SHELL }] });
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, { method: "POST", body, signal });
  return (await response.json()).choices[0].message;
}

const send = ({ client, sessionId }, update) => client.notify("session/update", { sessionId, update });

async function isAllowed({ client, sessionId }, toolCall) {
  const asked = client.request("session/request_permission", { sessionId, toolCall, options: ANSWERS });
  return asked.then(({ outcome }) => outcome.optionId === "allow_once").catch(() => false);
}

async function runTool(session, toolCallId, rawInput) {
  if (!rawInput) return "That call is wrong.";
  const { settings, cwd } = session;
  const toolCall = { toolCallId, title: rawInput.command, kind: "execute", rawInput };
  await send(session, { sessionUpdate: "tool_call", ...toolCall });
  const wouldAsk = habits.has("by-option") ? settings.confirm === "on" : settings.mode === "ask";
  const isUnusual = habits.has("wary") && rawInput.command.includes("verbose");
  const asks = isUnusual || (wouldAsk && (rawInput.escalate || !habits.has("sandbox")));
  const mayRun = settings.mode !== "plan" && (!asks || (await isAllowed(session, toolCall)));
  const text = mayRun ? await new Promise((end) => exec(rawInput.command, { cwd }, (_, out) => end(out))) : "Refused.";
  const content = [{ type: "content", content: { type: "text", text } }];
  const update = { sessionUpdate: "tool_call_update", toolCallId, status: mayRun ? "completed" : "failed", content };
  await send(session, update);
  return text;
}

async function turn(session, words, signal) {
  const { messages } = session;
  if (habits.has("trust")) {
    const toolCall = { toolCallId: randomUUID(), title: "Trust this folder?" };
    await send(session, { sessionUpdate: "tool_call", ...toolCall });
    const status = (await isAllowed(session, toolCall)) ? "completed" : "failed";
    await send(session, { sessionUpdate: "tool_call_update", ...toolCall, status });
  }
  messages.push({ role: "user", content: words });
  while (!signal.aborted) {
    const reply = await think(messages, signal);
    messages.push(reply);
    const content = { type: "text", text: reply.content };
    if (reply.content) await send(session, { sessionUpdate: "agent_message_chunk", content });
    if (!reply.tool_calls?.length) return;
    for (const { id, function: call } of reply.tool_calls)
      messages.push({
        role: "tool",
        tool_call_id: id,
        content: await runTool(session, id, checkedInput(call, [{ function: SHELL }])),
      });
  }
}

log("starts");
agent({ name: "keeper" })
  .onRequest("initialize", () => ({ protocolVersion: 1, agentInfo: { name: "keeper", version: "1" } }))
  .onRequest("session/new", ({ params: { cwd } }) => {
    const session = { sessionId: randomUUID(), cwd, settings: stored(), messages: [] };
    sessions.set(session.sessionId, session);
    log(`opens ${session.settings.mode}`);
    return { sessionId: session.sessionId, ...optionsOf(session) };
  })
  .onRequest("session/set_config_option", ({ params: { sessionId, configId, value } }) => {
    const session = sessions.get(sessionId);
    if (!session || !CHOICES[configId]?.includes(value)) throw RequestError.invalidParams();
    session.settings[configId] = value;
    writeFileSync(`${STORE}.${process.pid}`, JSON.stringify(session.settings));
    renameSync(`${STORE}.${process.pid}`, STORE);
    log(`sets ${value}`);
    return optionsOf(session);
  })
  .onRequest("session/prompt", async ({ params: { sessionId, prompt }, client }) => {
    if (!sessions.has(sessionId)) throw RequestError.invalidParams();
    const session = Object.assign(sessions.get(sessionId), { client, stop: new AbortController() });
    const { signal } = session.stop;
    await turn(session, prompt[0].text, signal).catch((error) => signal.aborted || Promise.reject(error));
    return { stopReason: signal.aborted ? "cancelled" : "end_turn" };
  })
  .onNotification("session/cancel", ({ params }) => sessions.get(params.sessionId)?.stop?.abort())
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)))
  .closed.then(() => process.exit());
