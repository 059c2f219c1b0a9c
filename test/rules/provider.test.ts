// What the provider's rules do alike in every dialect.
import { expect, test } from "vitest";
import { cancel, newSession, OPEN, prompt, script, serves, stop } from "../support/traces.js";
import { inTurn, judgeRequests, requestsIn } from "./provider-requests.js";

const user = { role: "user", content: "Hi" };
const calls = { role: "assistant", tool_calls: [{ id: "a", function: { name: "sh", arguments: "{}" } }] };
const result = { role: "tool", tool_call_id: "a", content: "ok" };
const body = (...messages) => ({ model: "m", messages: [{ role: "system", content: "Be brief" }, user, ...messages] });
const outcomesOf = ({ rules }) => rules.map(({ outcome }) => outcome);

test("a flaw is reported once, at the first request that has it, with what came before", () => {
  const ask = requestsIn("openai-chat");
  const { findings } = judgeRequests([
    OPEN,
    [script(), prompt(), ask(body()), cancel(), stop("cancelled")],
    inTurn(ask(body(calls, user))),
    inTurn(ask(body(calls, user, user))),
    inTurn(ask(body(calls, user, user, result, user))),
  ]);
  expect(findings).toMatchObject([{ rule: "model/tool-pairing", subject: "unanswered-call", count: 1 }]);
  expect(findings[0].message).toBe(
    `After a cancel, the agent sent its model a request in which the call "a" of "sh" in messages[2] (assistant) has no result. OpenAI would refuse it: "must be followed by tool messages responding to each 'tool_call_id'".`,
  );
  expect(findings[0].evidence.map((excerpt) => JSON.stringify(excerpt))).toEqual([
    expect.stringContaining("session/cancel"),
    expect.stringContaining("session/prompt"),
    expect.stringContaining("model"),
  ]);
});

test("the same flaw in another session has happened again, but not in a side call", () => {
  const [ask, other] = [requestsIn("openai-chat"), { sessionId: "s2" }];
  const { findings } = judgeRequests([
    [OPEN, inTurn(ask(body(calls, user))), ask(body(calls, user), { script: undefined })],
    [newSession(other), script(false, other), prompt([], other), ask(body(calls, user)), stop()],
  ]);
  expect(findings).toMatchObject([{ subject: "unanswered-call", count: 2 }]);
});

test("a side call is judged too", () => {
  const { findings } = judgeRequests([OPEN, requestsIn("openai-chat")(body(result), { script: undefined })]);
  expect(findings).toMatchObject([
    { subject: "orphan-result", message: expect.stringContaining("apart from any turn") },
  ]);
});

test("a place is counted as the provider counts it", () => {
  const messages = [user, { role: "assistant", content: "Yes" }, { role: "user", content: [] }];
  const anthropic = requestsIn("anthropic")({ model: "m", max_tokens: 9, system: "Be brief", messages });
  expect(judgeRequests([OPEN, inTurn(anthropic)]).findings[0].message).toContain("messages[2] (user)");

  const ask = requestsIn("openai-responses");
  const input = ["a", "z"].map((call_id) => ({ type: "function_call_output", call_id, output: "" }));
  const chain = [ask({ input: "Hi" }), ask({ instructions: "Be brief", previous_response_id: "resp_r1", input })];
  expect(judgeRequests([OPEN, inTurn(chain)]).findings[0].message).toContain("input[1] (tool)");
});

test.each([
  ["a", "msg_r1", []],
  ["z", "msg_r1", ["mismatched-id"]],
  ["z", "msg_old", []],
])("the result for %s in the thread of %s gives %j", (tool_use_id, previous_message_id, subjects) => {
  const ask = requestsIn("anthropic");
  const inThread = (thread, content) =>
    ask({ model: "m", max_tokens: 9, thread, messages: [{ role: "user", content }] });
  const chain = [
    inThread({ type: "create" }, "Hi"),
    inThread({ type: "continue", previous_message_id }, [{ type: "tool_result", tool_use_id, content: "Ok" }]),
  ];
  expect(judgeRequests([OPEN, inTurn(chain)]).findings.map(({ subject }) => subject)).toEqual(subjects);
});

test("pairing does not pass on calls that it could not pair", () => {
  const sent = requestsIn("openai-chat")(body(calls, { ...result, tool_call_id: undefined }));
  expect(judgeRequests([OPEN, inTurn(sent)]).rules).toContainEqual(
    expect.objectContaining({ id: "model/tool-pairing", outcome: "not-exercised" }),
  );
});

test.each([
  ["has no outline", serves("text", { dialect: "openai-chat" })],
  ["is in an unknown dialect", requestsIn("openai-chat")(body(calls), { dialect: "constructor" })],
])("a request that %s exercises nothing", (_, request) => {
  expect(outcomesOf(judgeRequests([OPEN, inTurn(request)]))).toEqual(Array(4).fill("not-exercised"));
});
