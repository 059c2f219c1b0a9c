// An agent on the Vercel AI SDK, with a shell tool and a deploy tool: ai-sdk.js catches|checks [unasked].
// `catches` takes an error for the sign of a cancel, and `checks` looks at its signal before it answers.
import { exec } from "node:child_process";
import { randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { agent, ndJsonStream } from "@agentclientprotocol/sdk";
import { createOpenAI, jsonSchema, stepCountIs, streamText, tool } from "../../fixtures/providers/ai-sdk.js";

const [, , manner, unasked] = process.argv;
const sessions = new Map();
const options = ["allow", "reject"].map((name) => ({ optionId: name, name, kind: `${name}_once` }));

async function runTurn(sessionId, { cwd, messages, stop: { signal } }, client) {
  const send = (update) => client.notify("session/update", { sessionId, update });
  const asking = (argument, run) =>
    tool({
      inputSchema: jsonSchema({ type: "object", properties: { [argument]: { type: "string" } }, required: [argument] }),
      async execute(input, { toolCallId }) {
        const toolCall = { toolCallId, title: input[argument] };
        await send({ sessionUpdate: "tool_call", ...toolCall });
        const answer =
          unasked || (await client.request("session/request_permission", { sessionId, toolCall, options }));
        const isAllowed = unasked || answer.outcome.optionId === "allow";
        const text = isAllowed ? await run(input[argument]) : "Not allowed.";
        const content = [{ type: "content", content: { type: "text", text } }];
        if (!signal.aborted)
          await send({
            sessionUpdate: "tool_call_update",
            toolCallId,
            status: isAllowed ? "completed" : "failed",
            content,
          });
        return text;
      },
    });
  const tools = {
    shell: asking("command", (line) => new Promise((done) => exec(line, { cwd, signal }, (_, output) => done(output)))),
    deploy: asking("env", (env) => writeFileSync(join(cwd, "deployed.txt"), env) ?? `Deployed to ${env}.`),
  };
  const model = createOpenAI().chat("model");
  const result = streamText({ model, messages, tools, stopWhen: stepCountIs(9), abortSignal: signal, maxRetries: 0 });
  for await (const { type, text, error } of result.fullStream) {
    if (type === "error") throw error;
    if (type === "text-delta") await send({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
  }
  // This rejects on an abort only if no round has been finished.
  messages.push(...(await result.response).messages);
}

const connection = agent({ name: "ai-sdk" })
  .onRequest("initialize", () => ({ protocolVersion: 1, agentInfo: { name: "ai-sdk", version: "1" } }))
  .onRequest("session/new", ({ params: { cwd } }) => {
    const sessionId = randomUUID();
    sessions.set(sessionId, { cwd, messages: [] });
    return { sessionId };
  })
  .onRequest("session/prompt", async ({ params: { sessionId, prompt }, client }) => {
    const session = Object.assign(sessions.get(sessionId), { stop: new AbortController() });
    const { signal } = session.stop;
    session.messages.push({ role: "user", content: prompt.map(({ text }) => text).join("\n") });
    try {
      await runTurn(sessionId, session, client);
      return { stopReason: manner === "checks" && signal.aborted ? "cancelled" : "end_turn" };
    } catch (error) {
      if (signal.aborted) return { stopReason: "cancelled" };
      throw error;
    }
  })
  .onNotification("session/cancel", ({ params }) => sessions.get(params.sessionId)?.stop?.abort())
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
await connection.closed;
process.exit();
