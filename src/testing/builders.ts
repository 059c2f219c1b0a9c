// The words in which a rule's test writes its traces.
import { DESKTOP } from "../client/profiles/desktop.js";
import { UsageError } from "../support/errors.js";
import type { JsonObject } from "../support/json.js";
import type { EffectState } from "../trace/events.js";
import { atCursor, BUILDERS, type TracePart } from "./trace-parts.js";

/**
 * Makes the parts of a trace. With their defaults they write a correct agent, in the session `s1`, with the tool call `t1`.
 * They can be destructured.
 */
export interface TraceBuilders {
  /** `initialize` and its answer. `result` adds to the answer, and `offered` replaces the client's capabilities. */
  handshake(result?: JsonObject, offered?: JsonObject): TracePart;
  /** `session/new` and its answer, to which `result` adds. */
  newSession(result?: JsonObject): TracePart;
  /** A handshake and a new session, with which most traces begin. */
  opened(): TracePart;
  /** The client sends a prompt, as text or as content blocks. In v2 the agent also takes it up. */
  prompt(content?: string | readonly JsonObject[], sessionId?: string): TracePart;
  /** The agent ends the turn, by default with `end_turn`. */
  stop(stopReason?: string, sessionId?: string): TracePart;
  /** A whole turn: a prompt, these parts, and `end_turn`. */
  turn(...parts: TracePart[]): TracePart;
  /** The client sends `session/cancel`. */
  cancel(sessionId?: string): TracePart;
  /** The agent sends a `session/update` of this kind. */
  update(kind: string, fields?: JsonObject, sessionId?: string): TracePart;
  /** The agent sends a piece of its message. */
  chunk(text?: string, sessionId?: string): TracePart;
  /** The agent announces a tool call. */
  toolCall(fields?: JsonObject, sessionId?: string): TracePart;
  /** The agent updates it. */
  toolUpdate(fields?: JsonObject, sessionId?: string): TracePart;
  /** The agent asks permission for it, with the options `yes` and `no`. `params` add to, or replace, the usual ones. */
  permission(params?: JsonObject): TracePart;
  /** The client chooses one of those options. */
  choose(optionId: string): TracePart;
  /** The client sends a request, with the next id unless it is given one. */
  request(method: string, params?: unknown, options?: { probe?: string; id?: string | number }): TracePart;
  /** The agent answers the latest request that is open. */
  ok(result?: unknown): TracePart;
  /** The agent answers it with an error. */
  error(code: number, message?: string, data?: unknown): TracePart;
  /** The client's deadline for it runs out. With no request open, it is the deadline for the agent's exit. */
  timeout(fields?: JsonObject): TracePart;
  /** The client sends a notification. */
  notify(method: string, params?: unknown): TracePart;
  /** The agent sends a request that names the session, by default with the id `a1`. */
  agentRequest(method: string, params?: JsonObject, id?: string | number): TracePart;
  /** The client answers that, with `{ result }` or `{ error }`. */
  answer(reply: JsonObject, id?: string | number): TracePart;
  /** The agent writes this line, valid or not. */
  raw(line: string): TracePart;
  /** Time passes. */
  wait(milliseconds: number): TracePart;
  /** The scripted model gets a script for the next prompt. `holds`: a step of it never ends by itself. */
  script(holds?: boolean, sessionId?: string): TracePart;
  /** The agent asks the scripted model, which `serves` text by default. `fields` add to the `model-request` event. */
  modelRequest(serves?: string, fields?: JsonObject): TracePart;
  /** The model holds its reply to that open. */
  modelHolds(): TracePart;
  /** Its reply ends, or the agent hangs up. */
  modelEnds(hungUp?: boolean): TracePart;
  /** The disk or the process table shows this of a job. `fields` add to the `effect` event. */
  effect(state: EffectState, fields?: JsonObject): TracePart;
}

const SESSION = "s1";
const AGENT_REQUEST = "a1";
const INFO = { name: "agent", version: "1" };
const TOOL_CALL = { toolCallId: "t1" };
const YES_OR_NO = [
  { optionId: "yes", name: "Yes", kind: "allow_once" },
  { optionId: "no", name: "No", kind: "reject_once" },
];

const text = (words: string): JsonObject => ({ type: "text", text: words });
const blocksOf = (content: string | readonly JsonObject[]) => (typeof content === "string" ? [text(content)] : content);

function sent(from: "client" | "agent", message: JsonObject): JsonObject {
  return { from, line: JSON.stringify({ jsonrpc: "2.0", ...message }) };
}

function reply(builder: string, fields: JsonObject): TracePart {
  return atCursor(({ open }) => {
    const id = open.pop();
    if (id === undefined) throw new UsageError(`${builder}() has no open request to answer. Send one before it.`);
    return sent("agent", { id, ...fields });
  });
}

type ByVersion = "handshake" | "opened" | "prompt" | "stop" | "turn" | "chunk" | "toolCall" | "permission";

