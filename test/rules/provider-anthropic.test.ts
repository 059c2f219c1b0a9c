// Anthropic's API, and Bedrock's, which has the same blocks under other names.
import { SCHEMA, SIGNATURE, THOUGHT, testDialect } from "./provider-requests.js";

const user = (...content) => ({ role: "user", content });
const assistant = (...content) => ({ role: "assistant", content });

/** The cases that hold for both, from one's way of writing. */
function sharedCases({ body, text, call, result, failure, thinking, thinkingOn, offering }) {
  const next = user(text("Next"));
  const answered = (...blocks) => body(assistant(...blocks, call("a")), user(result("a")));
  return {
    first: body(),
    passes: { request: { ...offering(["sh", SCHEMA]), ...answered(thinking(THOUGHT, SIGNATURE)) } },
    breaks: {
      "tool-pairing unanswered-call": {
        "a prompt follows": body(assistant(call("a")), next),
        "nothing follows": body(assistant(call("a"), text("And"))),
      },
      "tool-pairing orphan-result": { "no call": body(assistant(text("Yes")), user(result("a"))) },
      "tool-pairing misplaced-result": {
        "a turn late": body(assistant(call("a")), next, assistant(text("Yes")), user(result("a"))),
      },
      "tool-pairing mismatched-id": { "another id": body(assistant(call("a")), user(result("z"))) },
      "tool-pairing duplicate-id": { twice: body(assistant(call("a"), call("a")), user(result("a"), result("a"))) },
      "tool-pairing duplicate-result": { twice: body(assistant(call("a")), user(result("a"), result("a"))) },
      "message-form empty-message": { "the user's": body(assistant(text("Yes")), user()) },
      "message-form empty-text": {
        "beside a call": answered(text("")),
        "only white space": body(assistant(text("\n")), next),
      },
      "message-form empty-error-result": { "no content": body(assistant(call("a")), user(failure("a"))) },
      "message-form arguments-type": { "a string": body(assistant(call("a", "{}")), user(result("a"))) },
      "message-form invalid-id": { "a bar": body(assistant(call("a|b")), user(result("a|b"))) },
      "message-form missing-id": { "on a result": body(assistant(call("a")), user(result(undefined))) },
      "reasoning-signature missing-signature": { "left out": { ...answered(thinking(THOUGHT)), ...thinkingOn } },
      "reasoning-signature missing-signature note": { "thinking is off": answered(thinking(THOUGHT)) },
      "reasoning-signature changed-signature": {
        "known by its call": answered(thinking("", "made-up")),
        "known by its mark": body(assistant(thinking(THOUGHT, "made-up"), text("Yes")), next),
      },
      "reasoning-signature changed-reasoning note": { cut: answered(thinking(THOUGHT.slice(1), SIGNATURE)) },
      "reasoning-signature dropped-reasoning note": { "in a tool loop": { ...answered(), ...thinkingOn } },
      "request-form tool-name": { "a dot": offering(["fs.read", SCHEMA]) },
      "request-form duplicate-tool": { twice: offering(["sh", SCHEMA], ["sh", SCHEMA]) },
      "request-form tool-schema": { "no type at the root": offering(["sh", {}]) },
    },
    legal: {
      "results in another order, and then text": body(
        assistant(call("a"), call("b")),
        user(result("b"), result("a"), text("Next")),
      ),
      "roles that repeat": body(next, assistant(text("Yes")), assistant(call("a")), user(result("a")), next),
      "white space beside other content": answered(text(" ")),
      "no reasoning while thinking is off": answered(),
      "no reasoning in an earlier turn": {
        ...body(assistant(call("a")), user(result("a")), assistant(text("Yes")), next),
        ...thinkingOn,
      },
      "thinking on, and a reply that had none": { ...body(assistant(call("b")), user(result("b"))), ...thinkingOn },
      "a signature without its text": answered(thinking("", SIGNATURE)),
      "reasoning that is older than the trace": body(assistant(thinking("Old", "old"), text("Yes")), next),
    },
  };
}

