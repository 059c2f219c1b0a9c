// The model does nothing that a real one would not do for the same request.
import { expect, test } from "vitest";
import { PROMPT, SHELL, serve, THOUGHT } from "./served-model.js";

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
  ["/v1beta/models/m:generateContent", { contents: [{ parts: [{ text: PROMPT }] }] }],
  ["/api/chat", { messages: USER, think: false }],
  ["/model/m/converse", { messages: [{ role: "user", content: [{ text: PROMPT }] }] }],
])("%s shows no reasoning that was not asked for", async (route, body) => {
  const { text, event } = await served({ think: THOUGHT, say: "Yes" }, route, body);
  expect([text.includes("weigh"), event.text, event.reply.reasoning]).toEqual([false, "Yes", undefined]);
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
