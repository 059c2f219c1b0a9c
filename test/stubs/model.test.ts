import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import OpenAI from "openai";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { pointedAtModel } from "../../src/stubs/model/environment.js";
import { ScriptedModel } from "../../src/stubs/model/server.js";

const PROMPT = "Say something";
const TEXT = "Grüße aus Köln, 你好 and a wave 👋";
const SHELL = { type: "object", properties: { command: { type: "string" } }, required: ["command"] };

async function serve(steps) {
  const events = [];
  let number = 0;
  const model = new ScriptedModel({
    emit: (event) => events.push(event),
    nextNumber: () => ++number,
    use: {},
    overrides: {},
    workspace: "/work",
  });
  const url = await model.listen();
  onTestFinished(() => model.close());
  return { url, events, script: model.script(PROMPT, [steps].flat()) };
}

const openai = (url) => new OpenAI({ baseURL: `${url}/v1`, apiKey: "dummy", maxRetries: 0 });
const anthropic = (url) => new Anthropic({ baseURL: url, apiKey: "dummy", maxRetries: 0 });
const google = (url) =>
  new GoogleGenAI({ apiKey: "dummy", httpOptions: { baseUrl: url, retryOptions: { attempts: 1 } } });

/** Each asks through its vendor's own client, and gives the text, the finish reason and the first call's input. */
const CLIENTS = {
  "openai-chat": {
    endings: ["stop", "length", "content_filter"],
    async ask(url, streaming, signal, afterTool) {
      const history = afterTool
        ? [
            { role: "assistant", content: null },
            { role: "tool", tool_call_id: "1", content: "out" },
          ]
        : [];
      const body = {
        model: "m",
        messages: [{ role: "user", content: PROMPT }, ...history],
        tools: [{ type: "function", function: { name: "bash", parameters: SHELL } }],
      };
      const { completions } = openai(url).chat;
      const [{ message, finish_reason }] = (
        await (streaming
          ? completions.stream(body, { signal }).finalChatCompletion()
          : completions.create(body, { signal }))
      ).choices;
      return {
        text: message.content,
        finish: finish_reason,
        input: JSON.parse(message.tool_calls?.[0].function.arguments ?? "null"),
      };
    },
  },
  "openai-responses": {
    endings: ["completed", "max_output_tokens", "content_filter"],
    async ask(url, streaming, signal, afterTool) {
      const history = afterTool ? [{ type: "function_call_output", call_id: "1", output: "out" }] : [];
      const body = {
        model: "m",
        input: [{ role: "user", content: PROMPT }, ...history],
        tools: [{ type: "function", name: "bash", parameters: SHELL }],
      };
      const { responses } = openai(url);
      const response = await (streaming
        ? responses.stream(body, { signal }).finalResponse()
        : responses.create(body, { signal }));
      const [item] = response.output;
      return {
        text: item.content?.[0].text,
        finish: response.incomplete_details?.reason ?? response.status,
        input: JSON.parse(item.arguments ?? "null"),
      };
    },
  },
  anthropic: {
    endings: ["end_turn", "max_tokens", "refusal"],
    async ask(url, streaming, signal, afterTool) {
      const history = afterTool
        ? [{ role: "user", content: [{ type: "tool_result", tool_use_id: "1", content: "out" }] }]
        : [];
      const body = {
        model: "m",
        max_tokens: 99,
        messages: [{ role: "user", content: PROMPT }, ...history],
        tools: [{ name: "Bash", input_schema: SHELL }],
      };
      const { messages } = anthropic(url);
      const { content, stop_reason } = await (streaming
        ? messages.stream(body, { signal }).finalMessage()
        : messages.create(body, { signal }));
      return { text: content[0].text, finish: stop_reason, input: content[0].input };
    },
  },
  gemini: {
    endings: ["STOP", "MAX_TOKENS", "SAFETY"],
    async ask(url, streaming, abortSignal, afterTool) {
      const history = afterTool
        ? [{ role: "user", parts: [{ functionResponse: { name: "run_shell_command", response: { output: "out" } } }] }]
        : [];
      const tools = [{ functionDeclarations: [{ name: "run_shell_command", parametersJsonSchema: SHELL }] }];
      const body = {
        model: "m",
        contents: [{ role: "user", parts: [{ text: PROMPT }] }, ...history],
        config: { tools, abortSignal },
      };
      const { models } = google(url);
      const candidates = [];
      for await (const piece of streaming
        ? await models.generateContentStream(body)
        : [await models.generateContent(body)])
        candidates.push(...piece.candidates);
      const parts = candidates.flatMap(({ content }) => content.parts);
      return {
        text: parts.map(({ text }) => text).join(""),
        finish: candidates.at(-1).finishReason,
        input: parts[0].functionCall?.args,
      };
    },
  },
};

