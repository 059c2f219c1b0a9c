import {
  Anthropic,
  BedrockRuntimeClient,
  ConverseCommand,
  ConverseStreamCommand,
  GoogleGenAI,
  InvokeModelCommand,
  InvokeModelWithResponseStreamCommand,
  MessageStream,
  Ollama,
  OpenAI,
} from "../../fixtures/providers/vendors.js";
import { PROMPT, SHELL } from "./served-model.js";

export const openai = (url) => new OpenAI({ baseURL: `${url}/v1`, apiKey: "dummy", maxRetries: 0 });
export const anthropic = (url) => new Anthropic({ baseURL: url, apiKey: "dummy", authToken: null, maxRetries: 0 });
export const google = (url) =>
  new GoogleGenAI({ apiKey: "dummy", vertexai: false, httpOptions: { baseUrl: url, retryOptions: { attempts: 1 } } });
export const ollama = (url, signal?) =>
  new Ollama({ host: url, fetch: (input, init) => fetch(input, { ...init, signal }) });
export const bedrock = (url) =>
  new BedrockRuntimeClient({
    endpoint: url,
    region: "us-east-1",
    credentials: { accessKeyId: "dummy", secretAccessKey: "dummy" },
    authSchemePreference: ["sigv4"],
    defaultsMode: "standard",
    maxAttempts: 1,
  });

