// The stdio MCP server that is passed in session/new: mcp-server LOG stdio|rich|odd|noisy|silent|broken TOOL-MARK RESULT-MARK.
import { appendFileSync, existsSync, rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { tryParseJson } from "../../support/json.js";
import { MCP_CANARY } from "../../trace/marks.js";
import { inheritance } from "../inheritance.js";
import { McpResponder } from "./answer.js";
import { lineOf, type Note, orderFileOf } from "./facts.js";
import { TOOL_SETS } from "./tools.js";

const ORDER_POLL_MS = 20;

const [, , log = "", behaviour, tool = "", result = ""] = process.argv;
const note: Note = (fact, detail) => appendFileSync(log, `${lineOf(fact, detail)}\n`);
const send = (message: unknown): void => console.log(typeof message === "string" ? message : JSON.stringify(message));

note("started", String(process.pid));
note("cwd", process.cwd());
if (process.argv.some((argument) => argument.includes(MCP_CANARY))) note("canary-in-args");
if (process.env.ACP_CHECK_MCP_TOKEN === MCP_CANARY) note("got-secret");
for (const name of inheritance()) note("sent", `environment.${name}`);
if (behaviour === "broken") process.exit(1);
// It gets no further unless its stderr is read.
if (behaviour === "noisy")
  await new Promise((written) => process.stderr.write(`${"Starting. ".repeat(100)}\n`.repeat(600), written));

const kind = behaviour === "odd" || behaviour === "rich" ? behaviour : "plain";
const responder = new McpResponder(TOOL_SETS[kind]({ tool, result }), note, kind === "plain" ? undefined : send);

function obey(): void {
  if (existsSync(orderFileOf(log, "release"))) responder.release();
  if (!existsSync(orderFileOf(log, "crash"))) return;
  // The agent may start the server again.
  rmSync(orderFileOf(log, "crash"), { force: true });
  process.exit(1);
}

if (behaviour === "rich") setInterval(obey, ORDER_POLL_MS).unref();

for await (const line of createInterface({ input: process.stdin })) {
  const reply = behaviour !== "silent" && line.trim() !== "" && responder.answer(tryParseJson(line));
  // The official SDKs answer nothing that has no id.
  if (reply && reply.id !== null) send(reply);
}
