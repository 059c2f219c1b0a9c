import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DIALECTS } from "../../src/model/dialects/index.js";
import { outlineOf } from "../../src/model/outline.js";
import { StoredReplies } from "../../src/model/stored-replies.js";

const reader =
  (name, usualPath = "/") =>
  (body, path = usualPath, stored = new StoredReplies()) =>
    DIALECTS.find((dialect) => dialect.name === name).read(body, path, stored);
const chat = reader("openai-chat");
const responses = reader("openai-responses");
const anthropic = reader("anthropic");
const gemini = reader("gemini", "/v1beta/models/gemini-3-pro:streamGenerateContent");
const ollama = reader("ollama");
const bedrock = reader("bedrock", "/model/us.anthropic.claude-v1%3A0/converse-stream");

const PNG = "iVBORw0KGgo=";
const SCHEMA = { type: "object", properties: { cmd: { type: "string" } } };
const INPUT = { cmd: "ls" };
const TOOL = { name: "sh", description: "Runs", parameters: SCHEMA };

const system = { role: "system", parts: [{ kind: "text", text: "Be brief" }] };
const user = {
  role: "user",
  parts: [
    { kind: "text", text: "Hi" },
    { kind: "image", data: PNG },
  ],
};
const thought = { kind: "reasoning", text: "Hm" };
const signed = { ...thought, signature: "sig" };
const call = { kind: "call", name: "sh", text: '{"cmd":"ls"}' };
const result = { kind: "result", text: "a.txt" };
const withId = (part) => ({ ...part, id: "c1" });

