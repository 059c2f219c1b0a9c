import { expect, test } from "vitest";
import * as t from "../support/traces.js";

const { OPEN, PLAIN, TURN, prompt, chunk, stop, cancel, error } = t;
const modes = (...ids) => ({ currentModeId: ids[0], availableModes: ids.map((id) => ({ id, name: id })) });
const OPTION = {
  id: "o",
  name: "O",
  type: "select",
  currentValue: "a",
  options: ["a", "b"].map((value) => ({ value, name: value })),
};
const SET = t.request("session/set_config_option", { ...t.S, configId: "o", value: "a" });
const CANCELLED = [OPEN, prompt(), chunk(), cancel(), stop("cancelled")];

test.each(
  Object.entries({
    "extension notifications before initialize": [t.says({ method: "_own/hello" }), PLAIN],
    "anything in _meta": [
      OPEN,
      prompt(),
      t.update("agent_message_chunk", {
        content: { type: "text", text: "Hi", _meta: { a_b: [] } },
        _meta: { status: "done" },
      }),
      stop(),
    ],
    "a word on a change of mode that follows a cancelled turn": [
      CANCELLED,
      t.request("session/set_mode", { ...t.S, modeId: "a" }),
      chunk("The mode is a"),
      t.ok(),
    ],
    "a replay that leaves out what a stopped turn's model had begun": [
      t.opened({ loadSession: true }),
      [t.script(), prompt(), t.serves("cut", { text: "Half" }), chunk("Half"), cancel(), stop()],
      TURN,
      [t.request("session/load", { ...t.S, ...t.NEW }), t.userChunk("Hi"), chunk(), t.ok()],
    ],
    "state updates after a cancel": [
      CANCELLED,
      t.update("session_info_update", { title: "T" }),
      t.update("usage_update", { used: 1, size: 9 }),
    ],
    "updates between a cancel and its response": [OPEN, prompt(), cancel(), chunk(), t.toolCall(), stop("cancelled")],
    "request ids that overlap the client's, of any type, reused once answered": [
      OPEN,
      prompt(),
      [3, "3", 3].map((id) => [t.asks("_x", {}, id), t.told({ result: {} }, id)]),
      chunk(),
      stop(),
    ],
    "refusing a prompt sent during a turn": [OPEN, prompt(), chunk(), prompt(), error(-32600, "busy"), stop()],
    "merging a prompt sent during a turn": [OPEN, prompt(), prompt(), chunk(), stop(), stop()],
    "a tool that never asks permission": [OPEN, prompt(), t.toolCall({ status: "completed" }), stop()],
    "silence after a malformed line": [OPEN, { from: "client", line: "oops" }, TURN],
    "a parse error after a malformed line": [
      OPEN,
      { from: "client", line: "oops" },
      t.says({ id: null, error: { code: -32700, message: "Parse error" } }),
      TURN,
    ],
    "any reply to a request that the client got wrong": [
      OPEN,
      t.request("session/prompt", t.S),
      t.ok({ stopReason: "huh" }),
    ],
    "CRLF and empty chunks": [OPEN, prompt(), t.raw(`${chunk().line}\r`), chunk(""), stop()],
    "null for optional fields": [t.opened({}, { modes: null, configOptions: null }), TURN],
    "an error on closing an unknown session": [
      t.opened({ sessionCapabilities: { close: {} } }),
      t.request("session/close", { sessionId: "x" }),
      error(-32002),
    ],
    "one mode": [t.opened({}, { modes: modes("a") }), TURN],
    "modes that are also a config option of another category": [
      t.opened({}, { modes: modes("a", "b"), configOptions: [OPTION] }),
      TURN,
    ],
    "stopping for good after HTTP 401": [
      OPEN,
      t.script(),
      prompt(),
      t.serves("http-401"),
      error(-32603),
      prompt(),
      error(-32603, "Halted"),
    ],
    "staying one piece behind a model that has sent only one": [
      [OPEN, t.script(true), prompt(), t.asksModel(), (state) => ({ ...t.modelHolds(state), tokens: 1 })],
      [t.wait(1500), t.modelEnds(), chunk(), stop()],
    ],
    "a command in a worktree inside the cwd": [
      OPEN,
      t.calling(),
      t.toolUpdate({ status: "completed" }),
      stop(),
      t.effect("present", { cwd: "/work/.trees/a" }),
    ],
    "an error for a prompt that was not cancelled": [PLAIN, prompt(), error(-32603)],
  }),
)("%s is no error or warning", (_, steps) => {
  expect(t.faultsOf(t.judge(steps))).toEqual([]);
});

test("a reply fused with a log line is blamed on the bytes, once", () => {
  const fused = t.raw(`Ready!${t.says({ id: 1, result: t.AGENT }).line}`);
  expect(t.faultsOf(t.judge([t.hello(), fused, t.newSession(), TURN]))).toEqual(["transport/stdout-json"]);
});

test("a schema fault names the field, the value and the choices", () => {
  const [finding] = t.judge([OPEN, prompt(), t.toolCall(), t.toolUpdate({ status: "done" }), stop()]).findings;
  expect(finding.message).toContain('update.status: "done" is not one of "pending", "in_progress"');
});

test("a misspelt field gets a suggestion", () => {
  expect(t.judge([OPEN, t.toolCall({ raw_input: {} })]).findings[0].message).toContain("Did you mean `rawInput`?");
});

test("an option that is refused when idle too is not put down to the turn", () => {
  const refused = [SET, error(-32603, "Pinned")];
  const steps = [t.opened({}, { configOptions: [OPTION] }), refused, prompt(), chunk(), refused, stop()];
  expect(t.faultsOf(t.judge(steps))).toEqual(["config/set-option"]);
});
