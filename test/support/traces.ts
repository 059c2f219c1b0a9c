// A notation for in-memory traces. A trace is a list of steps, nested as deeply as is handy.
import { DESKTOP_CAPABILITIES } from "../../src/desktop/initialize.js";
import { TraceJudge } from "../../src/judge/trace-judge.js";
import { reportOf } from "../../src/judge/verdict.js";
import { RULES } from "../../src/rules/index.js";

const line = (message) => JSON.stringify({ jsonrpc: "2.0", ...message });
export const S = { sessionId: "s1" };

/** The client sends a request. `ok`, `error` and `timeout` end the latest one that is open. */
export const request =
  (method, params = {}, probe = undefined, fixedId = undefined) =>
  (state) => {
    const id = fixedId ?? state.nextId++;
    state.open.push(id);
    return { from: "client", line: line({ id, method, params }), probe };
  };
export const reply = (fields) => (state) => ({ from: "agent", line: line({ id: state.open.pop(), ...fields }) });
export const ok = (result = {}) => reply({ result });
export const error = (code, message = "It went wrong", data = undefined) => reply({ error: { code, message, data } });
export const timeout =
  (more = {}) =>
  (state) => ({ event: "timeout", id: state.open.at(-1), waitedMs: 1000, ...more });
export const wait = (milliseconds) => (state) => {
  state.t += milliseconds;
};
export const notify = (method, params, more = {}) => ({ from: "client", line: line({ method, params }), ...more });
export const raw = (text, more = {}) => ({ from: "agent", line: text, ...more });
export const says = (message) => raw(line(message));
export const asks = (method, params, id = "a1") => says({ id, method, params: { ...S, ...params } });
export const told = (fields, id = "a1") => ({ from: "client", line: line({ id, ...fields }) });

export const update = (sessionUpdate, fields = {}, session = S) =>
  says({ method: "session/update", params: { ...session, update: { sessionUpdate, ...fields } } });
export const chunk = (text = "Hello", session = S) =>
  update("agent_message_chunk", { content: { type: "text", text } }, session);
export const userChunk = (text) => update("user_message_chunk", { content: { type: "text", text } });
export const toolCall = (fields = {}) => update("tool_call", { toolCallId: "t1", title: "Run", ...fields });
export const toolUpdate = (fields) => update("tool_call_update", { toolCallId: "t1", ...fields });

const ALLOW_OR_REJECT = [
  { optionId: "yes", name: "Yes", kind: "allow_once" },
  { optionId: "no", name: "No", kind: "reject_once" },
];
export const permission = (options = ALLOW_OR_REJECT) =>
  asks("session/request_permission", { toolCall: { toolCallId: "t1" }, options });
export const choose = (optionId) => told({ result: { outcome: { outcome: "selected", optionId } } });

export const AGENT = { protocolVersion: 1, agentInfo: { name: "agent", version: "1" } };
export const hello = (clientCapabilities = DESKTOP_CAPABILITIES) =>
  request("initialize", { protocolVersion: 1, clientCapabilities });
export const greeted = (result = {}, capabilities = undefined) => [hello(capabilities), ok({ ...AGENT, ...result })];
export const NEW = { cwd: "/work", mcpServers: [] };
export const newSession = (result = S) => [request("session/new", NEW), ok(result)];
export const opened = (agentCapabilities = {}, session = {}, offered = undefined) => [
  greeted({ agentCapabilities }, offered),
  newSession({ ...S, ...session }),
];
export const prompt = (blocks = [], session = S) =>
  request("session/prompt", { ...session, prompt: [{ type: "text", text: "Hi" }, ...blocks] });
export const stop = (stopReason = "end_turn") => ok({ stopReason });
export const cancel = (moment = "mid-stream", session = S) => notify("session/cancel", session, { moment });

export const SILENCE = [hello()];
export const OPEN = opened();
export const TURN = [prompt(), chunk(), stop()];
export const PLAIN = [OPEN, TURN];
export const SCENARIO = { acpCheckTrace: 1, scenario: "ours/test" };
export const END = { event: "end" };
export const QUIET = { event: "quiet", ms: 500 };

/** The next prompt is scripted. `serves` adds one of its requests to the model. */
export const script =
  (holds = false, session = S) =>
  (state) => ({ event: "script", script: ++state.script, ...session, holds });
export const asksModel =
  (serves = "text", more = {}) =>
  (state) => ({
    event: "model-request",
    request: ++state.request,
    dialect: "test",
    script: state.script,
    serves,
    streaming: true,
    text: serves === "text" ? "Hello" : undefined,
    ...more,
  });
export const modelEnds =
  (hungUp = false) =>
  (state) => ({ event: "model-end", request: state.request, hungUp });
export const modelHolds = (state) => ({ event: "model-hold", request: state.request });
export const serves = (what, more = {}) => [asksModel(what, more), modelEnds()];
export const HELD = [script(true), prompt(), asksModel(), modelHolds];
export const effect = (state, more = {}) => ({ event: "effect", ...S, name: "job", state, ...more });
export const calling = (kind = "shell") => [
  script(),
  prompt(),
  effect("expected"),
  serves("tools", { calls: [kind] }),
  toolCall(),
];

export function eventsOf(steps) {
  const state = { t: 0, nextId: 1, open: [], script: 0, request: 0 };
  return steps.flat(Number.POSITIVE_INFINITY).flatMap((step) => {
    const event = typeof step === "function" ? step(state) : step;
    return event ? { t: state.t++, ...event } : [];
  });
}

export function judgeEvents(events, header = undefined, policy = {}, rules = RULES) {
  const judge = new TraceJudge("test", header, rules, policy);
  for (const event of events) judge.push(event);
  judge.finish();
  return reportOf([judge.result()], rules, policy);
}

export const judge = (steps, header = undefined, policy = {}) => judgeEvents(eventsOf(steps), header, policy);
export const judgeWith = (rules) => (steps) => judgeEvents(eventsOf(steps), undefined, {}, rules);
export const ndjson = (steps) =>
  eventsOf(steps)
    .map((event) => `${JSON.stringify(event)}\n`)
    .join("");
export const faultsOf = ({ findings }) =>
  findings.filter(({ severity }) => severity !== "note").map(({ rule }) => rule);
