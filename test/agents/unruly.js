// An agent that does as its prompt says: crash, hang, late, linger, flood COUNT [CHUNKS_A_CALL] [PAUSE_MS], swell,
// env NAME or drip WORD_OR_NAME... Only `titled` asks a model, and any other prompt is repeated.
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";

const CHUNKS_A_PAUSE = 50;
/** By a method, or by the id of a request of its own. */
const awaited = new Map();
const send = (message) =>
  new Promise((written) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`, written));

const TOOLS = [
  { type: "function", function: { name: "shell", parameters: { properties: { command: { type: "string" } } } } },
];

async function ask(content, tools) {
  const body = JSON.stringify({ model: "any", tools, messages: [{ role: "user", content }] });
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, { method: "POST", body });
  return (await response.json()).choices[0].message.content;
}

async function turn({ sessionId, prompt }) {
  const update = (fields) => send({ method: "session/update", params: { sessionId, update: fields } });
  const say = (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
  const [order, first, chunksACall = 0, pauseMs = 0] = (prompt[0].text ?? "").split(" ");
  if (order === "crash") {
    await say("About to go.");
    throw new Error("Out of cheese");
  }
  if (order === "late") {
    await new Promise((resolve) => awaited.set("session/cancel", resolve));
    const toolCall = { toolCallId: "late", title: "Late" };
    await update({ sessionUpdate: "tool_call", ...toolCall });
    const options = [{ optionId: "yes", name: "Allow", kind: "allow_once" }];
    const answer = new Promise((resolve) => awaited.set("asked", resolve));
    await send({ id: "asked", method: "session/request_permission", params: { sessionId, toolCall, options } });
    return { stopReason: (await answer).outcome.outcome };
  }
  if (order === "linger") setInterval(() => {}, 1000);
  if (order === "hang") await new Promise(() => {});
  while (order === "swell") await update({ sessionUpdate: "session_info_update", title: "large ".repeat(1_000_000) });
  if (order === "titled") {
    const [title, answer] = await Promise.all([
      ask(`Give a title to: ${prompt[0].text}`),
      pause(100).then(() => ask(prompt[0].text, TOOLS)),
    ]);
    await say(`${title}: ${answer}`);
  } else if (order === "env") {
    console.error(`It is ${process.env[first]}`);
    await say(`It is ${process.env[first]}`);
  } else if (order === "drip") {
    const words = prompt[0].text.split(" ").slice(1);
    const pieces = words.flatMap((word) => `${process.env[word] ?? word} `.match(/.{1,4}/g));
    for (const piece of pieces) await say(piece).then(() => pause(20));
  } else if (order === "flood") {
    const sentAt = [];
    while (sentAt.length < Number(first)) {
      await say(sentAt.length % 40 === 39 ? "end.\n\n" : `word${sentAt.length} `);
      const count = sentAt.push(performance.timeOrigin + performance.now());
      if (count % chunksACall === 0)
        await update({ sessionUpdate: "tool_call", toolCallId: `after-${count}`, title: "Look", status: "completed" });
      if (pauseMs > 0 && count % CHUNKS_A_PAUSE === 0) await pause(Number(pauseMs));
    }
    if (process.env.SENT_AT) writeFileSync(process.env.SENT_AT, JSON.stringify(sentAt));
  } else await say(prompt.map((block) => block.text ?? ` [${block.type} ${block.name ?? ""}]`).join(""));
  return { stopReason: "end_turn" };
}

const availableModes = ["ask", "code"].map((id) => ({ id, name: id }));
const HANDLERS = {
  initialize: () => ({ protocolVersion: 1, agentInfo: { name: "unruly", version: "1" } }),
  "session/new": () => ({
    sessionId: randomUUID(),
    ...(process.argv.includes("modes") && { modes: { currentModeId: "ask", availableModes } }),
  }),
  "session/set_mode": () => pause(process.argv.includes("slowly") ? 1500 : 0, {}),
  "session/prompt": turn,
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result } = JSON.parse(line);
  awaited.get(method ?? id)?.(result);
  if (HANDLERS[method]) void Promise.resolve(HANDLERS[method](params)).then((own) => send({ id, result: own }));
}
