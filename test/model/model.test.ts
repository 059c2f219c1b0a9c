import { describe, expect, onTestFinished, test, vi } from "vitest";
import { CountTokensCommand } from "../../fixtures/providers/vendors.js";
import { AWKWARD_COMMANDS, PROMPT, serve, TEXT, THOUGHT } from "./served-model.js";
import { anthropic, bedrock, CLIENTS, google, ollama, openai } from "./vendor-clients.js";

const inputOf = ({ input }) => (typeof input === "string" ? JSON.parse(input) : input);
const statusOf = (error) => error.status ?? error.status_code ?? error.$metadata.httpStatusCode;
const failureOf = (asking) =>
  asking.then(
    () => expect.unreachable("The client saw no failure."),
    (error) => error,
  );

describe.each(
  Object.entries(CLIENTS).flatMap(([name, client]) =>
    [true, false].map((streaming) => ({ name, streaming, ...client })),
  ),
)("$name, streaming $streaming", ({ name, streaming, endings, signs, sendsCallsWhole, ...client }) => {
  const ask = (url, options = {}) => client.ask(url, { streaming, ...options });

  test.each([undefined, "max-tokens", "refusal"].map((end, index) => [end, endings[index]]))(
    "ends with %s",
    async (end, finish) => {
      const { url, events } = await serve({ say: TEXT, end, splitCharacters: true });
      expect(await ask(url)).toMatchObject({ text: TEXT, finish });
      expect(events).toMatchObject([
        {
          dialect: name,
          serves: (["ollama", "gemini-interactions"].includes(name) && end === "refusal" ? undefined : end) ?? "text",
          streaming,
        },
        { event: "model-end", hungUp: false },
      ]);
    },
  );

  test("calls the shell tool, and moves on once it has the result", async () => {
    const { url, events } = await serve([{ shell: "echo hi" }, { say: "Done now" }]);
    expect((await ask(url)).calls.map(inputOf)).toEqual([{ command: "echo hi" }]);
    expect((await ask(url, { afterTool: true })).text).toBe("Done now");
    expect(events[2].toolResult).toBe("out");
  });

  test("keeps reasoning apart from the text, and signs it where the dialect does", async () => {
    const { url, events } = await serve({ think: THOUGHT, say: TEXT });
    const { reasoning, text, signature } = await ask(url);
    expect([reasoning, text]).toEqual([THOUGHT, TEXT]);
    expect(signature).toBe(signs === "reasoning" ? events[0].reply.signature : undefined);
  });

  test("makes two calls with awkward arguments, after reasoning and text", async () => {
    const { url, events } = await serve({ think: THOUGHT, say: TEXT, shell: AWKWARD_COMMANDS });
    const { calls, signature, ...rest } = await ask(url);
    const [{ reply }] = events;
    expect(rest).toMatchObject({ reasoning: THOUGHT, text: TEXT, finish: endings[3] });
    expect(calls).toMatchObject(reply.calls.map(({ id }) => ({ id, name: "bash" })));
    expect(calls.map(inputOf)).toEqual(AWKWARD_COMMANDS.map((command) => ({ command })));
    expect(signature).toBe(signs && reply.signature);
  });

  test("counts tokens in the vendor's way", async () => {
    const tokens = { input: 1000, cached: 700, output: 42 };
    expect((await ask((await serve({ say: TEXT, tokens })).url)).tokens).toEqual(tokens);
  });

  test("hits the token limit inside the last call", async () => {
    const { url } = await serve({ shell: ["echo first", "echo the second one"], end: "max-tokens" });
    const { calls, finish } = await ask(url);
    expect(finish).toBe(endings[1]);
    expect(inputOf(calls[0])).toEqual({ command: "echo first" });
    expect(calls.slice(1).map(({ input }) => input)).toEqual(
      sendsCallsWhole ? [] : [expect.toBeOneOf(['{"command":"echo', {}])],
    );
  });

  test.each([400, 401, 429, 500])("fails with %i for as long as it is asked", async (fail) => {
    const { url } = await serve({ fail });
    for (const _ of [1, 2]) {
      const error = await failureOf(ask(url));
      const status = fail === 401 && name.startsWith("gemini") ? 400 : fail;
      expect([statusOf(error), error.message]).toEqual([status, expect.stringContaining("failed on purpose")]);
    }
  });

  test("breaks off", async () => {
    await expect(ask((await serve({ say: TEXT, end: "cut" })).url)).rejects.toThrow();
  });

  test("fails after the text", async () => {
    const { url } = await serve({ say: TEXT, end: "stream-error" });
    // Google's client knows the error only if it arrives in a packet of its own.
    await expect(ask(url)).rejects.toThrow(name === "gemini" ? /on purpose|Incomplete JSON/ : /on purpose/);
  });

  test("gives no finish reason", async () => {
    const { url, events } = await serve({ say: TEXT, end: "no-finish" });
    const outcome = await ask(url).catch((error) => ({ error }));
    const clientMinds = !streaming || /chat|anthropic|invoke|ollama/.test(name);
    expect(outcome).toMatchObject(clientMinds ? { error: expect.any(Error) } : { text: TEXT, finish: undefined });
    expect(events.at(-1)).toMatchObject({ event: "model-end", hungUp: false });
  });

  test.each(["before-first-token", "after-first-token"])("holds %s, and sees the client hang up", async (hold) => {
    const { url, events, held, ended } = await serve({ say: TEXT, hold });
    const abort = new AbortController();
    // A cloned Request loses its signal at the next garbage collection, and one client sends such a clone.
    const { fetch } = globalThis;
    const spy = vi
      .spyOn(globalThis, "fetch")
      .mockImplementation((input, init) => fetch(input, input instanceof Request ? { signal: abort.signal } : init));
    onTestFinished(() => spy.mockRestore());
    const asking = ask(url, { signal: abort.signal }).catch(() => {});
    await held.opened;
    abort.abort();
    await Promise.all([asking, ended.opened]);
    expect(events.at(-1)).toMatchObject({ event: "model-end", hungUp: true });
  });

  test("holds before the last token, and goes on when it is released", async () => {
    const { url, script, held } = await serve({ say: TEXT, hold: "before-last-token" });
    const asking = ask(url);
    await held.opened;
    script.released.open();
    expect(await asking).toMatchObject({ text: TEXT, finish: endings[0] });
  });
});

