import { expect, test } from "vitest";
import { marksIn } from "../../src/trace/marks.js";
import { PROMPT, SHELL, serve } from "./served-model.js";
import { all, CLIENTS, ollama, openai } from "./vendor-clients.js";

const FULL = { fail: "context-overflow" };
const FUNCTIONS = [{ type: "function", name: "bash", parameters: SHELL }];
const CLAUDE = /prompt is too long: \d+ tokens > \d+ maximum/;
const GEMINI = /The input token count \(\d+\) exceeds the maximum number of tokens allowed \(\d+\)/;
const WORDS = {
  "openai-chat": /This model's maximum context length is \d+ tokens/,
  "openai-responses": /Your input exceeds the context window of this model/,
  anthropic: CLAUDE,
  "vertex-anthropic": CLAUDE,
  gemini: GEMINI,
  "gemini-interactions": GEMINI,
  bedrock: /Input is too long for requested model/,
  "bedrock-invoke": /Input is too long for requested model/,
  ollama: /the prompt is longer than the context length/,
};

test.each(Object.keys(CLIENTS).flatMap((name) => [true, false].map((streaming) => [name, streaming])))(
  "the client for %s (streaming: %s) throws its provider's words for a full context",
  async (name, streaming) => {
    const { url } = await serve(FULL);
    await expect(CLIENTS[name].ask(url, { streaming })).rejects.toThrow(WORDS[name]);
  },
);

test("OpenAI gives its code, and on Responses only once the stream has begun", async () => {
  const { url } = await serve(FULL);
  const code = "context_length_exceeded";
  await expect(CLIENTS["openai-chat"].ask(url, {})).rejects.toMatchObject({ status: 400, code });
  const stream = await openai(url).responses.create({ model: "m", input: PROMPT, tools: FUNCTIONS, stream: true });
  await expect(all(stream)).rejects.toMatchObject({ status: undefined, code });
  await expect(CLIENTS.bedrock.ask(url, {})).rejects.toMatchObject({ name: "ValidationException" });
});

const TOOLS = [{ type: "function", function: { name: "bash", parameters: SHELL } }];
const user = (content) => ({ role: "user", content });
const OLD = [user("old ".repeat(500)), { role: "assistant", content: "Noted." }];
const NEXT = "Now do the next thing for me";
const LONG = user(`${NEXT} ${"log ".repeat(300)}`);

const asking =
  (url) =>
  (messages, more = {}) =>
    openai(url)
      .chat.completions.create({ model: "m", messages, tools: TOOLS, ...more })
      .then(
        ({ choices }) => choices[0].message.content,
        ({ code }) => code,
      );

/** A model with room for 100 tokens more than its first turn's request. */
async function nearlyFull() {
  const { url, model, script, events } = await serve({ say: "First." });
  await asking(url)([...OLD, user(PROMPT)]);
  script.end();
  model.script({ sessionId: "session", signs: [NEXT], steps: [{ say: "Second." }], contextRoom: 100 });
  return { url, events, ask: asking(url), history: [...OLD, user(PROMPT), { role: "assistant", content: "First." }] };
}

test("the window holds for side calls too, and leaves room to summarise what came before", async () => {
  const { ask, history } = await nearlyFull();
  const request = user("Write what happened in <summary> tags.");
  expect(await ask([...history, LONG])).toBe("context_length_exceeded");
  expect(await ask([...history, LONG, request], { tools: undefined })).toBe("context_length_exceeded");
  const summary = await ask([...history, request]);
  expect([summary, marksIn(summary).length]).toEqual([expect.stringMatching(/^<summary>.{500,}<\/summary>$/s), 1]);
  expect(await ask([user(summary), LONG])).toBe("Second.");
});

test("a summary that is asked for with the turn's tools and prompt then stands for that prompt", async () => {
  const { ask, history } = await nearlyFull();
  await ask([...history, LONG]);
  const summary = await ask([...history.slice(2), LONG, user("Sum it all up.")]);
  expect(summary).toContain("## Goal");
  expect(await ask([user("What did we do?"), { role: "assistant", content: summary }, user("Go on.")])).toBe("Second.");
});

test("another model has a window of its own", async () => {
  const { ask, history } = await nearlyFull();
  expect(await ask([...history, LONG], { model: "larger" })).toBe("Second.");
});

test("a provider that shortens the history by itself refuses nothing", async () => {
  const { url, events, history } = await nearlyFull();
  const body = { model: "m", messages: [...history, LONG], tools: TOOLS };
  expect((await ollama(url).chat(body)).message.content).toBe("Second.");
  expect(events.findLast(({ event }) => event === "model-request").truncated).toBe(true);
  await expect(ollama(url).chat({ ...body, truncate: false })).rejects.toThrow(WORDS.ollama);
  const input = { model: "m", input: body.messages, tools: FUNCTIONS };
  expect((await openai(url).responses.create({ ...input, truncation: "auto" })).output_text).toBe("Second.");
});

test("a scripted overflow lasts until the agent leaves something out, and then the next step is served", async () => {
  const ask = asking((await serve([FULL, { say: "Twelve." }])).url);
  const whole = [...OLD, user(PROMPT)];
  expect([await ask(whole), await ask(whole), await ask([user(PROMPT)])]).toEqual([
    "context_length_exceeded",
    "context_length_exceeded",
    "Twelve.",
  ]);
});
