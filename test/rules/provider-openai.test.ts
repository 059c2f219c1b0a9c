import { SCHEMA, SIGNATURE, testDialect } from "./provider-requests.js";

const user = { role: "user", content: "Hi" };
const NO_ITEMS = { type: "object", properties: { list: { type: "array" } } };
const CLOSED = { ...SCHEMA, additionalProperties: false };

{
  const body = (...messages) => ({ model: "m", messages: [user, ...messages] });
  const call = (id, input = "{}") => ({ id, type: "function", function: { name: "sh", arguments: input } });
  const calls = (...ids) => ({ role: "assistant", content: null, tool_calls: ids.map((id) => call(id)) });
  const result = (id, content = "ok") => ({ role: "tool", tool_call_id: id, content });
  const said = (content, more = {}) => ({ role: "assistant", content, ...more });
  const offering = (declared) => ({ ...body(), tools: [{ type: "function", function: { name: "sh", ...declared } }] });
  const long = "x".repeat(41);

  testDialect("openai-chat", {
    first: body(),
    passes: {
      request: { ...offering({ parameters: SCHEMA }), ...body(calls("a"), result("a")) },
      except: ["reasoning-signature"],
    },
    breaks: {
      "tool-pairing unanswered-call": {
        "a prompt follows": body(calls("a"), user),
        "nothing follows": body(calls("a")),
        "one of two": body(calls("a", "b"), result("b"), user),
      },
      "tool-pairing orphan-result": {
        "no call": body(said("Yes"), result("a")),
        "a second result, later": body(calls("a"), result("a"), user, result("a")),
      },
      "tool-pairing misplaced-result": {
        "a message between": body(calls("a", "b"), result("a"), user, result("b")),
        "before its call": body(result("a"), calls("a")),
        "calls in two messages": body(calls("a"), calls("b"), result("a"), result("b")),
      },
      "tool-pairing mismatched-id": { "another id": body(calls("a"), result("z")) },
      "message-form missing-id": { "on a result": body(calls("a"), result(undefined)) },
      "message-form empty-message": { null: body(said(null), user), "an empty list": body(said([]), user) },
      "message-form empty-call-list": { "with no text either": body(said(null, { tool_calls: [] }), user) },
      "message-form content-type": {
        "a result of null": body(calls("a"), result("a", null)),
        "a result that is an object": body(calls("a"), result("a", { code: 0 })),
        "an empty list beside calls": body({ ...calls("a"), content: [] }, result("a")),
      },
      "message-form arguments-type": { "an object": body(said(null, { tool_calls: [call("a", {})] }), result("a")) },
      "request-form missing-field": { model: { messages: [user] }, messages: { model: "m", messages: [] } },
      "request-form stray-parameter": {
        stream_options: { ...body(), stream_options: { include_usage: true } },
        tool_choice: { ...body(), tool_choice: "auto" },
      },
      "request-form tool-name": { "a dot": offering({ name: "fs.read" }), long: offering({ name: "x".repeat(129) }) },
      "request-form tool-schema": {
        "no items": offering({ parameters: NO_ITEMS }),
        "a union at the root": offering({ parameters: { anyOf: [SCHEMA] } }),
        "strict and open": offering({ strict: true, parameters: { ...SCHEMA, required: ["cmd"] } }),
        "strict and optional": offering({ strict: true, parameters: CLOSED }),
      },
      "request-form long-call-id": { "41 characters": body(calls(long), result(long)) },
    },
    legal: {
      "results in another order": body(calls("a", "b"), result("b"), result("a")),
      "roles that repeat, and a system message": body(user, said("A"), said("B"), { role: "system", content: "C" }),
      "empty strings": body(said(""), user, calls("a"), result("a", "")),
      "an id used again in a later round": body(calls("a"), result("a"), calls("a"), result("a")),
      "a refusal": body(said(null, { refusal: "No" }), user),
      "null for no calls": body(said("Yes", { tool_calls: null }), user),
      "arguments that were cut off": body(said(null, { tool_calls: [call("a", '{"cm')] }), result("a")),
      "the deprecated function call": body(said(null, { function_call: { name: "sh", arguments: "{}" } }), {
        role: "function",
        name: "sh",
        content: null,
      }),
      "the model in Azure's path": { messages: [user], path: "/openai/deployments/m/chat/completions" },
      "stream_options in a stream": { ...body(), stream: true, stream_options: {} },
      "no schema and a name of 128": offering({ name: "x".repeat(128) }),
      "an empty schema": offering({ parameters: {} }),
      "a strict schema": offering({ strict: true, parameters: { ...CLOSED, required: ["cmd"] } }),
      "a default that looks like a schema": offering({ parameters: { ...SCHEMA, default: { type: "array" } } }),
    },
  });
}

