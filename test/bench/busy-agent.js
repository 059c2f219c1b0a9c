// An agent whose work grows only with its count: busy-agent.js tool-calls COUNT [CHUNKS_BEFORE_EACH], or busy-agent.js model.
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";

const [, , manner, count = "1", chunks = "0"] = process.argv;
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const TOOLS = [{ type: "function", function: { name: "look", parameters: { type: "object", properties: {} } } }];

/** Only the last round is sent again, since a whole history would make the input itself grow as a square. */
async function askModel(prompt, round = []) {
  const messages = [{ role: "user", content: prompt }, ...round];
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, {
    method: "POST",
    body: JSON.stringify({ model: "any", tools: TOOLS, messages }),
  });
  return (await response.json()).choices[0].message;
}

async function turn({ sessionId, prompt: [{ text }] }) {
  const update = (fields) => send({ method: "session/update", params: { sessionId, update: fields } });
  const say = (words) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text: words } });
  const showCall = (toolCallId) => {
    for (let said = 0; said < Number(chunks); said++) say(`${randomUUID().slice(0, 6)} `);
    update({ sessionUpdate: "tool_call", toolCallId, title: "Look", kind: "read", status: "in_progress" });
    update({ sessionUpdate: "tool_call_update", toolCallId, status: "completed" });
  };
  let message = manner === "tool-calls" ? { content: "Done." } : await askModel(text);
  for (let done = 0; manner === "tool-calls" && done < Number(count); done++) showCall(`call-${done}`);
  while (message.tool_calls) {
    const [{ id }] = message.tool_calls;
    showCall(id);
    message = await askModel(text, [message, { role: "tool", tool_call_id: id, content: "Nothing new." }]);
  }
  say(message.content);
  return { stopReason: "end_turn" };
}

const HANDLERS = {
  initialize: () => ({ protocolVersion: 1, agentInfo: { name: "busy", version: "1" } }),
  "session/new": () => ({ sessionId: randomUUID() }),
  "session/prompt": turn,
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (HANDLERS[method]) send({ id, result: await HANDLERS[method](params) });
}