describe("one conversation", () => {
  test("openai-chat", () => {
    const image = { type: "image_url", image_url: { url: `data:image/png;base64,${PNG}` } };
    const calls = [{ id: "c1", type: "function", function: { name: "sh", arguments: '{"cmd":"ls"}' } }];
    expect(
      chat({
        model: "m",
        stream: true,
        tools: [{ type: "function", function: TOOL }],
        messages: [
          { role: "developer", content: "Be brief" },
          { role: "user", content: [{ type: "text", text: "Hi" }, image] },
          { role: "assistant", content: null, reasoning_content: "Hm", tool_calls: calls },
          { role: "tool", tool_call_id: "c1", content: "a.txt" },
        ],
      }),
    ).toMatchObject({
      model: "m",
      streaming: true,
      tools: [TOOL],
      messages: [
        system,
        user,
        { role: "assistant", parts: [thought, withId(call)] },
        { role: "tool", parts: [withId(result)] },
      ],
    });
  });

  test("openai-responses", () => {
    const image = { type: "input_image", image_url: `data:image/png;base64,${PNG}` };
    expect(
      responses({
        instructions: "Be brief",
        tools: [{ type: "function", ...TOOL }],
        input: [
          { role: "user", content: [{ type: "input_text", text: "Hi" }, image] },
          { type: "reasoning", id: "rs_1", summary: [{ type: "summary_text", text: "Hm" }], encrypted_content: "sig" },
          { type: "function_call", call_id: "c1", name: "sh", arguments: '{"cmd":"ls"}' },
          { type: "function_call_output", call_id: "c1", output: [{ type: "input_text", text: "a.txt" }, image] },
        ],
      }),
    ).toMatchObject({
      streaming: false,
      stores: true,
      tools: [TOOL],
      messages: [
        system,
        user,
        { role: "assistant", parts: [signed], form: { itemId: "rs_1" } },
        { role: "assistant", parts: [withId(call)] },
        { role: "tool", parts: [withId(result), { kind: "image", data: PNG, mimeType: "image/png" }] },
      ],
    });
  });

  test("anthropic", () => {
    const image = { type: "image", source: { type: "base64", media_type: "image/png", data: PNG } };
    const content = [{ type: "text", text: "a.txt" }, image];
    expect(
      anthropic({
        system: [{ type: "text", text: "Be brief" }],
        tools: [{ name: "sh", description: "Runs", input_schema: SCHEMA }],
        messages: [
          { role: "user", content: [{ type: "text", text: "Hi" }, image] },
          {
            role: "assistant",
            content: [
              { type: "thinking", thinking: "Hm", signature: "sig" },
              { type: "tool_use", id: "c1", name: "sh", input: INPUT },
            ],
          },
          { role: "user", content: [{ type: "tool_result", tool_use_id: "c1", is_error: true, content }] },
        ],
      }),
    ).toMatchObject({
      tools: [TOOL],
      messages: [
        system,
        user,
        { role: "assistant", parts: [signed, withId(call)] },
        { role: "user", parts: [{ ...withId(result), failed: true }, { kind: "image" }] },
      ],
    });
  });

  const GEMINI_BODY = {
    systemInstruction: { parts: [{ text: "Be brief" }] },
    generationConfig: { responseMimeType: "application/json", responseJsonSchema: SCHEMA },
    tools: [{ functionDeclarations: [{ name: "sh", description: "Runs", parametersJsonSchema: SCHEMA }] }],
    contents: [
      { parts: [{ text: "Hi" }, { inlineData: { mimeType: "image/png", data: PNG } }] },
      {
        role: "model",
        parts: [
          { text: "Hm", thought: true },
          { functionCall: { name: "sh", args: INPUT }, thoughtSignature: "sig" },
        ],
      },
      { role: "user", parts: [{ functionResponse: { name: "sh", response: { error: "a.txt" } } }] },
    ],
  };

  test("gemini", () => {
    expect(gemini(GEMINI_BODY)).toMatchObject({
      model: "gemini-3-pro",
      streaming: true,
      tools: [TOOL],
      replySchema: SCHEMA,
      messages: [
        system,
        user,
        { role: "assistant", parts: [thought, { ...call, signature: "sig" }] },
        { role: "user", parts: [{ ...result, name: "sh", failed: true }] },
      ],
    });
  });

  test("gemini in snake_case", () => {
    const snake = JSON.stringify(GEMINI_BODY).replace(/"\w+":/g, (key) =>
      key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
    );
    expect(snake).toContain("parameters_json_schema");
    expect(gemini(JSON.parse(snake))).toEqual(gemini(GEMINI_BODY));
  });

  test("ollama", () => {
    expect(
      ollama({
        model: "m",
        tools: [{ type: "function", function: TOOL }],
        messages: [
          { role: "system", content: "Be brief" },
          { role: "user", content: "Hi", images: [PNG] },
          {
            role: "assistant",
            content: "",
            thinking: "Hm",
            tool_calls: [{ function: { name: "sh", arguments: INPUT } }],
          },
          { role: "tool", tool_name: "sh", content: "a.txt" },
        ],
      }),
    ).toMatchObject({
      model: "m",
      streaming: true,
      tools: [TOOL],
      messages: [
        system,
        user,
        { role: "assistant", parts: [thought, call] },
        { role: "tool", parts: [{ ...result, name: "sh" }] },
      ],
    });
  });

  test("bedrock", () => {
    const toolSpec = { name: "sh", description: "Runs", inputSchema: { json: SCHEMA } };
    const toolResult = { toolUseId: "c1", status: "error", content: [{ text: "a.txt" }, { json: { code: 1 } }] };
    expect(
      bedrock({
        system: [{ text: "Be brief" }],
        toolConfig: { tools: [{ toolSpec }, { cachePoint: { type: "default" } }] },
        messages: [
          { role: "user", content: [{ text: "Hi" }, { image: { format: "png", source: { bytes: PNG } } }] },
          {
            role: "assistant",
            content: [
              { reasoningContent: { reasoningText: { text: "Hm", signature: "sig" } } },
              { toolUse: { toolUseId: "c1", name: "sh", input: INPUT } },
            ],
          },
          { role: "user", content: [{ toolResult }] },
        ],
      }),
    ).toMatchObject({
      model: "us.anthropic.claude-v1:0",
      streaming: true,
      tools: [TOOL],
      messages: [
        system,
        user,
        { role: "assistant", parts: [signed, withId(call)] },
        { role: "user", parts: [{ kind: "result", id: "c1", failed: true, text: 'a.txt\n{"code":1}' }] },
      ],
    });
  });
});

test("a plain request leaves no facts of form in its outline", () => {
  const body = {
    model: "m",
    tools: [{ type: "function", function: TOOL }],
    messages: [{ role: "user", content: "Hi" }],
  };
  expect(JSON.stringify(outlineOf(chat(body), 0))).not.toContain("form");
});