const common: Omit<TraceBuilders, ByVersion> = {
  newSession: (result) => [
    common.request("session/new", { cwd: "/work", mcpServers: [] }),
    common.ok({ sessionId: SESSION, ...result }),
  ],
  cancel: (sessionId = SESSION) => common.notify("session/cancel", { sessionId }),
  update: (sessionUpdate, fields, sessionId = SESSION) =>
    sent("agent", { method: "session/update", params: { sessionId, update: { sessionUpdate, ...fields } } }),
  toolUpdate: (fields, sessionId) => common.update("tool_call_update", { ...TOOL_CALL, ...fields }, sessionId),
  choose: (optionId) => common.answer({ result: { outcome: { outcome: "selected", optionId } } }),
  request: (method, params = {}, options = {}) =>
    atCursor((cursor) => {
      const id = options.id ?? cursor.nextId++;
      cursor.open.push(id);
      return { ...sent("client", { id, method, params }), probe: options.probe };
    }),
  ok: (result = {}) => reply("ok", { result }),
  error: (code, message = "It went wrong", data = undefined) => reply("error", { error: { code, message, data } }),
  timeout: (fields) => atCursor(({ open }) => ({ event: "timeout", id: open.at(-1), waitedMs: 1000, ...fields })),
  notify: (method, params) => sent("client", { method, params }),
  agentRequest: (method, params, id = AGENT_REQUEST) =>
    sent("agent", { id, method, params: { sessionId: SESSION, ...params } }),
  answer: (fields, id = AGENT_REQUEST) => sent("client", { id, ...fields }),
  raw: (line) => ({ from: "agent", line }),
  wait: (milliseconds) =>
    atCursor((cursor) => {
      cursor.t += milliseconds;
      return undefined;
    }),
  script: (holds = false, sessionId = SESSION) =>
    atCursor((cursor) => ({ event: "script", script: ++cursor.script, sessionId, holds })),
  modelRequest: (serves = "text", fields = {}) =>
    atCursor((cursor) => ({
      event: "model-request",
      request: ++cursor.request,
      dialect: "test",
      script: cursor.script,
      serves,
      streaming: true,
      text: serves === "text" ? "Hello" : undefined,
      ...fields,
    })),
  modelHolds: () => atCursor(({ request }) => ({ event: "model-hold", request })),
  modelEnds: (hungUp = false) => atCursor(({ request }) => ({ event: "model-end", request, hungUp })),
  effect: (state, fields) => ({ event: "effect", sessionId: SESSION, name: "job", state, ...fields }),
};

function buildersWith(own: Pick<TraceBuilders, Exclude<ByVersion, "opened" | "turn">>): TraceBuilders {
  const builders: TraceBuilders = {
    ...common,
    ...own,
    opened: () => [own.handshake(), common.newSession()],
    turn: (...parts) => [own.prompt(), parts, own.stop()],
  };
  for (const builder of Object.values(builders)) BUILDERS.add(builder);
  return builders;
}

/** Builds traces in v1 of the protocol. */
export const traceV1: TraceBuilders = buildersWith({
  handshake: (result, offered) => [
    common.request("initialize", { protocolVersion: 1, clientCapabilities: offered ?? DESKTOP.capabilities }),
    common.ok({ protocolVersion: 1, agentInfo: INFO, ...result }),
  ],
  prompt: (content = "Hi", sessionId = SESSION) =>
    common.request("session/prompt", { sessionId, prompt: blocksOf(content) }),
  stop: (stopReason = "end_turn") => reply("stop", { result: { stopReason } }),
  chunk: (words = "Hello", sessionId = SESSION) =>
    common.update("agent_message_chunk", { content: text(words) }, sessionId),
  toolCall: (fields, sessionId) => common.update("tool_call", { ...TOOL_CALL, title: "Run", ...fields }, sessionId),
  permission: (params) =>
    common.agentRequest("session/request_permission", { toolCall: TOOL_CALL, options: YES_OR_NO, ...params }),
});

/** Builds the same traces in v2. */
export const traceV2: TraceBuilders = buildersWith({
  handshake: (result, capabilities = {}) => [
    common.request("initialize", { protocolVersion: 2, info: INFO, capabilities }),
    common.ok({ protocolVersion: 2, info: INFO, capabilities: { session: { delete: {} } }, ...result }),
  ],
  prompt: (content = "Hi", sessionId = SESSION) =>
    atCursor((cursor) => {
      const messageId = `u${++cursor.prompts}`;
      return [
        traceV1.prompt(content, sessionId),
        common.update("user_message", { messageId, content: blocksOf(content) }, sessionId),
        common.ok({ messageId }),
        common.update("state_update", { state: "running" }, sessionId),
      ];
    }),
  stop: (stopReason = "end_turn", sessionId = SESSION) =>
    common.update("state_update", { state: "idle", stopReason }, sessionId),
  chunk: (words = "Hello", sessionId = SESSION) =>
    atCursor(({ prompts }) =>
      common.update("agent_message_chunk", { messageId: `m${prompts}`, content: text(words) }, sessionId),
    ),
  toolCall: (fields, sessionId) => common.toolUpdate({ title: "Run", status: "pending", ...fields }, sessionId),
  permission: (params) =>
    common.agentRequest("session/request_permission", {
      title: "Run it?",
      subject: { type: "tool_call", toolCall: TOOL_CALL },
      options: YES_OR_NO,
      ...params,
    }),
});