describe.each(
  Object.entries(CLIENTS).flatMap(([name, client]) =>
    [true, false].map((streaming) => ({ name, streaming, ...client })),
  ),
)("$name, streaming $streaming", ({ name, streaming, endings, ask }) => {
  test.each([undefined, "max-tokens", "refusal"].map((end, index) => [end, endings[index]]))(
    "ends with %s",
    async (end, finish) => {
      const { url, events } = await serve({ say: TEXT, end, splitCharacters: true });
      expect(await ask(url, streaming)).toMatchObject({ text: TEXT, finish });
      expect(events).toMatchObject([
        { dialect: name, serves: end ?? "text", streaming },
        { event: "model-end", hungUp: false },
      ]);
    },
  );

  test("calls the shell tool, and moves on once it has the result", async () => {
    const { url, events } = await serve([{ shell: "echo hi" }, { say: "Done now" }]);
    expect((await ask(url, streaming)).input).toEqual({ command: "echo hi" });
    expect((await ask(url, streaming, undefined, true)).text).toBe("Done now");
    expect(events[2].toolResult).toBe("out");
  });

  test("fails with a status for as long as it is asked", async () => {
    const { url } = await serve({ fail: 401 });
    for (const _ of [1, 2]) await expect(ask(url, streaming)).rejects.toMatchObject({ status: 401 });
  });

  test("breaks off", async () => {
    await expect(ask((await serve({ say: TEXT, end: "cut" })).url, streaming)).rejects.toThrow();
  });

  test.each(["before-first-token", "after-first-token"])("holds %s, and sees the client hang up", async (hold) => {
    const { url, events, script } = await serve({ say: TEXT, hold });
    const abort = new AbortController();
    const asking = ask(url, streaming, abort.signal).catch(() => {});
    await script.held.opened;
    abort.abort();
    await asking;
    await vi.waitFor(() => expect(events.at(-1)).toMatchObject({ event: "model-end", hungUp: true }), 5000);
  });
});

test("each vendor's client can list models and count tokens", async () => {
  const { url } = await serve({});
  expect((await openai(url).models.list()).data).toHaveLength(1);
  expect((await anthropic(url).models.list()).data).toHaveLength(1);
  expect((await google(url).models.list()).page).toHaveLength(1);
  expect((await openai(url).responses.inputTokens.count({ model: "m", input: "x" })).input_tokens).toBeGreaterThan(0);
  expect((await anthropic(url).messages.countTokens({ model: "m", messages: [] })).input_tokens).toBeGreaterThan(0);
  expect((await google(url).models.countTokens({ model: "m", contents: "x" })).totalTokens).toBeGreaterThan(0);
});

test("real provider keys are kept from the agent, and other variables are not", () => {
  const env = pointedAtModel(
    {
      OPENAI_API_KEY: "real",
      MISTRAL_API_KEY: "real",
      ANTHROPIC_AUTH_TOKEN: "real",
      AWS_SECRET_ACCESS_KEY: "real",
      EDITOR: "vi",
    },
    "http://127.0.0.1:1",
  );
  expect(Object.values(env)).not.toContain("real");
  expect(env).toMatchObject({ EDITOR: "vi", OPENAI_BASE_URL: "http://127.0.0.1:1/v1" });
});