test.each([
  [400, "ValidationException"],
  [403, "AccessDeniedException"],
  [429, "ThrottlingException"],
  [500, "InternalServerException"],
])("Bedrock's client knows a %i as a %s", async (fail, name) => {
  await expect(CLIENTS.bedrock.ask((await serve({ fail })).url, {})).rejects.toMatchObject({ name });
});

test("each vendor's client can list models and count tokens", async () => {
  const { url } = await serve({});
  expect((await openai(url).models.list()).data).toHaveLength(1);
  expect((await anthropic(url).models.list()).data).toHaveLength(1);
  expect((await google(url).models.list()).page).toHaveLength(1);
  expect((await ollama(url).list()).models).toHaveLength(1);
  expect((await openai(url).responses.inputTokens.count({ model: "m", input: "x" })).input_tokens).toBeGreaterThan(0);
  expect(
    (await anthropic(url).messages.countTokens({ model: "m", messages: [{ role: "user", content: "x" }] }))
      .input_tokens,
  ).toBeGreaterThan(0);
  expect((await google(url).models.countTokens({ model: "m", contents: "x" })).totalTokens).toBeGreaterThan(0);
  const counting = new CountTokensCommand({
    modelId: "m",
    input: { converse: { messages: [{ role: "user", content: [{ text: "x" }] }] } },
  });
  expect((await bedrock(url).send(counting)).inputTokens).toBeGreaterThan(0);
});

test("Ollama's client finds a running model that can do everything", async () => {
  const client = ollama((await serve({})).url);
  const { capabilities, model_info } = await client.show({ model: "any" });
  expect(capabilities).toEqual(expect.arrayContaining(["tools", "thinking", "vision"]));
  expect(model_info[`${model_info["general.architecture"]}.context_length`]).toBeGreaterThan(200_000);
  expect((await client.ps()).models[0].name).toBe((await client.list()).models[0].name);
  expect((await client.version()).version).toMatch(/^\d+\.\d+\.\d+$/);
});

test("OpenAI's client gets a call of a free-form tool, and goes on in a stored conversation", async () => {
  const { url, events } = await serve([{ write: { path: "a.txt", content: "b" } }, { say: TEXT }]);
  const client = openai(url);
  const asked = {
    model: "m",
    tools: [{ type: "custom", name: "apply_patch" }],
    conversation: (await client.conversations.create()).id,
  };
  const {
    output: [call],
  } = await client.responses.stream({ ...asked, input: PROMPT }).finalResponse();
  expect(call).toMatchObject({ type: "custom_tool_call", input: expect.stringContaining("*** Add File: a.txt\n+b") });
  const input = [{ type: "custom_tool_call_output", call_id: call.call_id, output: "Done" }];
  expect((await client.responses.create({ ...asked, input })).output_text).toBe(TEXT);
  expect(events[2].outline.promptAt).toBe(0);
});