test("attachments", () => {
  const partOf = (read, block) => read({ messages: [{ role: "user", content: [block] }] }).messages[0].parts[0];
  expect([
    partOf(chat, { type: "image_url", image_url: { url: "file:///a.png" } }),
    partOf(chat, { type: "input_audio", input_audio: { data: "SUQz", format: "mp3" } }),
    partOf(chat, { type: "file", file: { file_data: "data:application/pdf;base64,JVBE" } }),
    partOf(anthropic, { type: "document", source: { type: "text", media_type: "text/plain", data: "Notes" } }),
    partOf(bedrock, { document: { format: "txt", name: "a", source: { text: "Notes" } } }),
    gemini({ contents: { parts: { file_data: { mime_type: "audio/wav", file_uri: "gs://a" } } } }).messages[0].parts[0],
    partOf(anthropic, { type: "server_tool_use" }),
  ]).toMatchObject([
    { kind: "image", url: "file:///a.png" },
    { kind: "audio", data: "SUQz", mimeType: "audio/mpeg" },
    { kind: "file", data: "JVBE", mimeType: "application/pdf" },
    { kind: "file", text: "Notes" },
    { kind: "file", text: "Notes", mimeType: "text/plain" },
    { kind: "audio", url: "gs://a" },
    { kind: "other" },
  ]);
});

test("every kind of tool that the Responses API is offered", () => {
  const { tools } = responses({
    tools: [
      { type: "namespace", name: "mcp", tools: [{ type: "function", ...TOOL }] },
      { type: "custom", name: "patch" },
      { type: "tool_search" },
    ],
    input: [{ type: "tool_search_output", call_id: "c1", tools: [{ type: "function", name: "found" }] }],
  });
  expect(tools.map(({ namespace, name, parameters }) => [namespace, name, parameters])).toEqual([
    ["mcp", "sh", SCHEMA],
    [undefined, "patch", undefined],
    [undefined, "tool_search", undefined],
    [undefined, "found", undefined],
  ]);
});

test("the schema that a reply must have", () => {
  const structure = { jsonSchema: { schema: JSON.stringify(SCHEMA) } };
  expect(
    [
      chat({ response_format: { type: "json_schema", json_schema: { schema: SCHEMA } } }),
      responses({ text: { format: { type: "json_schema", schema: SCHEMA } } }),
      anthropic({ output_config: { format: { schema: SCHEMA } } }),
      ollama({ format: SCHEMA }),
      bedrock({ outputConfig: { textFormat: { type: "json_schema", structure } } }),
      chat({ response_format: { type: "json_object" } }),
      ollama({ format: "json" }),
      ollama({ format: "" }),
    ].map(({ replySchema }) => replySchema),
  ).toEqual([SCHEMA, SCHEMA, SCHEMA, SCHEMA, SCHEMA, {}, {}, undefined]);
});

test("whether to stream", () => {
  expect(
    [ollama({ stream: false }), bedrock({}, "/model/%E0/converse"), gemini({}, "/models/m:generateContent")].map(
      ({ streaming }) => streaming,
    ),
  ).toEqual([false, false, false]);
});

