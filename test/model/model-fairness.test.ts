// The model does nothing that a real one would not do for the same request.
import { expect, test } from "vitest";
import { PROMPT, SHELL, serve, THOUGHT } from "./served-model.js";
import { anthropic, google, openai } from "./vendor-clients.js";

const USER = [{ role: "user", content: PROMPT }];

async function served(step, route, body) {
  const { url, events } = await serve(step);
  const text = await (await fetch(url + route, { method: "POST", body: JSON.stringify(body) })).text();
  return { text, event: events[0] };
}

test.each([
  ["/v1/messages", { messages: USER }],
  ["/v1/messages", { messages: USER, thinking: { type: "disabled" } }],
  ["/v1/responses", { input: USER }],
  ["/v1/responses", { input: USER, reasoning: { effort: "none", summary: "auto" } }],
  ["/v1beta/models/m:generateContent", { contents: [{ parts: [{ text: PROMPT }] }] }],
  ["/api/chat", { messages: USER, think: false }],
  ["/model/m/converse", { messages: [{ role: "user", content: [{ text: PROMPT }] }] }],
])("%s shows no reasoning that was not asked for", async (route, body) => {
  const { text, event } = await served({ think: THOUGHT, say: "Yes" }, route, body);
  expect([text.includes("weigh"), event.text, event.reply.reasoning]).toEqual([false, "Yes", undefined]);
});

test.each([false, true])(
  "reasoning whose text was not asked for comes signed and empty, streaming %s",
  async (streams) => {
    const { url, events } = await serve({ think: THOUGHT, say: "Yes" });
    const [{ responses }, { messages }] = [openai(url), anthropic(url)];
    const asked = { model: "m", input: USER, reasoning: { effort: "low" } };
    const { output } = await (streams ? responses.stream(asked).finalResponse() : responses.create(asked));
    expect(output[0]).toMatchObject({ type: "reasoning", summary: [], encrypted_content: events[0].reply.signature });
    expect(events[0].reply.reasoning).toBe("");
    for (const more of [
      { model: "m", thinking: { type: "adaptive", display: "omitted" } },
      { model: "claude-opus-4-7", thinking: { type: "adaptive" } },
      { model: "claude-opus-5" },
    ]) {
      const body = { max_tokens: 9, messages: USER, ...more };
      const { content } = await (streams ? messages.stream(body).finalMessage() : messages.create(body));
      expect(content).toMatchObject([{ thinking: "", signature: events.at(-2).reply.signature }, { text: "Yes" }]);
    }
  },
);

const FUNCTION = { name: "bash", parameters: SHELL };
const CHAT = { model: "m", messages: USER, tools: [{ type: "function", function: FUNCTION }] };
const RESPONSES = { model: "m", input: USER, tools: [{ type: "function", ...FUNCTION }] };
const askGemini = (url, functionCallingConfig) =>
  google(url).models.generateContent({
    model: "m",
    contents: PROMPT,
    config: { tools: [{ functionDeclarations: [FUNCTION] }], toolConfig: { functionCallingConfig } },
  });

test.each(
  Object.entries({
    chat: (url) => openai(url).chat.completions.create({ ...CHAT, tool_choice: "none" }),
    Responses: (url) => openai(url).responses.create({ ...RESPONSES, tool_choice: "none" }),
    "Responses, allowing another": (url) =>
      openai(url).responses.create({
        ...RESPONSES,
        tool_choice: { type: "allowed_tools", mode: "auto", tools: [{ type: "function", name: "read" }] },
      }),
    Anthropic: (url) =>
      anthropic(url).messages.create({
        ...{ model: "m", max_tokens: 9, messages: USER },
        tools: [{ name: "bash", input_schema: SHELL }],
        tool_choice: { type: "none" },
      }),
    Gemini: (url) => askGemini(url, { mode: "NONE" }),
    "Gemini, allowing another": (url) => askGemini(url, { mode: "VALIDATED", allowedFunctionNames: ["read"] }),
    Interactions: (url) =>
      google(url).interactions.create({ ...RESPONSES, input: PROMPT, generation_config: { tool_choice: "none" } }),
  }),
)("%s: a request that forbids the call gets text", async (_, ask) => {
  const { url, events } = await serve({ shell: "echo hi" });
  expect(JSON.stringify(await ask(url))).not.toContain("echo hi");
  expect(events[0]).toMatchObject({ script: 1, serves: "text", text: "Done." });
});

test("it makes one call where the request forbids several", async () => {
  const body = {
    messages: USER,
    parallel_tool_calls: false,
    tools: [{ type: "function", function: { name: "bash", parameters: SHELL } }],
  };
  const { text, event } = await served({ shell: ["one", "two"] }, "/v1/chat/completions", body);
  expect([JSON.parse(text).choices[0].message.tool_calls.length, event.calls]).toEqual([1, ["shell"]]);
});

test("a search for tools is the item that Responses has for it", async () => {
  const tools = [
    {
      type: "tool_search",
      execution: "client",
      parameters: { type: "object", properties: { query: { type: "string" } } },
    },
  ];
  const { text } = await served({ search: "weather" }, "/v1/responses", { input: USER, tools });
  expect(JSON.parse(text).output).toMatchObject([
    { type: "tool_search_call", execution: "client", arguments: { query: "weather" } },
  ]);
});

test("an error inside the stream becomes HTTP 500 for a reply that is not streamed, and the trace says so", async () => {
  const { event } = await served({ say: "Yes", end: "stream-error" }, "/v1/chat/completions", { messages: USER });
  expect(event.serves).toBe("http-500");
});

test("a request that forces a call of its only tool is a side call, though it quotes the prompt", async () => {
  const body = {
    input: USER,
    tools: [{ type: "function", name: "set_title" }],
    tool_choice: { type: "function", name: "set_title" },
  };
  expect((await served({ say: "Yes" }, "/v1/responses", body)).event).toMatchObject({
    script: undefined,
    text: "Check",
  });
});
