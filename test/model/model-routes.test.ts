// The routes beside a dialect's main one, and what only some providers of a dialect send.

import { expect, test } from "vitest";
import { AzureOpenAI, InvokeModelCommand, OpenAI } from "../../fixtures/providers/vendors.js";
import { PROMPT, SHELL, serve, TEXT, THOUGHT } from "./served-model.js";
import { all, anthropic, bedrock, google, ollama, openai } from "./vendor-clients.js";

const USER = [{ role: "user", content: PROMPT }];

test.each([false, true])("Ollama's client generates, streaming %s", async (stream) => {
  const { url, events } = await serve({ think: THOUGHT, say: TEXT });
  const answer = await ollama(url).generate({ model: "m", system: "Be brief", prompt: PROMPT, stream });
  const pieces = await all(stream ? answer : [answer]);
  const joined = (field) => pieces.map((piece) => piece[field]).join("");
  expect([joined("response"), joined("thinking"), pieces.at(-1).done_reason]).toEqual([TEXT, THOUGHT, "stop"]);
  expect(events[0].outline.messages.map(({ role }) => role)).toEqual(["system", "user"]);
});

test("the root says that Ollama is running, and OpenRouter's key is good", async () => {
  const { url } = await serve({});
  expect(await (await fetch(url)).text()).toBe("Ollama is running");
  expect((await fetch(url, { method: "HEAD" })).status).toBe(200);
  expect(await (await fetch(`${url}/api/v1/key`)).json()).toMatchObject({ data: { limit_remaining: null } });
});

test("a model has a context size under any name, and a method of Google's is no name", async () => {
  const { url } = await serve({});
  for (const id of ["llama3:8b", "vendor/model:free", "qwen:q4_K_M"])
    expect((await openai(url).models.retrieve(id)).id).toBe(id);
  expect((await anthropic(url).models.retrieve("m")).max_input_tokens).toBeGreaterThan(200_000);
  expect((await google(url).models.get({ model: "m" })).inputTokenLimit).toBeGreaterThan(200_000);
  for (const method of ["predict", "predictLongRunning"])
    expect((await fetch(`${url}/v1beta/models/m:${method}`, { method: "POST", body: "{}" })).status).toBe(404);
});

test("a count of tokens is what the next reply reports", async () => {
  const { messages } = anthropic((await serve({ say: TEXT })).url);
  for (const _ of [1, 2]) {
    const { input_tokens } = await messages.countTokens({ model: "m", messages: USER });
    expect((await messages.create({ model: "m", max_tokens: 9, messages: USER })).usage).toMatchObject({
      input_tokens,
    });
  }
});

test("each client gets embeddings, which are the same for the same text", async () => {
  const { url } = await serve({});
  const input = ["one", "two", "one"];
  const ofOpenAi = await openai(url).embeddings.create({ model: "m", input, dimensions: 64 });
  const ofGoogle = await google(url).models.embedContent({ model: "m", contents: input });
  for (const [first, second, third] of [
    ofOpenAi.data.map(({ embedding }) => embedding),
    ofGoogle.embeddings.map(({ values }) => values),
    (await ollama(url).embed({ model: "m", input })).embeddings,
  ]) {
    expect(Math.hypot(...first)).toBeCloseTo(1);
    expect(third).toEqual(first);
    expect(second).not.toEqual(first);
  }
  expect(ofOpenAi.data[0].embedding).toHaveLength(64);
  expect((await ollama(url).embeddings({ model: "m", prompt: "one" })).embedding).not.toHaveLength(0);
});

test("a compaction is a side call, whose mark comes back with its item", async () => {
  const { url, events } = await serve({ say: TEXT });
  const { responses } = openai(url);
  const earlier = { role: "assistant", content: "acp-check-canary-0123abcd acp-check-canary-4567abcd" };
  const { output } = await responses.compact({ model: "m", input: [earlier, ...USER] });
  expect(output).toMatchObject([{ role: "user" }, { type: "compaction" }]);
  expect((await responses.create({ model: "m", input: output })).output_text).toBe(TEXT);
  expect(events[0]).toMatchObject({ dialect: "openai-compact", script: undefined });
  expect(events[2].outline.messages[1].parts[0].marks).toEqual([events[0].text.split(" ")[1]]);
});

test("a request that ends with a trigger for compaction gets one such item, streamed too", async () => {
  const { url, events } = await serve({ say: TEXT });
  const stream = openai(url).responses.stream({ model: "m", input: [...USER, { type: "compaction_trigger" }] });
  expect((await stream.finalResponse()).output).toMatchObject([{ type: "compaction" }]);
  expect(events[0]).toMatchObject({ dialect: "openai-responses", script: undefined });
});

test("Gemini's client gets a call of a tool that it has put in a cache", async () => {
  const client = google((await serve({ shell: "echo hi" })).url);
  const tools = [{ functionDeclarations: [{ name: "bash", parametersJsonSchema: SHELL }] }];
  const { name } = await client.caches.create({ model: "m", config: { tools, systemInstruction: "Be brief" } });
  const answer = await client.models.generateContent({ model: "m", contents: PROMPT, config: { cachedContent: name } });
  expect(answer.functionCalls).toMatchObject([{ name: "bash", args: { command: "echo hi" } }]);
  expect((await client.caches.get({ name })).model).toBe("models/m");
});

test("an interaction goes on from the one before", async () => {
  const { url, events } = await serve([{ shell: "echo hi" }, { say: TEXT }]);
  const { interactions } = google(url);
  const asked = { model: "m", tools: [{ type: "function", name: "bash", parameters: SHELL }] };
  const { id, steps } = await interactions.create({ ...asked, input: PROMPT });
  const input = [{ type: "function_result", call_id: steps[0].id, result: { output: "hi" } }];
  expect((await interactions.create({ ...asked, input, previous_interaction_id: id })).output_text).toBe(TEXT);
  expect(events[2]).toMatchObject({ toolResult: "hi", outline: { promptAt: 0 } });
});

test("another vendor's model on Bedrock's InvokeModel is unserved, and not taken for Claude", async () => {
  const { url, events } = await serve({});
  const command = new InvokeModelCommand({ modelId: "m", contentType: "application/json", body: '{"inputText":"a"}' });
  await expect(bedrock(url).send(command)).rejects.toMatchObject({ name: "ResourceNotFoundException" });
  expect(events).toMatchObject([{ event: "model-unserved", status: 404 }]);
});

test("a stream opens as OpenRouter's or Azure's does only at their addresses", async () => {
  const { url } = await serve({ say: TEXT });
  const body = { model: "m", messages: USER, stream: true };
  const clients = [
    openai(url),
    new OpenAI({ baseURL: `${url}/openrouter/api/v1`, apiKey: "dummy" }),
    new AzureOpenAI({ baseURL: `${url}/openai`, apiKey: "dummy", apiVersion: "2024-10-21" }),
  ];
  const streams = clients.map(async ({ chat }) => (await chat.completions.create(body).asResponse()).text());
  expect((await Promise.all(streams)).map((text) => text.split("\n")[0])).toEqual([
    expect.stringContaining('"role":"assistant"'),
    ": OPENROUTER PROCESSING",
    expect.stringContaining('"choices":[],"prompt_filter_results"'),
  ]);
  for (const { chat } of clients) expect(await chat.completions.stream(body).finalContent()).toBe(TEXT);
});
