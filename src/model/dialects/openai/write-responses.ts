import { EVENT_STREAM, namedFrame } from "../../../machine/http/sse.js";
import { type JsonObject, objectsAt } from "../../../support/json.js";
import { type Asked, hasReasoning, type ModelReply, type ReplyWriter } from "../../reply.js";
import { closingOf, STREAM_ERROR } from "../endings.js";
import { piecesOf, type WrittenCall, writtenCalls } from "../written-calls.js";
import { asksForCompaction } from "./read-responses.js";
import { openAiError } from "./write-error.js";

type StreamEvent = [type: string, data: JsonObject];

/** An item of the output, and the events that build it. `deltas` are those that carry its text or arguments. */
interface Item {
  whole: JsonObject;
  empty: JsonObject;
  before: StreamEvent[];
  deltas: StreamEvent[];
  after: StreamEvent[];
}

const INCOMPLETE: Partial<Record<ModelReply["ending"], string>> = {
  "max-tokens": "max_output_tokens",
  refusal: "content_filter",
};

const whyIncomplete = ({ ending, inOwnWords }: ModelReply): string | undefined =>
  inOwnWords ? undefined : INCOMPLETE[ending];

function reasoningItem({ id, reasoning, signature }: ModelReply): Item {
  const text = reasoning.join("");
  const part = { type: "summary_text", text };
  const empty = { type: "reasoning", id: `rs_${id}`, summary: [] };
  if (!text) return { whole: { ...empty, encrypted_content: signature }, empty, before: [], deltas: [], after: [] };
  const place = { summary_index: 0 };
  return {
    whole: { ...empty, summary: [part], encrypted_content: signature },
    empty,
    before: [["reasoning_summary_part.added", { ...place, part: { ...part, text: "" } }]],
    deltas: reasoning.map((delta) => ["reasoning_summary_text.delta", { ...place, delta }]),
    after: [
      ["reasoning_summary_text.done", { ...place, text }],
      ["reasoning_summary_part.done", { ...place, part }],
    ],
  };
}

function messageItem(reply: ModelReply): Item {
  const { id, tokens, calls, inOwnWords } = reply;
  const text = tokens.join("");
  const [type, field, more] = inOwnWords ? ["refusal", "refusal", {}] : ["output_text", "text", { logprobs: [] }];
  const part = { type, [field]: text, ...(!inOwnWords && { annotations: [] }), ...more };
  const empty = { type: "message", id: `msg_${id}`, role: "assistant", status: "in_progress", content: [] };
  const place = { content_index: 0 };
  const status = whyIncomplete(reply) && calls.length === 0 ? "incomplete" : "completed";
  return {
    whole: { ...empty, status, content: [part] },
    empty,
    before: [["content_part.added", { ...place, part: { ...part, [field]: "" } }]],
    deltas: tokens.map((delta) => [`${type}.delta`, { ...place, delta, ...more }]),
    after: [
      [`${type}.done`, { ...place, [field]: text, ...more }],
      ["content_part.done", { ...place, part }],
    ],
  };
}

/** A search for tools, which the agent is to carry out. */
function searchItem({ id, input }: WrittenCall): Item {
  const call = { type: "tool_search_call", id: `tsc_${id}`, call_id: id, execution: "client" };
  const empty = { ...call, status: "in_progress", arguments: {} };
  return { whole: { ...call, status: "completed", arguments: input }, empty, before: [], deltas: [], after: [] };
}

function callItem({ id, name, namespace, json, cutOff }: WrittenCall): Item {
  const call = { type: "function_call", id: `fc_${id}`, call_id: id, name, namespace };
  return {
    whole: { ...call, status: cutOff ? "incomplete" : "completed", arguments: json },
    empty: { ...call, status: "in_progress", arguments: "" },
    before: [],
    deltas: piecesOf(json).map((delta) => ["function_call_arguments.delta", { delta }]),
    after: [["function_call_arguments.done", { name, arguments: json }]],
  };
}

/** A call of a tool that takes free text. */
function customItem({ id, name, namespace, input, cutOff }: WrittenCall): Item {
  const call = { type: "custom_tool_call", id: `ctc_${id}`, call_id: id, name, namespace };
  const text = String(input.input ?? "");
  return {
    whole: { ...call, status: cutOff ? "incomplete" : "completed", input: text },
    empty: { ...call, status: "in_progress", input: "" },
    before: [],
    deltas: piecesOf(text).map((delta) => ["custom_tool_call_input.delta", { delta }]),
    after: [["custom_tool_call_input.done", { input: text }]],
  };
}

const CALL_ITEMS: Record<string, typeof callItem> = { tool_search: searchItem, custom: customItem };

export function compactionItem({ id, tokens }: ModelReply): Item {
  const whole = { id: `cmp_${id}`, type: "compaction", encrypted_content: tokens.join("") };
  return { whole, empty: whole, before: [], deltas: [], after: [] };
}

const itemsOf = (reply: ModelReply, { body }: Asked): Record<"thoughts" | "messages" | "calls", Item[]> => ({
  thoughts: hasReasoning(reply) ? [reasoningItem(reply)] : [],
  messages: reply.tokens.length > 0 ? [(asksForCompaction(body) ? compactionItem : messageItem)(reply)] : [],
  calls: writtenCalls(reply).map((call) => (CALL_ITEMS[call.toolType ?? ""] ?? callItem)(call)),
});

