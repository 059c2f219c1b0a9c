// The sample agent behind habits that v2 allows: odd-v2.js HABIT...
import { spawn } from "node:child_process";
import { resolve } from "node:path";
import { createInterface } from "node:readline";

const has = (habit) => process.argv.includes(habit);
const agent = spawn(process.execPath, [resolve(import.meta.dirname, "../../dist/sample-agent.js"), "--model"], {
  stdio: ["pipe", "pipe", "inherit"],
});
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const texts = new Map();

function inOwnWay(message) {
  const { params, method } = message;
  const { update, sessionId } = params ?? {};
  const like = (other) => ({ method, params: { sessionId, update: other } });
  if (has("no-subject") && method === "session/request_permission") delete params.subject;
  if (has("no-background")) delete (update?.state?.background ? update.state : update)?.background;
  switch (update?.sessionUpdate) {
    case "agent_message_chunk": {
      const { messageId, content } = update;
      texts.set(messageId, (texts.get(messageId) ?? "") + content.text);
      const whole = {
        sessionUpdate: "agent_message",
        messageId,
        content: [{ type: "text", text: texts.get(messageId) }],
      };
      return has("whole-messages") ? [message, like(whole)] : [message];
    }
    case "terminal_output_chunk": {
      const snapshot = {
        sessionUpdate: "terminal_update",
        terminalId: update.terminalId,
        output: { data: update.data },
      };
      return [has("snapshots") ? like(snapshot) : message];
    }
    case "state_update":
      return [
        message,
        ...(has("repeats-states") ? [message] : []),
        ...(has("own-updates") ? [like({ sessionUpdate: "_odd" })] : []),
      ];
    default:
      return [message];
  }
}

createInterface({ input: agent.stdout }).on("line", (line) => inOwnWay(JSON.parse(line)).forEach(send));
createInterface({ input: process.stdin })
  .on("line", (line) => {
    const { id, params } = line.includes('"initialize"') ? JSON.parse(line) : {};
    if (has("only-v2") && params?.protocolVersion === 1)
      send({
        id,
        error: { code: -32022, message: "Unsupported protocol version", data: { requested: 1, supported: [2] } },
      });
    else agent.stdin.write(`${line}\n`);
  })
  .on("close", () => agent.stdin.end());
