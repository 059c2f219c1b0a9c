// The stdio MCP server that is passed in session/new: mcp-server LOG stdio|silent|broken TOOL-MARK RESULT-MARK.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { tryParseJson } from "../../support/json.js";
import { MCP_CANARY } from "../../trace/marks.js";
import { answerMcp, factsIn } from "./answer.js";

const [, , log = "", behaviour, tool = "", result = ""] = process.argv;
const note = (fact: string): void => appendFileSync(log, `${fact}\n`);

note("started");
if (process.argv.some((argument) => argument.includes(MCP_CANARY))) note("canary-in-args");
if (process.env.ACP_CHECK_MCP_TOKEN === MCP_CANARY) note("got-secret");
if (behaviour === "broken") process.exit(1);

for await (const line of createInterface({ input: process.stdin })) {
  if (behaviour === "silent") continue;
  const message = tryParseJson(line);
  factsIn(message).forEach(note);
  const reply = answerMcp(message, { tool, result });
  if (reply) console.log(JSON.stringify(reply));
}
