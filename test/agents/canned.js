// An agent of either version that answers every prompt with the same updates: canned.js JSON
import { createInterface } from "node:readline";

const updates = JSON.parse(process.argv[2]);
const sessionId = "s1";
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const tell = (update) => send({ method: "session/update", params: { sessionId, update } });
let isV2 = false;

createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  if (method === "initialize") {
    isV2 = params.protocolVersion === 2;
    const info = { name: "canned", version: "1" };
    const about = isV2 ? { info, capabilities: { session: {} } } : { agentInfo: info };
    send({ id, result: { protocolVersion: params.protocolVersion, ...about } });
  } else if (method === "session/new") {
    tell({ sessionUpdate: "available_commands_update", availableCommands: [{ name: "early", description: "Early" }] });
    send({ id, result: { sessionId } });
  } else if (method === "session/prompt" && isV2) {
    send({ id, result: { messageId: `u${id}` } });
    setTimeout(() => {
      tell({ sessionUpdate: "user_message", messageId: `u${id}`, content: params.prompt });
      tell({ sessionUpdate: "state_update", state: "running" });
      updates.forEach(tell);
      tell({ sessionUpdate: "state_update", state: "idle", stopReason: "end_turn" });
    }, 20);
  } else if (method === "session/prompt") {
    updates.forEach(tell);
    send({ id, result: { stopReason: "end_turn" } });
  } else if (id !== undefined) send({ id, result: {} });
});
