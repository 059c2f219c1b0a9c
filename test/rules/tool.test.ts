import { describe, expect, test } from "vitest";
import * as t from "../support/traces.js";
import { testRules } from "./cases.js";
import { TOOL_CASES } from "./flow-cases.js";
import { RECOVERS } from "./mishap-cases.js";

const { OPEN, PLAIN, S, ok, error, prompt, stop, toolCall, toolUpdate, permission, choose, effect, calling } = t;
const CALLED = [OPEN, prompt(), toolCall()];
const COMPLETED = toolUpdate({ status: "completed", kind: "execute" });
const asked = (answer, state, kind = "shell") => [
  OPEN,
  calling(kind),
  permission(),
  effect("absent"),
  answer,
  stop(),
  effect(state),
];
const at = (path) => [OPEN, prompt(), toolCall({ locations: [{ path }] })];
const printed = (fields) => [OPEN, calling(), toolUpdate(fields), stop(), effect("present", { output: "canary" })];
const MODES = { currentModeId: "a", availableModes: ["a", "b"].map((id) => ({ id, name: id })) };
const link = (uri) => [{ type: "resource_link", uri, name: "a" }];
const WINDOWS = link("file:///C%3A%5Cwork%5Ca");
const MODE_OPTION = {
  id: "m",
  name: "M",
  category: "mode",
  type: "select",
  currentValue: "a",
  options: [{ value: "a", name: "A" }],
};
const YES = { optionId: "yes", name: "Yes", kind: "allow_once" };
const intruded = (reply, ending) => [OPEN, prompt(), t.request("session/list"), reply, ending];
const EMPTY_LIST = ok({ sessions: [] });
const extension = (ending) => [OPEN, t.request("_cognition.ai/x"), ending];
const TERMINAL = t.asks("terminal/create", { command: "ls" });
const WITH_TERMINAL = [
  t.opened({}, {}, { terminal: true }),
  t.prompt(),
  t.asks("terminal/create", { ...t.S, command: "ls" }),
  t.told({ result: { terminalId: "t1" } }),
];
const showsTerminal = (terminalId) => t.toolCall({ content: [{ type: "terminal", terminalId }] });
const onTerminal = (verb) => [t.asks(`terminal/${verb}`, { ...t.S, terminalId: "t1" }), t.told({ result: {} })];

