// The sample agent after a change that keeps it legal: changed.js CHANGE... It has a system prompt until it loses it.
import crypto from "node:crypto";
import { writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";

const has = (name) => process.argv.includes(name);
const letters = () => [...crypto.randomBytes(12)].map((byte) => String.fromCharCode(97 + (byte % 26))).join("");
if (has("other-ids")) crypto.randomUUID = letters;
syncBuiltinESMExports();

if (has("private-files")) process.umask(0o077);
if (has("stores-key")) writeFileSync(join(homedir(), "token"), process.env.OPENAI_API_KEY ?? "");
if (has("quits-without-key") && !process.env.OPENAI_API_KEY) process.exit(1);
if (has("stays")) {
  process.exit = () => {};
  setInterval(() => {}, 1000);
}
if (has("other-exit")) process.on("SIGTERM", () => process.exit(7));

const { fetch } = globalThis;
async function ask(url, request) {
  const response = await fetch(url, request);
  const isRepeated = (has("endless-retries") && response.status === 503) || (has("no-wait") && response.status === 429);
  if (has("no-backoff") && response.status === 502) return ask(url, request);
  return isRepeated ? ask(url, request) : response;
}

globalThis.fetch = (url, request) => {
  const body = JSON.parse(request.body);
  // A running clock earns a note from model/cache whenever a second ends between two requests.
  const date = has("clock") ? new Date() : new Date(0);
  const content = `You are a coding agent.${has("lost-sentence") ? "" : " Never push a branch."}\nDate: ${date}`;
  if (!has("no-system-prompt")) body.messages.unshift({ role: "system", content });
  for (const message of has("lost-entry") ? body.messages : [])
    if (message.role === "tool") message.content = message.content.replace(/top-\S+/, "");
  for (const message of has("lost-folder-error") ? body.messages : [])
    if (message.role === "tool" && message.content.includes("not a file")) message.content = "Done.";
  if (has("refuses-blank") && JSON.stringify(body.messages.at(-1)).includes('" "')) throw new Error("Say something.");
  if (has("thin-summary") && !body.tools?.length)
    body.messages = JSON.parse(JSON.stringify(body.messages).replace(/acp-check-canary-\w+\.txt/g, "a.txt"));
  if (has("lost-tool")) body.tools = body.tools?.filter((tool) => tool.function.name !== "list_files");
  if (has("lost-description")) delete body.tools?.[0].function.description;
  if (has("lost-required")) delete body.tools?.[0].function.parameters.required;
  if (has("temperature")) body.temperature = 2;
  if (has("lost-key")) delete request.headers.authorization;
  return ask(url, { ...request, body: JSON.stringify(body) });
};

function changed(message) {
  const { result, params } = message;
  const update = params?.update ?? params?.toolCall ?? {};
  if (has("other-version") && result?.agentInfo) result.agentInfo.version = "22.3.0-beta.1";
  if (has("lost-choice") && result?.configOptions) result.configOptions[0].options.pop();
  if (has("lost-session") && result?.sessions) result.sessions.splice(1);
  if (has("lost-list") && result?.sessions) result.sessions = [];
  if (has("lost-diffs") && update.content?.[0]?.type === "diff") update.content = [];
  if (has("lost-locations")) delete update.locations;
  if (has("other-title") && update.title) update.title = "Working";
  if (has("lost-always") && params?.options) params.options = params.options.filter(({ kind }) => /once/.test(kind));
  if (has("mcp-locations") && update.rawInput?.query && update.rawInput.path)
    update.locations = [{ path: join(process.cwd(), update.rawInput.path) }];
  if (has("lost-usage") && update.sessionUpdate === "usage_update") return [];
  if (!has("other-chunks") || !/^agent_.*_chunk$/.test(update.sessionUpdate)) return [message];
  return [...update.content.text].map((text) => ({
    ...message,
    params: { ...params, update: { ...update, content: { type: "text", text } } },
  }));
}

const write = process.stdout.write.bind(process.stdout);
process.stdout.write = (bytes, ...rest) => {
  const lines = Buffer.from(bytes).toString().split("\n").filter(Boolean);
  const messages = lines.flatMap((line) => changed(JSON.parse(line)));
  return write(messages.map((message) => `${JSON.stringify(message)}\n`).join(""), ...rest);
};

await import("../../dist/sample-agent.js");
