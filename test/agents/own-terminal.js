// Runs a shell line of its own in the client's terminal at each prompt: own-terminal.js LINE.
import { createInterface } from "node:readline";

const sessionId = "s1";
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
let promptId;

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  if (method === "initialize") send({ id, result: { protocolVersion: 1, agentInfo: { name: "own", version: "1" } } });
  else if (method === "session/new") send({ id, result: { sessionId } });
  else if (method === "session/prompt") {
    promptId = id;
    send({ id: "run", method: "terminal/create", params: { sessionId, command: "sh", args: ["-c", process.argv[2]] } });
  } else if (id === "run") {
    const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text: "Hello, it is 737." } };
    send({ method: "session/update", params: { sessionId, update } });
    send({ id: promptId, result: { stopReason: "end_turn" } });
  }
}