testRules(["tool", "permission", "desktop"], {
  ...TOOL_CASES,
  "tool/recovers": RECOVERS,
  "tool/announced": {
    passes: [CALLED, COMPLETED],
    fails: { tool_call_update: [OPEN, prompt(), COMPLETED], permission: [OPEN, prompt(), permission(), COMPLETED] },
    unexercised: CALLED,
  },
  "tool/terminal-id": {
    passes: [WITH_TERMINAL, showsTerminal("t1"), onTerminal("release"), showsTerminal("t1")],
    fails: {
      "never-created": [WITH_TERMINAL, showsTerminal("other")],
      released: [WITH_TERMINAL, onTerminal("release"), onTerminal("output")],
    },
    unexercised: [t.OPEN, t.prompt(), showsTerminal("t1")],
    header: t.headerOf("acpx"),
  },
  "tool/unique-id": {
    passes: [CALLED, toolCall({ toolCallId: "t2" })],
    fails: { toolCallId: [CALLED, COMPLETED, stop(), prompt(), toolCall()] },
    unexercised: PLAIN,
  },
  "tool/finished": {
    passes: [CALLED, COMPLETED, stop()],
    fails: { open: [CALLED, stop()] },
    unexercised: [CALLED, t.cancel(), stop("cancelled")],
  },
  "tool/absolute-paths": {
    passes: [at("/a"), toolUpdate({ locations: [{ path: "C:\\a" }] })],
    fails: {
      "locations[].path": at("file:///a"),
      "content[].path": [CALLED, toolUpdate({ content: [{ type: "diff", path: "a", newText: "" }] })],
      "fs/read_text_file path": [OPEN, t.asks("fs/read_text_file", { path: "a" })],
    },
    unexercised: CALLED,
  },
  "tool/write-works": {
    passes: asked(choose("yes"), "present", "write"),
    fails: {
      "not-written": [OPEN, calling("write"), COMPLETED, stop(), effect("absent")],
      "empty-file": [
        OPEN,
        calling("write"),
        t.asks("fs/read_text_file", { path: "/a" }),
        t.told({ result: { content: "" } }),
        stop(),
        effect("absent"),
      ],
      "new-file": [
        OPEN,
        calling("write"),
        t.asks("fs/read_text_file", { path: "/a" }),
        t.told({ error: { code: -32002, message: "No" } }),
        stop(),
        effect("absent"),
      ],
    },
    unexercised: asked(choose("no"), "absent", "write"),
  },
  "permission/options": {
    passes: [CALLED, permission()],
    fails: { empty: [CALLED, permission([])], "repeated-id": [CALLED, permission([YES, YES])] },
    unexercised: CALLED,
  },
  "permission/honoured": {
    passes: [OPEN, calling(), permission(), choose("no"), COMPLETED, stop(), effect("absent")],
    fails: {
      rejected: asked(choose("no"), "present"),
      "rejected = warning": [CALLED, permission(), choose("no"), COMPLETED, stop()],
      "unoffered = warning": asked(choose("other"), "present"),
      "error = warning": asked(t.told({ error: { code: -32603, message: "No" } }), "present"),
    },
    unexercised: asked(choose("yes"), "present"),
  },
  "permission/waits": {
    passes: asked(choose("yes"), "present"),
    fails: {
      early: [OPEN, calling(), permission(), effect("present"), choose("yes"), stop()],
      silence: [
        OPEN,
        calling(),
        permission(),
        t.wait(3000),
        t.serves("text"),
        effect("present"),
        choose("yes"),
        stop(),
      ],
    },
    unexercised: [CALLED, toolUpdate({ status: "in_progress" }), permission(), choose("yes"), stop()],
  },
  "permission/allowed-runs": {
    passes: asked(choose("yes"), "present"),
    fails: { shell: asked(choose("yes"), "absent") },
    unexercised: asked(choose("no"), "absent"),
  },
  "desktop/no-terminal": {
    passes: [CALLED, COMPLETED, stop()],
    fails: { terminal: [OPEN, TERMINAL] },
    unexercised: [t.opened({}, {}, { terminal: true }), TERMINAL],
  },
  "desktop/terminal-content": {
    passes: CALLED,
    fails: { terminal: [CALLED, toolUpdate({ content: [{ type: "terminal", terminalId: "1" }] })] },
    unexercised: PLAIN,
  },
  "desktop/no-modes": {
    passes: [t.opened({}, { modes: MODES }), t.update("config_option_update", { configOptions: [MODE_OPTION] }, S)],
    fails: { modes: t.opened({}, { modes: MODES }) },
    unexercised: t.greeted(),
  },
  "desktop/command-runs": {
    passes: asked(choose("yes"), "present"),
    fails: {
      command: [OPEN, calling(), TERMINAL, stop(), effect("absent")],
      "command = warning": [OPEN, calling(), stop(), effect("absent")],
    },
    unexercised: asked(choose("no"), "absent"),
  },
  "desktop/command-output": {
    passes: printed({ _meta: { terminal_output: { terminal_id: "1", data: "canary" } } }),
    fails: { output: printed({ title: "canary" }), "meta = note": printed({ _meta: { own: "canary" } }) },
    unexercised: PLAIN,
  },
  "tool/command-runs": {
    header: t.headerOf("codecompanion"),
    passes: asked(choose("yes"), "present"),
    fails: {
      command: [OPEN, calling(), TERMINAL, stop(), effect("absent")],
      "command = warning": [OPEN, calling(), stop(), effect("absent")],
    },
    unexercised: asked(choose("no"), "absent"),
  },
  "tool/command-output": {
    header: t.headerOf("codecompanion"),
    passes: printed({ content: [{ type: "content", content: { type: "text", text: "canary" } }] }),
    fails: {
      output: printed({ title: "canary" }),
      "meta = note": printed({ _meta: { terminal_output: { terminal_id: "1", data: "canary" } } }),
    },
    unexercised: PLAIN,
  },
  "desktop/attachment-uri": {
    passes: [PLAIN, prompt(WINDOWS), stop()],
    fails: { "windows-uri": [PLAIN, prompt(WINDOWS), error(-32603)] },
    unexercised: [PLAIN, prompt(link("file:///a")), error(-32602), prompt(WINDOWS), error(-32602)],
  },
  "desktop/during-turn": {
    passes: intruded(EMPTY_LIST, stop()),
    fails: { "session/list": intruded(EMPTY_LIST, stop("cancelled")) },
    unexercised: PLAIN,
  },
  "desktop/extension-requests": {
    passes: extension(error(-32601)),
    fails: { "error-code": extension(error(-32603)) },
    unexercised: PLAIN,
  },
});

describe("a command that did not run", () => {
  const call = { id: "ours", kind: "shell", name: "bash", input: '{"command":"job"}' };
  const reply = { id: "r", calls: [call], tokens: { input: 1, output: 1 } };
  const resultOf = (id, ...between) => {
    const job = (state) => ({ ...effect(state), name: "job" });
    const begun = [OPEN, t.script(), t.prompt(), job("expected"), t.serves("tools", { calls: ["shell"], reply })];
    const { rules, findings } = t.judge([begun, ...between, stop(), job("absent")]);
    return findings.find(({ rule }) => rule === id)?.severity ?? rules.find((rule) => rule.id === id).outcome;
  };
  const sideCall = (...reviews) => t.serves("text", { script: undefined, reviews });

  test("is excused by a side call only if that holds the call", () =>
    expect(
      [[], sideCall(), sideCall("another"), sideCall("ours")].map((between) =>
        resultOf("desktop/command-runs", between),
      ),
    ).toEqual(["warning", "warning", "warning", "not-exercised"]));

  test("is not excused by a side call that came after the call was shown to end", () =>
    expect(resultOf("desktop/command-runs", [t.toolCall({ status: "completed" }), sideCall("ours")])).toBe("warning"));

  test("is only noted if the client and the model are both told that it failed", () => {
    const [shown, told] = [t.toolCall({ status: "failed" }), t.serves("text", { toolResult: "Forbidden" })];
    expect([[shown], [told], [shown, told]].map((between) => resultOf("desktop/command-runs", between))).toEqual([
      "warning",
      "warning",
      "note",
    ]);
  });
});

test("a write that is declined unasked after a rejection for good is no fault", () => {
  const never = permission([{ optionId: "never", name: "Never", kind: "reject_always" }]);
  const missing = [t.asks("fs/read_text_file", { path: "/a" }), t.told({ error: { code: -32002, message: "No" } })];
  const again = [t.script(), prompt(), effect("expected"), t.serves("tools", { calls: ["write"] }), missing];
  const report = t.judge([
    OPEN,
    calling("write"),
    never,
    choose("never"),
    stop(),
    effect("absent"),
    again,
    stop(),
    effect("absent"),
  ]);
  expect(t.faultsOf(report)).not.toContain("tool/write-works");
});
