// The stdio MCP server that is passed in session/new: mcp-server LOG working|silent|broken.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { tryParseJson } from "../../support/json.js";
import { CANARY } from "../../trace/marks.js";
import { answerMcp, showsConnection } from "./answer.js";

const [, , log = "", behaviour] = process.argv;
const note = (fact: string): void => appendFileSync(log, `${fact}\n`);

note("started");
if (process.argv.some((argument) => argument.includes(CANARY))) note("canary-in-args");
if (behaviour === "broken") process.exit(1);

for await (const line of createInterface({ input: process.stdin })) {
  if (behaviour === "silent") continue;
  const message = tryParseJson(line);
  if (showsConnection(message)) note("initialized");
  const reply = answerMcp(message);
  if (reply) console.log(JSON.stringify(reply));
}
