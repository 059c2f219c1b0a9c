import { expect, test } from "vitest";
import { ConverseCommand, CountTokensCommand } from "../../fixtures/providers/vendors.js";
import type { Message, Part } from "../../src/model/request.js";
import { tokensOfRequest } from "../../src/model/tokens.js";
import { PROMPT, serve } from "./served-model.js";
import { anthropic, bedrock, CLIENTS, google, openai } from "./vendor-clients.js";

const user = (part: Part): Message => ({ role: "user", parts: [part] });
const countOf = (...parts: Part[]): number => tokensOfRequest({ tools: [], messages: parts.map(user) });

test("a request counts for a token in four bytes of its messages and tools", () => {
  const text = "word".repeat(1000);
  expect(countOf({ kind: "text", text }, { kind: "result", text })).toBe(2006);
  expect(tokensOfRequest({ tools: [{ name: "grep", description: text, parameters: {} }], messages: [] })).toBe(1005);
});

test("an attachment counts the same whatever its bytes", () => {
  expect(countOf({ kind: "image", data: "A".repeat(4_000_000) })).toBe(countOf({ kind: "image", data: "AAAA" }));
});

const LONG = "word".repeat(3000);
const USER = { role: "user", content: PROMPT } as const;

test.each(Object.keys(CLIENTS))("%s reports counts that follow the request and the reply", async (name) => {
  const ask = async (say, afterTool) => (await CLIENTS[name].ask((await serve({ say })).url, { afterTool })).tokens;
  const [small, large] = [await ask("Yes", false), await ask(LONG, true)];
  expect([small.output, large.output]).toEqual([2, 3001]);
  expect(large.input).toBeGreaterThan(small.input);
});

test("each route for counting gives what a reply to the same request reports", async () => {
  const { url } = await serve({});
  const [responses, gemini] = [
    { model: "m", input: LONG },
    { model: "m", contents: LONG },
  ];
  const converse = { messages: [{ role: "user" as const, content: [{ text: LONG }] }] };
  const body = Buffer.from(JSON.stringify({ messages: [{ role: "user", content: LONG }] }));
  expect([
    (await openai(url).responses.inputTokens.count(responses)).input_tokens,
    (await openai(url).responses.create(responses)).usage.input_tokens,
    (await google(url).models.countTokens(gemini)).totalTokens,
    (await google(url).models.generateContent(gemini)).usageMetadata.promptTokenCount,
    (await bedrock(url).send(new CountTokensCommand({ modelId: "m", input: { converse } }))).inputTokens,
    (await bedrock(url).send(new CountTokensCommand({ modelId: "m", input: { invokeModel: { body } } }))).inputTokens,
    (await bedrock(url).send(new ConverseCommand({ modelId: "m", ...converse }))).usage.inputTokens,
  ]).toEqual(Array(7).fill(3003));
});

test("OpenAI caches a long start by itself, in steps of 128, for the same model", async () => {
  const { completions } = openai((await serve({})).url).chat;
  const cached = async (content, model = "m") =>
    (await completions.create({ model, messages: [{ role: "system", content }, USER] })).usage.prompt_tokens_details
      .cached_tokens;
  expect([await cached("Short"), await cached("Short"), await cached(LONG), await cached(LONG)]).toEqual([
    0, 0, 0, 2944,
  ]);
  expect([await cached(`Now ${LONG}`), await cached(LONG, "other")]).toEqual([0, 0]);
});

test("Anthropic caches only up to a mark, and counts what it writes apart", async () => {
  const { messages } = anthropic((await serve({})).url);
  const counts = async (cache_control?) => {
    const system = [{ type: "text" as const, text: LONG, cache_control }];
    const { usage } = await messages.create({ model: "m", max_tokens: 9, system, messages: [USER] });
    return [usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens];
  };
  const mark = { type: "ephemeral" };
  expect([await counts(), await counts(), await counts(mark), await counts(mark)]).toEqual([
    [3010, 0, 0],
    [3010, 0, 0],
    [7, 3003, 0],
    [7, 0, 3003],
  ]);
});
