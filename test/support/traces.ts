// The public builders of v1 traces, with the shorthands and the odd cases that the built-in rules' tests need.
import { DESKTOP } from "../../src/client/profiles/desktop.js";
import { PROFILES } from "../../src/client/profiles/index.js";
import { TraceJudge } from "../../src/judge/engine/trace-judge.js";
import { reportOf } from "../../src/judge/verdict.js";
import { RULES } from "../../src/rules/index.js";
import { traceV1 as v1 } from "../../src/testing/builders.js";
import { eventsOf } from "../../src/testing/trace-parts.js";

export { eventsOf };
export const { ok, error, timeout, wait, stop, toolCall, toolUpdate, choose, newSession, modelEnds, effect } = v1;
export const { handshake: greeted, agentRequest: asks, answer: told, modelRequest: asksModel } = v1;

export const S = { sessionId: "s1" };

/** The client sends a request. `ok`, `error` and `timeout` end the latest one that is open. */
export const request = (method, params = {}, probe = undefined, id = undefined) =>
  v1.request(method, params, { probe, id });
export const notify = (method, params, more = {}) => ({ ...v1.notify(method, params), ...more });
export const raw = (text, more = {}) => ({ ...v1.raw(text), ...more });
export const says = (message) => raw(JSON.stringify({ jsonrpc: "2.0", ...message }));
export const reply = (fields) => (cursor) => says({ id: cursor.open.pop(), ...fields });

export const update = (kind, fields = {}, session = S) => v1.update(kind, fields, session.sessionId);
export const chunk = (text = undefined, session = S) => v1.chunk(text, session.sessionId);
export const userChunk = (text) => update("user_message_chunk", { content: { type: "text", text } });
export const permission = (options = undefined) => v1.permission(options && { options });

export const AGENT = { protocolVersion: 1, agentInfo: { name: "agent", version: "1" } };
export const hello = (clientCapabilities = DESKTOP.capabilities) =>
  request("initialize", { protocolVersion: 1, clientCapabilities });
export const NEW = { cwd: "/work", mcpServers: [] };
export const opened = (agentCapabilities = {}, session = {}, offered = undefined) => [
  greeted({ agentCapabilities }, offered),
  newSession(session),
];
/** `params` name the session, and may hold more. */
export const prompt = (blocks = [], params = S) =>
  request("session/prompt", { ...params, prompt: [{ type: "text", text: "Hi" }, ...blocks] });
export const cancel = (moment = "mid-stream", session = S) => ({ ...v1.cancel(session.sessionId), moment });

export const SILENCE = [hello()];
export const OPEN = opened();
export const TURN = [v1.prompt(), chunk(), stop()];
export const PLAIN = [OPEN, TURN];
export const SCENARIO = { acpCheckTrace: 1, scenario: "ours/test" };
export const headerOf = (client) => ({ ...SCENARIO, client });
export const openedBy = (client) => opened({}, {}, PROFILES[client].capabilities);
export const END = { event: "end" };
export const QUIET = { event: "quiet", ms: 500 };

/** The next prompt is scripted. `serves` adds one of its requests to the model. */
export const script = (holds = false, session = S) => v1.script(holds, session.sessionId);
export const modelHolds = v1.modelHolds();
export const serves = (what, more = {}) => [asksModel(what, more), modelEnds()];
export const HELD = [script(true), prompt(), asksModel(), modelHolds];
export const calling = (kind = "shell") => [
  script(),
  prompt(),
  effect("expected"),
  serves("tools", { calls: [kind] }),
  toolCall(),
];

export function judgeEvents(events, header = undefined, policy = {}, rules = RULES, name = "test") {
  const judge = new TraceJudge(name, header, rules, policy);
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
