import { expect, test } from "vitest";
import { PROMPT, serve } from "./served-model.js";
import { anthropic, CLIENTS, openai } from "./vendor-clients.js";

const BODY = { model: "m", max_tokens: 9, messages: [{ role: "user", content: PROMPT }] };
const requestsAmong = (events) => events.filter(({ event }) => event === "model-request");

test("Gemini refuses a key with HTTP 400, and a token with 401", async () => {
  const { url, events } = await serve({ fail: 401 });
  const error = await CLIENTS.gemini.ask(url, {}).catch((thrown) => thrown);
  expect([error.status, error.message]).toEqual([400, expect.stringMatching(/API key not valid.*INVALID_ARGUMENT/)]);
  const tools = [{ functionDeclarations: [{ name: "bash" }] }];
  const body = JSON.stringify({ contents: [{ parts: [{ text: PROMPT }] }], tools });
  const headers = { authorization: "Bearer dummy" };
  expect((await fetch(`${url}/v1/models/m:generateContent`, { method: "POST", headers, body })).status).toBe(401);
  expect(requestsAmong(events).map(({ serves, status }) => [serves, status])).toEqual([
    ["http-401", 400],
    ["http-401", undefined],
  ]);
});

test("Anthropic's 413 has its own type", async () => {
  await expect(CLIENTS.anthropic.ask((await serve({ fail: 413 })).url, {})).rejects.toMatchObject({
    type: "request_too_large",
  });
});

test.each([
  ["OpenAI", (url) => openai(url).chat.completions.create(BODY, { maxRetries: 1 })],
  ["Anthropic", (url) => anthropic(url).messages.create(BODY, { maxRetries: 1 })],
])("%s's client backs off only where the step says how long", async (_, ask) => {
  const [final, passing] = [await serve({ fail: 503 }), await serve({ fail: 503, retryAfterMs: 600 })];
  await expect(ask(final.url)).rejects.toMatchObject({ status: 503 });
  const startedAt = performance.now();
  await expect(ask(passing.url)).rejects.toMatchObject({ status: 503 });
  // A client's own first wait is 500 ms at most.
  expect(performance.now() - startedAt).toBeGreaterThan(590);
  expect([final, passing].map(({ events }) => requestsAmong(events).length)).toEqual([1, 2]);
});

test("Gemini and Bedrock give the wait in their own ways", async () => {
  const { url } = await serve({ fail: 429, retryAfterMs: 1500 });
  await expect(CLIENTS.gemini.ask(url, {})).rejects.toThrow(/RetryInfo","retryDelay":"1.5s"/);
  const error = await CLIENTS.bedrock.ask(url, {}).catch((thrown) => thrown);
  expect(error.$response.headers).toMatchObject({ "x-amz-retry-after": "1500", "retry-after": "2" });
});

test("Anthropic's header for interleaved thinking lets the budget pass max_tokens", async () => {
  const { url, events } = await serve({});
  const body = { ...BODY, thinking: { type: "enabled", budget_tokens: 1024 } };
  for (const betas of [[], ["interleaved-thinking-2025-05-14"]])
    await anthropic(url).beta.messages.create({ ...body, betas });
  expect(requestsAmong(events).map(({ outline }) => outline.form.budgetOverLimit)).toEqual([true, undefined]);
});
