// The notation of traces.ts, for what v2 says in another way.
import { asks, NEW, ok, prompt, request, S, update } from "./traces.js";

const INFO = { name: "agent", version: "1" };
export const AGENT = { protocolVersion: 2, info: INFO, capabilities: { session: { delete: {} } } };
export const hello = (changes = {}, probe = undefined) =>
  request("initialize", { protocolVersion: 2, info: INFO, capabilities: {}, ...changes }, probe);
export const GREETED = [hello(), ok(AGENT)];
export const opened = (session = {}) => [GREETED, request("session/new", NEW), ok({ ...S, ...session })];
export const OPEN = opened();

const text = (words) => ({ type: "text", text: words });
export const state = (name, more = {}, session = S) => update("state_update", { state: name, ...more }, session);
export const RUNNING = state("running");
export const idle = (stopReason = "end_turn", more = {}, session = S) =>
  state("idle", { stopReason, ...more }, session);
export const IDLE = idle();
export const echo = (messageId = "u1", words = "Hi") => update("user_message", { messageId, content: [text(words)] });
export const receipt = (messageId = "u1") => ok({ messageId });
export const chunk = (words = "Hello", session = S, messageId = "m1") =>
  update("agent_message_chunk", { messageId, content: text(words) }, session);
export const message = (words = "Hello", session = S) =>
  update("agent_message", { messageId: "m1", content: [text(words)] }, session);
export const saying = (words, more = {}) => request("session/prompt", { ...S, prompt: [text(words)], ...more });
export const taken = (messageId = "u1", words = "Hi") => [echo(messageId, words), receipt(messageId), RUNNING];
export const begun = (messageId = "u1") => [prompt(), taken(messageId)];
export const BEGUN = [OPEN, begun()];
export const turn = (messageId = "u1") => [begun(messageId), chunk("Hello", S, messageId.replace("u", "m")), IDLE];
export const PLAIN = [OPEN, turn()];

export const call = (fields = {}, session = S) => update("tool_call_update", { toolCallId: "t1", ...fields }, session);
export const CALL = call({ title: "Run", status: "pending" });
export const terminal = (fields = {}) => update("terminal_update", { terminalId: "x1", ...fields });
export const output = (data) => update("terminal_output_chunk", { terminalId: "x1", data });
export const permission = (session = S, toolCall = { toolCallId: "t1" }) =>
  asks("session/request_permission", {
    ...session,
    title: "Run it?",
    subject: { type: "tool_call", toolCall },
    options: [
      { optionId: "yes", name: "Yes", kind: "allow_once" },
      { optionId: "no", name: "No", kind: "reject_once" },
    ],
  });

export const close = (session = S) => request("session/close", session);
export const CLOSED = [close(), ok()];
export const RESUME = request("session/resume", { ...S, ...NEW });
export const REPLAY = request("session/resume", { ...S, ...NEW, replayFrom: { type: "start" } });
export const marker = (session = S) => update("replay_complete", {}, session);
