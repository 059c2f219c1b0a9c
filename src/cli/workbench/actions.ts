// All that the page may ask for. Nothing in it names a program or a path to write to.
import { z } from "zod";
import { CLIENT_NAMES } from "../../client/profiles/names.js";
import { ENDS } from "../../model/step.js";
import { CONTEXT_OVERFLOW } from "../../trace/events.js";

const text = z.string();
const index = z.int().nonnegative();
const json = z.record(text, z.unknown());

const reply = z.strictObject({
  think: text.optional(),
  say: text.optional(),
  call: z
    .array(z.strictObject({ name: text.min(1), arguments: json.optional(), rawArguments: text.optional() }))
    .min(1)
    .optional(),
  job: z
    .array(z.enum(["quick", "long"]))
    .min(1)
    .optional(),
  end: z.enum(ENDS).optional(),
  fail: z.union([z.int().min(400).max(599), z.literal(CONTEXT_OVERFLOW)]).optional(),
  retryAfterMs: z.int().min(1).max(60_000).optional(),
  hold: z.enum(["before-first-token", "before-last-token"]).optional(),
});

const attachment = z.strictObject({ name: text.min(1), mimeType: text.optional(), base64: z.base64().optional() });

const on = <Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
  z.strictObject({ do: z.literal(name), conversation: index, ...shape });

export const ACTION = z.discriminatedUnion("do", [
  on("reload", {}),
  on("begin", { client: z.enum(CLIENT_NAMES) }),
  on("play", { scenario: text }),
  on("repeat", { turn: index }),
  on("end", {}),
  on("model", { isByHand: z.boolean(), holdsSideCalls: z.boolean() }),
  on("open", {}),
  on("prompt", { session: text, text, attachments: z.array(attachment) }),
  on("stop", { session: text }),
  on("release", { session: text }),
  on("choose", { session: text, option: text.optional(), value: z.union([text, z.boolean()]) }),
  on("permit", { event: index, option: index }),
  on("fill", { event: index, answer: z.union([z.enum(["decline", "dismiss"]), z.strictObject({ accept: json })]) }),
  on("reply", { request: index, reply }),
  on("save", {
    isTried: z.boolean(),
    name: text.trim().min(1, "give the test a name"),
    turns: z.array(index).min(1, "choose a turn"),
  }),
]);

export type Action = z.infer<typeof ACTION>;
