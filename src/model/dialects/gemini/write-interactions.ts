import { dataFrame, EVENT_STREAM } from "../../../machine/http/sse.js";
import type { JsonObject } from "../../../support/json.js";
import { hasReasoning, type ModelReply, type ReplyWriter } from "../../reply.js";
import { closingOf, type FinishWords, finishWord, STREAM_ERROR } from "../endings.js";
import { finishedCalls, piecesOf, type WrittenCall } from "../written-calls.js";
import { geminiWriter } from "./write.js";

const FINISH: FinishWords = { text: "completed", calls: "requires_action", limit: "incomplete", refusal: "completed" };

const textOf = (text: string): JsonObject => ({ type: "text", text });
const callStep = ({ id, name, input }: WrittenCall): JsonObject => ({
  type: "function_call",
  id,
  name,
  arguments: input,
});

const begun = ({ id, model }: ModelReply): JsonObject => ({
  id: `resp_${id}`,
  object: "interaction",
  model,
  status: "in_progress",
  created: new Date().toISOString(),
});

function ended(reply: ModelReply): JsonObject {
  const { input, output, cached = 0 } = reply.usage;
  return {
    ...begun(reply),
    status: finishWord(reply, FINISH),
    usage: {
      total_input_tokens: input,
      total_cached_tokens: cached,
      total_output_tokens: output,
      total_tokens: input + output,
    },
  };
}

const frame = (event_type: string, data: JsonObject): string =>
  `event: ${event_type}\n${dataFrame({ ...data, event_type })}`;
const start = (index: number, step: JsonObject): string => frame("step.start", { index, step });
const add = (index: number, delta: JsonObject): string => frame("step.delta", { index, delta });
const stop = (index: number): string => frame("step.stop", { index });

const thoughtFrames = ({ reasoning, signature }: ModelReply): string[] => [
  start(0, { type: "thought" }),
  ...reasoning.map((text) => add(0, { type: "thought_summary", content: textOf(text) })),
  add(0, { type: "thought_signature", signature }),
  stop(0),
];

const callFrames = (call: WrittenCall, index: number): string[] => [
  start(index, callStep({ ...call, input: {} })),
  ...piecesOf(call.json).map((piece) => add(index, { type: "arguments_delta", arguments: piece })),
  stop(index),
];

export const geminiInteractionsWriter: ReplyWriter = {
  finishOf: (reply) => finishWord(reply, FINISH),
  lacksRefusal: true,
  fillersFor: () => ["ping"],
  whole(reply) {
    const { reasoning, signature, tokens } = reply;
    const summary = reasoning.length > 0 ? [textOf(reasoning.join(""))] : undefined;
    const steps = [
      ...(hasReasoning(reply) ? [{ type: "thought", signature, summary }] : []),
      ...(tokens.length > 0 ? [{ type: "model_output", content: [textOf(tokens.join(""))] }] : []),
      ...finishedCalls(reply).map(callStep),
    ];
    return { ...ended(reply), steps };
  },
  stream(reply) {
    const [thinks, speaks] = [hasReasoning(reply), reply.tokens.length > 0];
    const textAt = Number(thinks);
    const callsAt = textAt + Number(speaks);
    return {
      contentType: EVENT_STREAM,
      opening: [
        frame("interaction.created", { interaction: begun(reply) }),
        ...(reply.fillers?.includes("ping")
          ? [frame("interaction.status_update", { interaction_id: begun(reply).id, status: "in_progress" })]
          : []),
        ...(thinks ? thoughtFrames(reply) : []),
        ...(speaks ? [start(textAt, { type: "model_output" })] : []),
      ],
      tokens: reply.tokens.map((text) => add(textAt, textOf(text))),
      closing: closingOf(reply, {
        finished: () => [
          ...(speaks ? [stop(textAt)] : []),
          ...finishedCalls(reply).flatMap((call, position) => callFrames(call, callsAt + position)),
          frame("interaction.completed", { interaction: ended(reply) }),
          "event: done\ndata: [DONE]\n\n",
        ],
        failed: () => [frame("error", { error: { code: "internal", message: STREAM_ERROR } })],
      }),
    };
  },
  error: geminiWriter.error,
};
