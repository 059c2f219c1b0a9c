import { describe, expect, test } from "vitest";
import {
  createOpenAI,
  generateText,
  jsonSchema,
  stepCountIs,
  streamText,
  tool,
} from "../../fixtures/providers/ai-sdk.js";
import {
  createAmazonBedrock,
  createAnthropic,
  createGoogleGenerativeAI,
} from "../../fixtures/providers/ai-sdk-others.js";
import { AWKWARD_COMMANDS, PROMPT, SHELL, serve, TEXT, THOUGHT } from "./served-model.js";

globalThis.AI_SDK_LOG_WARNINGS = false;

const at = (baseURL) => ({ baseURL, apiKey: "dummy" });
const THINKING = { type: "enabled", budgetTokens: 1024 };
const MODELS = {
  "openai-chat": (url) => createOpenAI(at(`${url}/v1`)).chat("m"),
  "openai-responses": (url) => createOpenAI(at(`${url}/v1`)).responses("gpt-5"),
  anthropic: (url) => createAnthropic(at(`${url}/v1`))("m"),
  gemini: (url) => createGoogleGenerativeAI(at(`${url}/v1beta`))("m"),
  bedrock: (url) => createAmazonBedrock({ ...at(url), region: "us-east-1" })("anthropic.model-v1:0"),
};

describe.each(Object.keys(MODELS).flatMap((name) => [true, false].map((streaming) => ({ name, streaming }))))(
  "$name, streaming $streaming",
  ({ name, streaming }) => {
    /** Gives the steps that the SDK took and the commands that it ran. Throws what it reports. */
    async function run(url, abortSignal?) {
      const ran = [];
      const execute = ({ command }) => `output ${ran.push(command)}`;
      const options = {
        model: MODELS[name](url),
        prompt: PROMPT,
        tools: { bash: tool({ inputSchema: jsonSchema(SHELL), execute }) },
        providerOptions: {
          openai: { store: false, reasoningSummary: "auto" },
          anthropic: { thinking: THINKING },
          google: { thinkingConfig: { includeThoughts: true } },
          bedrock: { reasoningConfig: THINKING },
        },
        stopWhen: stepCountIs(3),
        maxRetries: 0,
        abortSignal,
      };
      if (!streaming) return { ran, steps: (await generateText(options)).steps };
      const result = streamText({ ...options, onError() {} });
      for await (const part of result.fullStream) if (part.type === "error") throw part.error;
      return { ran, steps: await result.steps };
    }

    test("runs a loop of tools, and keeps the signature for its history", async () => {
      const tokens = { input: 1000, cached: 700, output: 42 };
      const { url, events } = await serve([
        { think: THOUGHT, say: "Looking.", shell: AWKWARD_COMMANDS },
        { shell: "echo again" },
        { say: TEXT, tokens },
      ]);
      const { ran, steps } = await run(url);
      expect(ran).toEqual([...AWKWARD_COMMANDS, "echo again"]);
      expect(steps).toMatchObject([
        { text: "Looking.", finishReason: "tool-calls" },
        { text: "", finishReason: "tool-calls" },
        { text: TEXT, finishReason: "stop" },
      ]);
      expect(steps[2].usage).toMatchObject({
        inputTokens: 1000,
        inputTokenDetails: { cacheReadTokens: 700, noCacheTokens: 300 },
        outputTokens: 42,
      });
      // OpenAI's own chat API has no reasoning, so this provider does not read it.
      if (name === "openai-chat") return;
      expect(steps[0].reasoningText).toBe(THOUGHT);
      expect(JSON.stringify(steps[0].response.messages)).toContain(events[0].reply.signature);
    });

    test.each([
      ["max-tokens", "length"],
      ["refusal", "content-filter"],
    ])("ends with %s", async (end, finishReason) => {
      expect((await run((await serve({ say: TEXT, end })).url)).steps).toMatchObject([{ text: TEXT, finishReason }]);
    });

    test.each([{ fail: 429 }, { end: "cut" }])("fails with %o", async (step) => {
      const failing = run((await serve({ say: TEXT, ...step })).url);
      await expect(failing).rejects.toMatchObject(step.fail ? { statusCode: 429 } : expect.any(Error));
    });

    test.each(streaming ? ["stream-error", "no-finish"] : [])("takes %s for no normal end", async (end) => {
      const outcome = await run((await serve({ say: TEXT, end })).url).then(
        ({ steps }) => steps[0].finishReason,
        (error) => JSON.stringify([error.message, error]),
      );
      // Gemini's error is outside the event format, where this SDK does not look.
      expect(outcome).toMatch(end === "stream-error" && name !== "gemini" ? /on purpose/ : /^other$|finish|terminal/i);
    });

    test("hangs up on a reply that is held", async () => {
      const { url, events, held, ended } = await serve({ say: TEXT, hold: "after-first-token" });
      const abort = new AbortController();
      const running = run(url, abort.signal).catch(() => {});
      await held.opened;
      abort.abort();
      await Promise.all([running, ended.opened]);
      expect(events.at(-1)).toMatchObject({ event: "model-end", hungUp: true });
    });
  },
);
