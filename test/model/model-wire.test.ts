// What the vendors' clients smooth over, or do not look at.
import fc from "fast-check";
import { expect, test } from "vitest";
import { DIALECTS } from "../../src/model/dialects/index.js";
import { piecesOf, writtenCalls } from "../../src/model/dialects/written-calls.js";
import { limitArguments } from "../../src/model/tools/arguments.js";
import { AWKWARD_COMMANDS, PROMPT, serve, TEXT } from "./served-model.js";

const CALLS = AWKWARD_COMMANDS.map((command, index) => ({ id: `call_${index}`, name: "bash", input: { command } }));
const REPLY = {
  id: "1",
  model: "m",
  reasoning: ["Hm, ", "yes."],
  tokens: ["One ", "two"],
  signature: "c2lnbmVk",
  calls: CALLS,
  ending: "done",
  usage: { input: 100, output: 7 },
};

const writerOf = (dialect) => DIALECTS.find(({ name }) => name === dialect).writer;

function streamOf(dialect, changes = {}, { body = {}, url = "/?alt=sse" } = {}) {
  const { opening, tokens, closing } = writerOf(dialect).stream({ ...REPLY, ...changes }, { body, url });
  const stream = [...opening, ...tokens, ...closing].map((frame) => Buffer.from(frame).toString()).join("");
  return stream.replace(/"bytes":"([^"]*)"/g, (_, base64) => Buffer.from(base64, "base64").toString());
}

const eventsOf = (...args) =>
  [...streamOf(...args).matchAll(/^data: (\{[^\r\n]*)/gm)].map(([, json]) => JSON.parse(json));

test("any arguments come in three pieces or more, each of them well-formed text", () => {
  fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.string({ unit: "binary" })), (input) => {
      const pieces = piecesOf(JSON.stringify(input));
      expect(pieces.join("")).toBe(JSON.stringify(input));
      expect(pieces.length).toBeGreaterThanOrEqual(3);
      expect(pieces.filter((piece) => !piece.isWellFormed())).toEqual([]);
    }),
  );
});

test("a piece ends inside an escape", () => {
  expect(piecesOf('{"text":"a\\nb and a good deal more than that"}')[0]).toBe('{"text":"a\\');
});

test("a call that the limit cuts off keeps the fields that were finished", () => {
  const calls = [{ id: "1", name: "write", input: { path: "a", content: "a long text, of which half is lost" } }];
  expect(writtenCalls({ ...REPLY, calls, ending: "max-tokens" })[0].input).toEqual({ path: "a" });
});