function withCases(shared, { breaks, legal, ...rest }) {
  const all = Object.entries(breaks).map(([found, cases]) => [found, { ...shared.breaks[found], ...cases }]);
  return {
    ...shared,
    ...rest,
    breaks: { ...shared.breaks, ...Object.fromEntries(all) },
    legal: { ...shared.legal, ...legal },
  };
}

{
  const text = (text) => ({ type: "text", text });
  const body = (...messages) => ({
    model: "claude-opus-4-6",
    max_tokens: 2000,
    messages: [user(text("Hi")), ...messages],
  });
  const call = (id, input = {}) => ({ type: "tool_use", id, name: "sh", input });
  const result = (id, content = "ok") => ({ type: "tool_result", tool_use_id: id, content });
  const failure = (id, content = "") => ({ ...result(id, content), is_error: true });
  const thinking = (thinking, signature) => ({ type: "thinking", thinking, signature });
  const thinkingOn = { thinking: { type: "enabled", budget_tokens: 1024 } };
  const offering = (...tools) => ({ ...body(), tools: tools.map(([name, input_schema]) => ({ name, input_schema })) });
  const image = (media_type) => ({ type: "image", source: { type: "base64", media_type, data: "AAAA" } });
  const cached = (count) => body(user(...Array(count).fill({ ...text("A"), cache_control: { type: "ephemeral" } })));
  const property = (cmd) => offering(["sh", { type: "object", properties: { cmd } }]);
  const marked = (ttl) => ({ ...text("A"), cache_control: { type: "ephemeral", ttl } });
  const automatic = { cache_control: { type: "ephemeral" } };
  const system = { role: "system", content: "Note" };
  const newer = (request) => ({ ...request, model: "claude-opus-5" });
  const budget = (budget_tokens) => ({ ...body(), thinking: { type: "enabled", budget_tokens } });
  const prefill = body(assistant(text("So")));

  testDialect(
    "anthropic",
    withCases(sharedCases({ body, text, call, result, failure, thinking, thinkingOn, offering }), {
      breaks: {
        "tool-pairing misplaced-result": {
          "after text": body(assistant(call("a")), user(text("A")), user(result("a"))),
        },
        "tool-pairing duplicate-id": {
          "in two turns": body(assistant(call("a")), user(result("a")), assistant(call("a")), user(result("a"))),
        },
        "message-form empty-message warning": {
          "the assistant's": body({ role: "assistant", content: "" }, user(text("A"))),
        },
        "message-form too-many-cache-marks": {
          five: cached(5),
          "four, and the request's own": { ...body(user(...Array(4).fill(marked()), text("A"))), ...automatic },
        },
        "message-form cache-mark-order": {
          "an hour after five minutes": body(user(marked(), marked("1h"))),
          "the request's own of an hour": { ...body(user(marked("5m"), text("A"))), cache_control: { ttl: "1h" } },
          "two lives for the last block": { ...body(user(marked("1h"))), ...automatic },
        },
        "message-form misplaced-system": {
          first: newer({ ...body(), messages: [system, user(text("Hi"))] }),
          "on an older model": body(system),
        },
        "message-form misplaced-system note": {
          "before the user's": newer(body(system, user(text("A")))),
          "after the assistant's": newer(body(assistant(text("Yes")), system)),
        },
        "request-form unknown-role": { tool: body({ role: "tool", content: "ok" }) },
        "request-form removed-parameter": {
          temperature: newer({ ...body(), temperature: 0 }),
          top_k: { ...body(), model: "us.anthropic.claude-opus-4-7-v1:0", top_k: 5 },
          "a budget": newer(budget(1024)),
        },
        "message-form ends-with-assistant note": { prefill },
        "reasoning-signature missing-signature note": {
          "another vendor's model": {
            ...body(assistant(thinking(THOUGHT), text("Yes")), user(text("A"))),
            ...thinkingOn,
            model: "m",
          },
        },
        "request-form missing-field": { max_tokens: { ...body(), max_tokens: undefined } },
        "request-form tool-schema": {
          "a union at the root": offering(["sh", { oneOf: [SCHEMA] }]),
          "an older draft": property({ type: "string", required: true }),
          "an unknown type": property({ type: "int" }),
        },
        "request-form image-type": { bmp: body(user(image("image/bmp"))) },
        "request-form thinking-budget": { small: budget(1023), "as large as max_tokens": budget(2000) },
      },
      legal: {
        "results in two messages": body(assistant(call("a"), call("b")), user(result("a")), user(result("b"))),
        "a system message": newer(body(system, assistant(call("a")), user(result("a")), system, system)),
        "a large budget with interleaved thinking": {
          ...budget(9000),
          anthropic_beta: ["interleaved-thinking-2025-05-14"],
        },
        "sampling on an older model": { ...body(), model: "claude-opus-4-20250514", temperature: 0 },
        "the usual temperature": newer({ ...body(), temperature: 1 }),
        "five minutes after an hour": body(user(marked("1h"), marked())),
        "the request's own mark on a block that has it": { ...cached(4), ...automatic },
        "an empty message beside one of its role": body(user()),
        "an empty last message of the assistant's": body(assistant()),
        "an empty result": body(assistant(call("a")), user(result("a", ""))),
        "an error that is an image": body(assistant(call("a")), user(failure("a", [image("image/png")]))),
        "a call that the provider ran": body(assistant({ type: "server_tool_use", id: "s" }), user(text("A"))),
        "prefill on Claude 4.5": { ...prefill, model: "claude-sonnet-4-5-20250929" },
        "prefill on Claude 4": { ...prefill, model: "claude-opus-4-20250514" },
        "no reasoning with adaptive thinking": {
          ...body(assistant(call("a")), user(result("a"))),
          thinking: { type: "adaptive" },
        },
        "four cache marks": cached(4),
        "max_tokens of 0": { ...body(), max_tokens: 0 },
        "a union inside": property({ anyOf: [{ type: ["string", "null"] }] }),
        "built-in tools": {
          ...body(),
          tools: [{ type: "bash_20250124", name: "bash" }, { type: "mcp_toolset" }, { type: "mcp_toolset" }],
        },
      },
    }),
  );
}

