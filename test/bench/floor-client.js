// The least that any client does with a turn: split the agent's output into lines and parse each.
import { spawn } from "node:child_process";

const [, , program, ...args] = process.argv;
const agent = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
const send = (id, method, params) => agent.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);

let unfinished = "";
agent.stdout.setEncoding("utf8").on("data", (text) => {
  const lines = (unfinished + text).split("\n");
  unfinished = lines.pop();
  for (const line of lines) {
    const { id, result, params } = JSON.parse(line);
    if (id === 1) send(2, "session/prompt", { sessionId: result.sessionId, prompt: [] });
    else if (result?.stopReason || params?.update.stopReason) agent.stdin.end();
  }
});
send(1, "session/new", {});