test.each([
  ["openai-chat", /"function":\{"arguments"/g],
  ["openai-responses", /"type":"response.function_call_arguments.delta"/g],
  ["anthropic", /"partial_json":"[^"]/g],
  ["bedrock", /"toolUse":\{"input"/g],
])("%s streams arguments in pieces", (dialect, piece) => {
  expect(streamOf(dialect, { calls: [CALLS[1]] }).match(piece)).toHaveLength(3);
});

test.each(DIALECTS.flatMap(({ name }) => ["stream-error", "no-finish"].map((ending) => [name, ending])))(
  "%s has the text, but no call and no end, with %s",
  (dialect, ending) => {
    const stream = streamOf(dialect, { ending });
    expect(stream).toContain('"two"');
    expect(stream).not.toMatch(
      /call_0|\[DONE\]|"finish_reason":"|finishReason|response\.completed|message_(delta|stop)|messageStop|"done":true/,
    );
    expect(stream.includes("on purpose")).toBe(ending === "stream-error");
  },
);

test("OpenAI chat counts tokens in a chunk with no choices, and only if it is asked to", () => {
  const asking = { body: { stream_options: { include_usage: true } } };
  expect(eventsOf("openai-chat", {}, asking).filter(({ usage }) => usage !== null)).toMatchObject([
    { choices: [], usage: { total_tokens: 107 } },
  ]);
  expect(streamOf("openai-chat")).not.toContain("usage");
});

test("Responses numbers its events, and gives its items ids and a namespace", () => {
  const events = eventsOf("openai-responses", { calls: [{ ...CALLS[0], namespace: "shell" }] });
  const { response } = events.at(-1);
  expect(events.map(({ sequence_number }) => sequence_number)).toEqual([...events.keys()]);
  expect(response).toMatchObject({
    id: "resp_1",
    output: [{ id: "rs_1" }, { id: "msg_1" }, { id: "fc_call_0", call_id: "call_0", namespace: "shell" }],
  });
  const done = events.filter(({ type }) => type === "response.output_item.done");
  expect(done.map(({ item }) => item)).toEqual(response.output);
});

test("Anthropic pings, always counts its cache, and says more of a refusal", () => {
  const events = eventsOf("anthropic", { ending: "refusal" });
  const counts = { input_tokens: 100, cache_creation_input_tokens: 0, cache_read_input_tokens: 0 };
  expect(events).toContainEqual({ type: "ping" });
  expect(events[0].message).toMatchObject({ stop_details: null, usage: counts });
  expect(events.at(-2)).toMatchObject({ usage: counts, delta: { stop_details: { type: "refusal" } } });
});

test("Anthropic's beta API gets the further fields that it requires", () => {
  const events = eventsOf("anthropic", {}, { url: "/v1/messages?beta=true" });
  const further = { context_management: null, usage: { iterations: null } };
  expect([events[0].message, events.at(-2)]).toMatchObject([further, further]);
});

test.each([
  ["anthropic", /"type":"content_block_stop"/g],
  ["bedrock", /contentBlockStop/g],
])("%s does not close the block that the limit cuts off", (dialect, stop) => {
  expect(streamOf(dialect).match(stop)).toHaveLength(4);
  expect(streamOf(dialect, { ending: "max-tokens" }).match(stop)).toHaveLength(3);
});

test("Gemini signs only the first call, with or without reasoning, and rates what it blocks", () => {
  const { parts } = eventsOf("gemini", { reasoning: [] }).at(-1).candidates[0].content;
  expect(parts.map(({ thoughtSignature }) => thoughtSignature)).toEqual([REPLY.signature, undefined]);
  const [blocked] = eventsOf("gemini", { ending: "refusal", calls: [] }).at(-1).candidates;
  expect(blocked.safetyRatings).toContainEqual(expect.objectContaining({ blocked: true }));
});

test.each([
  [undefined, { candidates: [{ finishReason: "STOP" }] }],
  ["stream-error", { error: { code: 500 } }],
  ["no-finish", { candidates: [{ content: { parts: [{ text: "and a wave 👋" }] } }] }],
])("Gemini streams a JSON array without alt=sse, ending with %s", async (end, last) => {
  const { url } = await serve({ say: TEXT, end });
  const response = await fetch(`${url}/v1beta/models/m:streamGenerateContent`, {
    method: "POST",
    body: JSON.stringify({ contents: [{ role: "user", parts: [{ text: PROMPT }] }] }),
  });
  const pieces = await response.json();
  expect(response.headers.get("content-type")).toBe("application/json");
  expect(pieces.map(({ candidates }) => candidates?.[0].content.parts[0].text).join("")).toBe(TEXT);
  expect(pieces.at(-1)).toMatchObject(last);
});

test("only Ollama and Gemini's Interactions lack a refusal", () => {
  expect(DIALECTS.filter(({ writer }) => writer.lacksRefusal).map(({ name }) => name)).toEqual([
    "gemini-interactions",
    "ollama",
    "ollama-generate",
  ]);
});

test("OpenAI's dialects can give a refusal's own words, and then end as usual", () => {
  const refusal = { ending: "refusal", inOwnWords: true, calls: [], reasoning: [] };
  const choices = eventsOf("openai-chat", refusal).flatMap(({ choices }) => choices);
  expect(choices.map(({ delta }) => delta.refusal ?? "").join("")).toBe("One two");
  expect(choices.at(-1).finish_reason).toBe("stop");
  const events = eventsOf("openai-responses", refusal);
  expect(events.filter(({ type }) => type === "response.refusal.delta").map(({ delta }) => delta)).toEqual(
    REPLY.tokens,
  );
  expect(events.at(-1).response).toMatchObject({
    status: "completed",
    output: [{ content: [{ type: "refusal", refusal: "One two" }] }],
  });
});

test.each([
  ["timeout_ms", { type: "integer" }, { timeout_ms: 30_000 }],
  ["timeout", { type: "number", description: "In milliseconds" }, { timeout: 30_000 }],
  ["timeout", { type: "number", description: "Seconds, for slow programs" }, { timeout: 30 }],
  ["timeout", { type: "string" }, {}],
  ["retries", { type: "number" }, {}],
])("a time limit is given in the unit of %s, %j", (name, schema, given) => {
  expect(limitArguments({ type: "object", properties: { [name]: schema } }, 30)).toEqual(given);
});