export async function all(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

const joined = (items, pick) => items.map(pick).join("");
const THINKING = { type: "enabled", budget_tokens: 1024 };
const USER = { role: "user", content: PROMPT };

/** Bedrock's client hands over events, and leaves it to its caller to make a message of them. */
function assembled(events) {
  const blocks = [];
  for (const { contentBlockStart, contentBlockDelta } of events) {
    const event = contentBlockStart ?? contentBlockDelta;
    if (!event) continue;
    blocks[event.contentBlockIndex] ??= { call: event.start?.toolUse, deltas: [] };
    if (event.delta) blocks[event.contentBlockIndex].deltas.push(event.delta);
  }
  const content = blocks.map(({ call, deltas }) => {
    if (call) return { toolUse: { ...call, input: joined(deltas, ({ toolUse }) => toolUse.input) } };
    if (!deltas[0].reasoningContent) return { text: joined(deltas, ({ text }) => text) };
    const text = joined(deltas, ({ reasoningContent }) => reasoningContent.text);
    return { reasoningContent: { reasoningText: { text, signature: deltas.at(-1).reasoningContent.signature } } };
  });
  const { messageStop, metadata } = Object.assign({}, ...events);
  return { output: { message: { content } }, ...messageStop, ...metadata };
}

function claudeBody(afterTool) {
  const history = afterTool
    ? [{ role: "user", content: [{ type: "tool_result", tool_use_id: "1", content: "out" }] }]
    : [];
  return {
    max_tokens: 2048,
    thinking: THINKING,
    messages: [USER, ...history],
    tools: [{ name: "bash", input_schema: SHELL }],
  };
}

const CLAUDE = { endings: ["end_turn", "max_tokens", "refusal", "tool_use"], signs: "reasoning" };

const claudeReply = ({ content, stop_reason, usage }) => ({
  text: joined(content, ({ text }) => text),
  reasoning: content[0].thinking,
  signature: content[0].signature,
  finish: stop_reason,
  calls: content.filter(({ type }) => type === "tool_use").map(({ id, name, input }) => ({ id, name, input })),
  tokens: {
    input: usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
    cached: usage.cache_read_input_tokens,
    output: usage.output_tokens,
  },
});

/** Anthropic's client makes a message of events, wherever they come from. */
const claudeMessageOf = (events) =>
  MessageStream.fromReadableStream(
    new Response(joined(events, (event) => `${JSON.stringify(event)}\n`)).body,
  ).finalMessage();

/** Google's client, too, hands over the events of an interaction. */
function interactionOf(events) {
  const steps = [];
  for (const { event_type, index, step, delta, error } of events) {
    if (error) throw new Error(error.message);
    if (event_type === "step.start") steps[index] = { ...step, summary: [], content: [], arguments: "" };
    if (delta?.type === "text") steps[index].content.push(delta);
    if (delta?.type === "thought_summary") steps[index].summary.push(delta.content);
    if (delta?.type === "thought_signature") steps[index].signature = delta.signature;
    if (delta?.type === "arguments_delta") steps[index].arguments += delta.arguments;
  }
  return { ...events.find(({ event_type }) => event_type === "interaction.completed")?.interaction, steps };
}

/**
 * Each asks through its vendor's own client, and gives the reply in one shape. A call's `input` is an object, or JSON if
 * the client leaves it so. `endings` are the words for a normal end, the token limit, a refusal, and an end with calls.
 */
export const CLIENTS = {
  "openai-chat": {
    endings: ["stop", "length", "content_filter", "tool_calls"],
    async ask(url, { streaming, signal, afterTool }) {
      const history = afterTool
        ? [
            { role: "assistant", content: null },
            { role: "tool", tool_call_id: "1", content: "out" },
          ]
        : [];
      const body = {
        model: "m",
        messages: [USER, ...history],
        tools: [{ type: "function", function: { name: "bash", parameters: SHELL } }],
      };
      const { completions } = openai(url).chat;
      // The client does not know this field, and keeps only its last piece.
      let streamedReasoning = "";
      const { choices, usage } = await (streaming
        ? completions
            .stream({ ...body, stream_options: { include_usage: true } }, { signal })
            .on("chunk", (chunk) => {
              streamedReasoning += chunk.choices[0]?.delta.reasoning_content ?? "";
            })
            .finalChatCompletion()
        : completions.create(body, { signal }));
      const [{ message, finish_reason }] = choices;
      return {
        text: message.content,
        reasoning: streamedReasoning || message.reasoning_content,
        finish: finish_reason,
        calls: (message.tool_calls ?? []).map(({ id, function: call }) => ({
          id,
          name: call.name,
          input: call.arguments,
        })),
        tokens: {
          input: usage.prompt_tokens,
          cached: usage.prompt_tokens_details.cached_tokens,
          output: usage.completion_tokens,
        },
      };
    },
  },
  "openai-responses": {
    endings: ["completed", "max_output_tokens", "content_filter", "completed"],
    signs: "reasoning",
    async ask(url, { streaming, signal, afterTool }) {
      const history = afterTool ? [{ type: "function_call_output", call_id: "1", output: "out" }] : [];
      const body = {
        model: "m",
        reasoning: { summary: "auto" },
        input: [USER, ...history],
        tools: [{ type: "function", name: "bash", parameters: SHELL }],
      };
      const { responses } = openai(url);
      const { output, usage, status, incomplete_details } = await (streaming
        ? responses.stream(body, { signal }).finalResponse()
        : responses.create(body, { signal }));
      const items = (wanted) => output.filter(({ type }) => type === wanted);
      return {
        text: items("message")[0]?.content[0].text,
        reasoning: output[0].summary?.[0].text,
        signature: output[0].encrypted_content,
        finish: status === "in_progress" ? undefined : (incomplete_details?.reason ?? status),
        calls: items("function_call").map((call) => ({ id: call.call_id, name: call.name, input: call.arguments })),
        tokens: usage && {
          input: usage.input_tokens,
          cached: usage.input_tokens_details.cached_tokens,
          output: usage.output_tokens,
        },
      };
    },
  },
  anthropic: {
    ...CLAUDE,
    async ask(url, { streaming, signal, afterTool }) {
      const body = { model: "m", ...claudeBody(afterTool) };
      const { messages } = anthropic(url);
      return claudeReply(
        await (streaming ? messages.stream(body, { signal }).finalMessage() : messages.create(body, { signal })),
      );
    },
  },
  "vertex-anthropic": {
    ...CLAUDE,
    async ask(url, { streaming, signal, afterTool }) {
      const path = `/v1/projects/p/locations/global/publishers/anthropic/models/m@1:${streaming ? "streamR" : "r"}awPredict`;
      const body = { anthropic_version: "vertex-2023-10-16", stream: streaming, ...claudeBody(afterTool) };
      const answer = await anthropic(url).post(path, { body, stream: streaming, signal });
      return claudeReply(streaming ? await claudeMessageOf(await all(answer)) : answer);
    },
  },
  "bedrock-invoke": {
    ...CLAUDE,
    async ask(url, { streaming, signal, afterTool }) {
      const Command = streaming ? InvokeModelWithResponseStreamCommand : InvokeModelCommand;
      const command = new Command({
        modelId: "anthropic.m-v1:0",
        contentType: "application/json",
        body: JSON.stringify({ anthropic_version: "bedrock-2023-05-31", ...claudeBody(afterTool) }),
      });
      const { body } = await bedrock(url).send(command, { abortSignal: signal });
      const parsed = (bytes) => JSON.parse(Buffer.from(bytes).toString());
      return claudeReply(
        streaming ? await claudeMessageOf((await all(body)).map(({ chunk }) => parsed(chunk.bytes))) : parsed(body),
      );
    },
  },
  "gemini-interactions": {
    endings: ["completed", "incomplete", "completed", "requires_action"],
    signs: "reasoning",
    sendsCallsWhole: true,
    async ask(url, { streaming, signal, afterTool }) {
      const history = afterTool ? [{ type: "function_result", call_id: "1", result: "out" }] : [];
      const body = {
        model: "m",
        stream: streaming,
        generation_config: { thinking_summaries: "auto" },
        input: [{ type: "user_input", content: [{ type: "text", text: PROMPT }] }, ...history],
        tools: [{ type: "function", name: "bash", parameters: SHELL }],
      };
      const answer = await google(url).interactions.create(body, { signal, maxRetries: 0 });
      const { steps, status, usage } = streaming ? interactionOf(await all(answer)) : answer;
      const ofType = (wanted) => steps.filter(({ type }) => type === wanted);
      return {
        text: joined(ofType("model_output")[0]?.content ?? [], ({ text }) => text),
        reasoning: joined(ofType("thought")[0]?.summary ?? [], ({ text }) => text),
        signature: steps[0].signature,
        finish: status,
        calls: ofType("function_call").map(({ id, name, arguments: input }) => ({ id, name, input })),
        tokens: usage && {
          input: usage.total_input_tokens,
          cached: usage.total_cached_tokens,
          output: usage.total_output_tokens,
        },
      };
    },
  },
  gemini: {
    endings: ["STOP", "MAX_TOKENS", "SAFETY", "STOP"],
    signs: "calls",
    sendsCallsWhole: true,
    async ask(url, { streaming, signal, afterTool }) {
      const history = afterTool
        ? [{ role: "user", parts: [{ functionResponse: { name: "bash", response: { output: "out" } } }] }]
        : [];
      const body = {
        model: "m",
        contents: [{ role: "user", parts: [{ text: PROMPT }] }, ...history],
        config: {
          tools: [{ functionDeclarations: [{ name: "bash", parametersJsonSchema: SHELL }] }],
          thinkingConfig: { includeThoughts: true },
          abortSignal: signal,
        },
      };
      const { models } = google(url);
      const pieces = await all(
        streaming ? await models.generateContentStream(body) : [await models.generateContent(body)],
      );
      const parts = pieces.flatMap(({ candidates }) => candidates?.[0].content?.parts ?? []);
      const calls = parts.filter(({ functionCall }) => functionCall);
      const { candidates, usageMetadata: usage } = pieces.at(-1);
      return {
        text: joined(parts, ({ text, thought }) => (thought ? "" : text)),
        reasoning: joined(parts, ({ text, thought }) => (thought ? text : "")),
        signature: calls[0]?.thoughtSignature,
        finish: candidates[0].finishReason,
        calls: calls.map(({ functionCall: { id, name, args } }) => ({ id, name, input: args })),
        tokens: {
          input: usage.promptTokenCount,
          cached: usage.cachedContentTokenCount,
          output: usage.candidatesTokenCount,
        },
      };
    },
  },
  ollama: {
    endings: ["stop", "length", "stop", "stop"],
    sendsCallsWhole: true,
    async ask(url, { streaming, signal, afterTool }) {
      const history = afterTool ? [{ role: "tool", tool_name: "bash", content: "out" }] : [];
      const answer = await ollama(url, signal).chat({
        model: "m",
        stream: streaming,
        messages: [USER, ...history],
        tools: [{ type: "function", function: { name: "bash", parameters: SHELL } }],
      });
      const pieces = await all(streaming ? answer : [answer]);
      const last = pieces.at(-1);
      return {
        text: joined(pieces, ({ message }) => message.content),
        reasoning: joined(pieces, ({ message }) => message.thinking),
        finish: last.done_reason,
        calls: pieces
          .flatMap(({ message }) => message.tool_calls ?? [])
          .map(({ id, function: call }) => ({ id, name: call.name, input: call.arguments })),
        tokens: { input: last.prompt_eval_count, cached: last.prompt_eval_cached_count, output: last.eval_count },
      };
    },
  },
  bedrock: {
    endings: ["end_turn", "max_tokens", "content_filtered", "tool_use"],
    signs: "reasoning",
    async ask(url, { streaming, signal, afterTool }) {
      const history = afterTool
        ? [{ role: "user", content: [{ toolResult: { toolUseId: "1", content: [{ text: "out" }] } }] }]
        : [];
      const body = {
        modelId: "vendor.model-v1:0",
        additionalModelRequestFields: { thinking: THINKING },
        messages: [{ role: "user", content: [{ text: PROMPT }] }, ...history],
        toolConfig: { tools: [{ toolSpec: { name: "bash", inputSchema: { json: SHELL } } }] },
      };
      const command = streaming ? new ConverseStreamCommand(body) : new ConverseCommand(body);
      const answer = await bedrock(url).send(command, { abortSignal: signal });
      const { output, stopReason, usage } = streaming ? assembled(await all(answer.stream)) : answer;
      const { content } = output.message;
      return {
        text: joined(content, ({ text }) => text),
        reasoning: content[0].reasoningContent?.reasoningText.text,
        signature: content[0].reasoningContent?.reasoningText.signature,
        finish: stopReason,
        calls: content.flatMap(({ toolUse: call }) =>
          call ? { id: call.toolUseId, name: call.name, input: call.input } : [],
        ),
        tokens: usage && {
          input: usage.inputTokens + usage.cacheWriteInputTokens + usage.cacheReadInputTokens,
          cached: usage.cacheReadInputTokens,
          output: usage.outputTokens,
        },
      };
    },
  },
};