/** The instructions and tools are not echoed: a step that splits characters would pause at each one in them. */
const begun = ({ id, model }: ModelReply, { body }: Asked): JsonObject => ({
  id: `resp_${id}`,
  object: "response",
  created_at: Math.floor(Date.now() / 1000),
  model,
  status: "in_progress",
  error: null,
  incomplete_details: null,
  instructions: null,
  tools: [],
  tool_choice: body.tool_choice ?? "auto",
  parallel_tool_calls: body.parallel_tool_calls ?? true,
  previous_response_id: body.previous_response_id ?? null,
  metadata: body.metadata ?? {},
  temperature: body.temperature ?? 1,
  top_p: body.top_p ?? 1,
  output: [],
  usage: null,
});

function whole(reply: ModelReply, asked: Asked): JsonObject {
  const { input, output, cached = 0 } = reply.usage;
  const reason = whyIncomplete(reply);
  return {
    ...begun(reply, asked),
    status: reason ? "incomplete" : "completed",
    incomplete_details: reason ? { reason } : null,
    output: Object.values(itemsOf(reply, asked)).flatMap((items) => items.map((item) => item.whole)),
    usage: {
      input_tokens: input,
      input_tokens_details: { cached_tokens: cached, cache_write_tokens: 0 },
      output_tokens: output,
      output_tokens_details: { reasoning_tokens: 0 },
      total_tokens: input + output,
    },
  };
}

/** A stream that fails before any output. */
export function failedAtOnce(reply: ModelReply, asked: Asked, error: JsonObject): string[] {
  const response = begun(reply, asked);
  const { code, message, param } = error;
  const events: StreamEvent[] = [
    ["response.created", { response }],
    ["response.in_progress", { response }],
    ["error", { code, message, param, error }],
    ["response.failed", { response: { ...response, status: "failed", error: { code, message } } }],
  ];
  return events.map(([type, data], sequence_number) => namedFrame(type, { sequence_number, ...data }));
}

export const openAiResponsesWriter: ReplyWriter = {
  finishOf: (reply) => (whyIncomplete(reply) ? `incomplete: ${whyIncomplete(reply)}` : "completed"),
  fillersFor: () => ["comment", "ping"],
  whole,
  stream(reply, asked) {
    const { thoughts, messages, calls } = itemsOf(reply, asked);
    const items = [...thoughts, ...messages, ...calls];
    // Frames are numbered as they are made, so they must be made in the order in which they are sent.
    let sequence = 0;
    const frame = (type: string, data: JsonObject): string =>
      namedFrame(type, { sequence_number: sequence++, ...data });
    const inside = (item: Item, events: StreamEvent[]): string[] =>
      events.map(([type, data]) =>
        frame(`response.${type}`, { item_id: item.whole.id, output_index: items.indexOf(item), ...data }),
      );
    const start = (item: Item): string[] => [
      frame("response.output_item.added", { output_index: items.indexOf(item), item: item.empty }),
      ...inside(item, item.before),
    ];
    const fill = (item: Item): string[] => inside(item, item.deltas);
    const finish = (item: Item): string[] => [
      ...inside(item, item.after),
      frame("response.output_item.done", { output_index: items.indexOf(item), item: item.whole }),
    ];
    const entire = (item: Item): string[] => [...start(item), ...fill(item), ...finish(item)];
    const [response, final] = [begun(reply, asked), whole(reply, asked)];
    const error = { code: "server_error", message: STREAM_ERROR };
    return {
      contentType: EVENT_STREAM,
      opening: [
        ...(reply.fillers?.includes("comment") ? [": keep-alive\n\n"] : []),
        frame("response.created", { response }),
        frame("response.in_progress", { response }),
        ...(reply.fillers?.includes("ping") ? [frame("keepalive", {})] : []),
        ...thoughts.flatMap(entire),
        ...messages.flatMap(start),
      ],
      tokens: messages.flatMap(fill),
      closing: closingOf(reply, {
        finished: () => [
          ...messages.flatMap(finish),
          ...calls.flatMap(entire),
          frame(`response.${final.status}`, { response: final }),
        ],
        failed: () => [
          // OpenAI's types put the error's fields at the top, and its servers put them under `error`.
          frame("error", { ...error, param: null, error: { ...error, type: "server_error", param: null } }),
          frame("response.failed", { response: { ...response, status: "failed", error } }),
        ],
      }),
    };
  },
  error: openAiError,
};

/** The user's messages are kept, and one item stands for all the rest. */
export const openAiCompactWriter: ReplyWriter = {
  ...openAiResponsesWriter,
  whole(reply, asked) {
    const { id, created_at, usage } = openAiResponsesWriter.whole(reply, asked);
    const { input } = asked.body;
    const items = typeof input === "string" ? [{ role: "user", content: input }] : objectsAt(asked.body, "input");
    const kept = items
      .filter(({ role }) => role === "user")
      .map(({ content }, index) => ({
        id: `msg_${reply.id}_${index}`,
        type: "message",
        role: "user",
        status: "completed",
        content: typeof content === "string" ? [{ type: "input_text", text: content }] : content,
      }));
    return { id, object: "response.compaction", created_at, output: [...kept, compactionItem(reply).whole], usage };
  },
};
