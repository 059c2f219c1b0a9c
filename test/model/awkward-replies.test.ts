import { describe, expect, test } from "vitest";
import { PROMPT, SHELL, serve, TEXT } from "./served-model.js";
import { all, anthropic, CLIENTS } from "./vendor-clients.js";

const requestsAmong = (events) => events.filter(({ event }) => event === "model-request");
const flawsIn = (events) => requestsAmong(events).flatMap(({ reply }) => reply.calls.map(({ flaw }) => flaw));
const parsed = (input) => (typeof input === "string" ? JSON.parse(input) : input);

const FILLERS = {
  "openai-chat": ["comment", "no-choices"],
  "openai-responses": ["comment", "ping"],
  anthropic: ["ping"],
  "vertex-anthropic": ["ping"],
  gemini: ["no-choices"],
  "gemini-interactions": ["ping"],
};

describe.each(Object.entries(CLIENTS))("the client of %s", (name, { ask }) => {
  test("reads a stream with fillers as one without", async () => {
    const { url, events } = await serve({ say: TEXT, fillers: true });
    for (const streaming of [true, false]) expect((await ask(url, { streaming })).text).toBe(TEXT);
    expect(requestsAmong(events).map(({ reply }) => reply.fillers)).toEqual([
      [...(FILLERS[name] ?? []), "empty-delta"],
      undefined,
    ]);
  });

  test("gets broken arguments only from a provider that does not parse them", async () => {
    const { url, events } = await serve({ shell: "ls /tmp", spoil: "json" });
    const [{ input }] = (await ask(url, { streaming: true })).calls;
    if (name.startsWith("openai")) expect([input, flawsIn(events)]).toEqual(['{"command":"ls /tmp', ["no-json"]]);
    else expect([parsed(input), flawsIn(events)]).toEqual([{}, ["no-arguments"]]);
  });

  test("gets an argument of the wrong type, and a tool that it never offered", async () => {
    const { url, events } = await serve({ call: { name: "nothing", ifOffered: false }, shell: "ls", spoil: "type" });
    const { calls } = await ask(url, { streaming: true });
    expect(calls.map(({ name, input }) => [name, parsed(input)])).toEqual([
      ["nothing", {}],
      ["bash", { command: { text: "ls" } }],
    ]);
    expect(flawsIn(events)).toEqual(["no-such-tool", "wrong-type"]);
  });

  test("gets a rate limit in its provider's words, and an answer when it asks again", async () => {
    const { url, events } = await serve({ say: TEXT, fail: 429, retryAfterMs: 1000, once: true });
    await expect(ask(url, {})).rejects.toThrow(/(rate limit|exhausted|too many requests).*failed on purpose/i);
    expect((await ask(url, {})).text).toBe(TEXT);
    expect(requestsAmong(events).map(({ serves, retryAfterMs }) => [serves, retryAfterMs])).toEqual([
      ["http-429", 1000],
      ["text", undefined],
    ]);
  });
});

test.each([
  ['{"sql": ', "no-json"],
  ["[1]", "wrong-type"],
  ['{ "sql" : 1 }', undefined],
  ["", undefined],
])("the raw arguments %j reach OpenAI's client as they are", async (rawArguments, flaw) => {
  const { url, events } = await serve({ call: { name: "bash", rawArguments } });
  const { calls } = await CLIENTS["openai-chat"].ask(url, {});
  expect([calls[0].input, flawsIn(events)]).toEqual([rawArguments, [flaw]]);
});

test("Claude's arguments come unchecked to an agent that streams them eagerly", async () => {
  const { url } = await serve({ call: { name: "bash", rawArguments: '{"sql": ' } });
  const events = await all(
    await anthropic(url).messages.create({
      ...{ model: "m", max_tokens: 9, stream: true, messages: [{ role: "user", content: PROMPT }] },
      tools: [{ name: "bash", input_schema: SHELL, eager_input_streaming: true }],
    }),
  );
  expect(events.map(({ delta }) => delta?.partial_json ?? "").join("")).toBe('{"sql": ');
});

test.each([
  ["/v1/chat/completions", "2", "1500", /try again in 1.5s/],
  ["/v1/messages", "2", null, /rate_limit_error/],
  ["/v1beta/models/m:generateContent", null, null, /Please retry in 1.5s/],
])("%s gives a wait where its provider does", async (path, seconds, milliseconds, words) => {
  const { url } = await serve({ fail: 429, retryAfterMs: 1500 });
  const tool = { name: "bash", function: { name: "bash" }, functionDeclarations: [{ name: "bash" }] };
  const body = {
    messages: [{ role: "user", content: PROMPT }],
    contents: [{ parts: [{ text: PROMPT }] }],
    tools: [tool],
  };
  const response = await fetch(url + path, { method: "POST", body: JSON.stringify(body) });
  expect(["retry-after", "retry-after-ms"].map((name) => response.headers.get(name))).toEqual([seconds, milliseconds]);
  expect(await response.text()).toMatch(words);
});