describe("stored replies", () => {
  const replyOf = (id, more = {}) => ({
    id,
    reasoning: [],
    tokens: ["Yes"],
    signature: "sig",
    calls: [],
    ending: "done",
    ...more,
  });
  const textsOf = ({ messages }) => messages.map(({ parts }) => parts[0]?.text);

  test("a chain brings back inputs and outputs, and not the earlier instructions", () => {
    const stored = new StoredReplies();
    const ask = (body) => responses(body, "/", stored);
    const found = { type: "additional_tools", tools: [{ type: "function", name: "found" }] };
    stored.remember(ask({ instructions: "Old", input: "One" }), replyOf("a"));
    const calls = [{ id: "c1", name: "sh", input: INPUT }];
    stored.remember(
      ask({ previous_response_id: "resp_a", input: [found] }),
      replyOf("b", { reasoning: ["H", "m"], tokens: [], calls }),
    );
    const request = ask({ previous_response_id: "resp_b", instructions: "New", input: "Two" });
    expect(textsOf(request)).toEqual(["New", "One", "Yes", undefined, "Hm", call.text, "Two"]);
    expect(request).toMatchObject({ tools: [{ name: "found" }], form: { storedMessages: 5, partial: undefined } });
    const references = [
      { type: "item_reference", id: "msg_a" },
      { id: "rs_b" },
      { type: "item_reference", id: "fc_c1" },
    ];
    expect(textsOf(ask({ input: references }))).toEqual(["Yes", "Hm", call.text]);
    expect(ask({ input: [{ id: "msg_b" }] }).messages[0].form.unknownItem).toBe(true);
  });

  test("a thread at Anthropic brings back the instructions and tools too", () => {
    const stored = new StoredReplies();
    const ask = (thread, content, more) =>
      anthropic({ thread, messages: [{ role: "user", content }], ...more }, "/", stored);
    const after = (id) => ({ type: "continue", previous_message_id: id });
    const setting = { system: "Old", tools: [{ name: "sh", input_schema: SCHEMA }] };
    stored.remember(ask({ type: "create" }, "One", setting), replyOf("a"));
    stored.remember(ask(after("msg_a"), "Two"), replyOf("b"));
    const request = ask(after("msg_b"), "Three");
    expect(textsOf(request)).toEqual(["Old", "One", "Yes", "Two", "Yes", "Three"]);
    expect(request).toMatchObject({ stores: true, tools: [{ name: "sh" }], form: { storedMessages: 4 } });
    expect(ask(after("msg_old"), "Hi").form.partial).toBe(true);
    expect(ask(undefined, "Hi").stores).toBeUndefined();
  });

  test("nothing is to be stored with store: false", () => expect(responses({ store: false }).stores).toBe(false));

  test.each([
    ["many", 1001, "Hi"],
    ["large", 3, "x".repeat(30_000_000)],
  ])("of %s replies the oldest is forgotten, and what follows from it is marked as partial", (_, count, input) => {
    const stored = new StoredReplies();
    for (let index = 0; index < count; index++) stored.remember(responses({ input }), replyOf(`${index}`));
    expect([stored.response("resp_0"), stored.item("msg_0")]).toEqual([undefined, undefined]);
    expect(stored.item(`msg_${count - 1}`)).toBeDefined();
    stored.remember(responses({ previous_response_id: "resp_0" }, "/", stored), replyOf("next"));
    expect(responses({ previous_response_id: "resp_next" }, "/", stored).form.partial).toBe(true);
  });
});

describe.each(DIALECTS)("$name reads junk", ({ read }) => {
  const words = `messages input contents content parts tools tool_calls function function_call functionCall
    functionResponse functionDeclarations toolUse toolResult toolConfig toolSpec image images source system role type
    name text id call_id arguments output parameters properties items input_schema reasoningContent inlineData format
    user assistant tool tool_use tool_result thinking document namespace reasoning function_call_output image_url
    item_reference toString __proto__`.split(/\s+/);
  const word = fc.constantFrom(...words);
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 5 }, word, fc.jsonValue({ maxDepth: 1 }), tie("object"), tie("list"), tie("list")),
    list: fc.array(fc.oneof(tie("object"), fc.jsonValue({ maxDepth: 0 })), { maxLength: 2 }),
    object: fc.dictionary(word, tie("value"), { maxKeys: 4 }),
  }));
  const outlined = (body, path = "/") => outlineOf(read(body, path, new StoredReplies()), 0);

  test("of any shape", () => {
    fc.assert(
      fc.property(fc.array(object, { maxLength: 3 }), object, fc.string(), (list, more, path) => {
        const parts = list.map((entry) => ({ content: list, parts: list, ...entry }));
        const body = { messages: parts, input: parts, contents: parts, tools: list, ...more };
        expect(outlined(body, path).messages).toBeInstanceOf(Array);
      }),
      { numRuns: 150 },
    );
  });

  test("of any depth", () => {
    let deep = {};
    for (let depth = 0; depth < 20_000; depth++) deep = { type: "tool_result", content: [deep] };
    const block = { functionResponse: { response: deep }, toolUse: { input: deep } };
    const message = { content: [block, deep], parts: [block], tool_calls: [{ function: { arguments: deep } }] };
    expect(outlined({ messages: [message], input: [message], contents: [message] }).messages).toHaveLength(1);
  });
});