{
  const body = (...items) => ({ model: "m", input: [user, ...items] });
  const unstored = (...items) => ({ ...body(...items), store: false });
  const chained = (...input) => ({ model: "m", previous_response_id: "resp_r1", input });
  const call = (id, more = {}) => ({ type: "function_call", call_id: id, name: "sh", arguments: "{}", ...more });
  const result = (id, output = "ok") => ({ type: "function_call_output", call_id: id, output });
  const reasoning = (more = {}) => ({ type: "reasoning", id: "rs_r1", summary: [], ...more });
  const sealed = reasoning({ encrypted_content: SIGNATURE });
  const said = (role, type, more = {}) => ({ role, content: [{ type, text: "Yes" }], ...more });
  const reference = (id) => ({ type: "item_reference", id });
  const offering = (tool) => ({ ...body(), tools: [{ type: "function", ...tool }] });
  const round = [call("a", { id: "fc_a" }), result("a")];

  testDialect("openai-responses", {
    first: body(),
    passes: { request: { ...offering({ name: "sh" }), ...body(sealed, ...round) } },
    breaks: {
      "tool-pairing unanswered-call": {
        "in the input": body(call("a"), user),
        "in the stored chain": chained(user),
        "of a custom tool": body({ type: "custom_tool_call", call_id: "a", name: "patch", input: "x" }, user),
      },
      "tool-pairing orphan-result": { "no call": body(result("a")) },
      "tool-pairing misplaced-result": { "before its call": body(result("a"), call("a")) },
      "tool-pairing mismatched-id": { "the item's id": body(call("a"), result("fc_a")) },
      "tool-pairing duplicate-id": { "sent again after the chain": chained(...round) },
      "message-form invalid-id": {
        "an item id that is the call's": body(call("a", { id: "call_a" }), result("a")),
        "a long call id": body(call("x".repeat(65)), result("x".repeat(65))),
      },
      "message-form missing-id": { "an empty one": body(call("a"), result("")) },
      "message-form arguments-type": { "an object": body(call("a", { arguments: {} }), result("a")) },
      "message-form content-type": {
        "an output that is an object": body(call("a"), result("a", { code: 0 })),
        "an output past the limit": body(call("a"), result("a", "x".repeat(10_485_761))),
        "input text from the assistant": body(said("assistant", "input_text"), user),
        "output text from the user": body(said("user", "output_text")),
      },
      "message-form unstored-reference": {
        "a response": [unstored(), chained(result("a"))],
        "an item": [unstored(), unstored(reference("fc_a"), result("a"))],
        "reasoning without its content": [unstored(), unstored(reasoning(), ...round)],
      },
      "reasoning-signature dropped-reasoning": {
        "a call keeps its id": body(...round),
        "a reference to the message": body(reference("msg_r1"), user),
      },
      "reasoning-signature dropped-reasoning note": {
        "a model that never reasons": { ...body(...round), model: "gpt-4o" },
      },
      "reasoning-signature changed-signature": {
        "other content": body(reasoning({ encrypted_content: "x" }), ...round),
      },
      "request-form tool-name": { "a space": offering({ name: "run it" }) },
      "request-form tool-schema": {
        "declared as for chat": offering({ function: { name: "sh" } }),
        "no items": offering({ name: "sh", parameters: NO_ITEMS }),
        "strict and open": offering({ name: "sh", strict: true, parameters: SCHEMA }),
      },
    },
    legal: {
      "an item between a call and its output": body(call("a"), user, result("a")),
      "a chain": chained(result("a")),
      references: body(reference("rs_r1"), reference("msg_r1"), reference("fc_a"), result("a")),
      "no reasoning and no item ids": body(said("assistant", "output_text"), call("a"), result("a")),
      "reasoning without its id": body({ ...sealed, id: undefined }, ...round),
      "stored reasoning by its id": body(reasoning(), ...round),
      "sealed reasoning, unstored": [unstored(), unstored(sealed, ...round)],
      "no reasoning, unstored": [unstored(), unstored(...round)],
      "a response that is not known": { ...chained(result("z")), previous_response_id: "resp_old" },
      "an item that is not known": body(reference("fc_old"), result("old")),
      "a conversation kept elsewhere": { ...body(result("z")), conversation: "conv_1" },
      "a stored call that was cut off": [{ ...body(), ending: "max-tokens" }, chained(user)],
      "a call that the provider ran": body({ type: "web_search_call", id: "ws_1" }, user),
      "a shell call with a function's output": body(
        { type: "local_shell_call", call_id: "a", action: {} },
        result("a"),
      ),
      "the assistant's text as a string": body({ role: "assistant", content: "Yes" }, user),
      "strict left out": offering({ name: "sh", parameters: SCHEMA }),
      "a built-in tool": offering({ type: "web_search" }),
    },
  });
}