{
  const text = (text) => ({ text });
  const tool = ([name, json]) => ({ toolSpec: { name, inputSchema: { json } } });
  const bare = (...messages) => ({ messages: [user(text("Hi")), ...messages] });
  const body = (...messages) => ({ ...bare(...messages), toolConfig: { tools: [tool(["sh", SCHEMA])] } });
  const call = (toolUseId, input = {}) => ({ toolUse: { toolUseId, name: "sh", input } });
  const result = (toolUseId) => ({ toolResult: { toolUseId, content: [text("ok")] } });
  const failure = (toolUseId) => ({ toolResult: { toolUseId, status: "error", content: [] } });
  const thinking = (text, signature) => ({ reasoningContent: { reasoningText: { text, signature } } });
  const thinkingOn = { additionalModelRequestFields: { thinking: { type: "enabled", budget_tokens: 1024 } } };
  const offering = (...tools) => ({ ...bare(), toolConfig: { tools: tools.map(tool) } });

  testDialect(
    "bedrock",
    withCases(sharedCases({ body, text, call, result, failure, thinking, thinkingOn, offering }), {
      path: "/model/anthropic.claude-v1%3A0/converse",
      first: bare(),
      breaks: {
        "tool-pairing misplaced-result": {
          "results in two messages": body(assistant(call("a"), call("b")), user(result("a")), user(result("b"))),
        },
        "message-form undeclared-tools": { "no toolConfig": bare(assistant(call("a")), user(result("a"))) },
        "request-form tool-name": { long: offering(["x".repeat(65), SCHEMA]) },
      },
      legal: {
        "an id with a dot and a colon": body(assistant(call("f.sh:0")), user(result("f.sh:0"))),
        "a cache point": body(user(text("A"), { cachePoint: { type: "default" } })),
      },
    }),
  );
}
