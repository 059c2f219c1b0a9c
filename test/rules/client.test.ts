import { describe, expect, test } from "vitest";
import { PROFILES } from "../../src/client/profiles/index.js";
import { FLAWS } from "../../src/rules/client/flaws.js";
import { content, mark, result, toolTurn } from "../support/flows.js";
import * as t from "../support/traces.js";
import { testRules } from "./cases.js";

const { S, ok, error, prompt, stop, toolCall, toolUpdate, asks, told, TURN, headerOf, openedBy } = t;
const [ZED, JETBRAINS, CODECOMPANION] = ["zed", "jetbrains", "codecompanion"].map((name) => openedBy(name));

const created = (command = "ls") => [asks("terminal/create", { command }), told({ result: { terminalId: "x1" } })];
const onTerminal = (verb, answer = {}) => [asks(`terminal/${verb}`, { terminalId: "x1" }), told({ result: answer })];
const LAST_OUTPUT = onTerminal("output", { output: "", truncated: false, exitStatus: { exitCode: 0 } });
const LATER = [TURN, t.wait(5000), t.QUIET];

const form = (properties) =>
  asks("elicitation/create", { mode: "form", message: "Say", requestedSchema: { type: "object", properties } });
const CHOICE = form({ pick: { type: "string", enum: [mark(11), mark(12)] } });
const ACCEPTED = { action: "accept", content: { pick: mark(12) } };
const asked = (answer, words) => [
  t.OPEN,
  toolTurn({
    calls: [{ id: "c1", kind: "other", name: "ask", input: "{}" }],
    client: [CHOICE, told({ result: answer })],
    told: [result("c1", words)],
  }),
];
const link = (url, id = "a1") =>
  asks("elicitation/create", { mode: "url", message: "Log in", elicitationId: "e1", url }, id);

const behindStop = (ending) => [
  ZED,
  t.request("session/prompt", { ...S, prompt: [] }, undefined, "stopped"),
  t.cancel(),
  t.script(),
  prompt(),
  t.says({ id: "stopped", result: { stopReason: "cancelled" } }),
  ending,
];

const BY_KEY = { id: "api-key", name: "API key" };
const loggedIn = (...after) => [
  t.greeted({ authMethods: [BY_KEY] }, PROFILES.codecompanion.capabilities),
  { event: "script", script: 99, holds: false, proven: "model" },
  t.request("authenticate", { methodId: BY_KEY.id }, "unasked-login"),
  after,
];

const FILE = "/work/notes.txt";
const SAVED = `${mark(21)}\n`;
const onFile = (kind, { client = [], words = "Done", status = "completed", after = SAVED, path = FILE }) =>
  toolTurn({
    calls: [{ id: "c1", kind, name: kind, input: JSON.stringify({ path }), path }],
    client: [toolCall({ toolCallId: "c1" }), client, toolUpdate({ toolCallId: "c1", status, content: content(words) })],
    told: [result("c1", words)],
    effects: { [path]: [{ text: SAVED }, after === SAVED ? "absent" : "present", { text: after }] },
  });
const written = (text) => [asks("fs/write_text_file", { path: FILE, content: text }), told({ result: {} })];
const UNSAVED = [ZED, { event: "unsaved", path: FILE, text: `${SAVED}${mark(22)}\n` }];
const OUTSIDE = "/home/plan.md";
const REFUSED = [asks("fs/read_text_file", { path: OUTSIDE }), told({ error: { code: -32002, message: "Not found" } })];

testRules(["terminal", "form", "client"], {
  "terminal/command": {
    header: headerOf("zed"),
    passes: [ZED, prompt(), created("/opt/my tools/ls")],
    fails: { "shell-line": [ZED, prompt(), created("ls -l | wc")] },
    unexercised: [ZED, TURN],
  },
  "terminal/released": {
    header: headerOf("zed"),
    passes: [ZED, prompt(), created(), LAST_OUTPUT, onTerminal("release"), stop()],
    fails: {
      finished: [ZED, prompt(), created(), LAST_OUTPUT, stop(), LATER],
      "after-cancel": [ZED, prompt(), created(), t.cancel(), onTerminal("kill"), stop("cancelled"), LATER],
    },
    // It may be at work in the background.
    unexercised: [ZED, prompt(), created(), stop(), LATER],
  },
  "form/answer": {
    passes: asked(ACCEPTED, `The user chose ${mark(12)}`),
    fails: {
      accepted: asked(ACCEPTED, `The user chose ${mark(11)}`),
      declined: asked({ action: "decline" }, `The user chose ${mark(11)}`),
      dismissed: asked({ action: "cancel" }, `The user chose ${mark(11)}`),
    },
    unexercised: asked(ACCEPTED, "The user chose the second"),
  },
  "form/secrets": {
    passes: [t.OPEN, prompt(), form({ path_of_api_key: { type: "string" } })],
    fails: { secret: [t.OPEN, prompt(), form({ api_key: { type: "string" } })] },
    unexercised: t.PLAIN,
  },
  "form/link": {
    header: headerOf("zed"),
    passes: [ZED, prompt(), link("https://example.com/login")],
    fails: {
      credentials: [ZED, prompt(), link("https://me:word@example.com/login")],
      "http = warning": [ZED, prompt(), link("http://example.com/login")],
      id: [ZED, prompt(), link("https://example.com/a"), link("https://example.com/b", "a2")],
      complete: [ZED, t.says({ method: "elicitation/complete", params: { elicitationId: "e2" } })],
    },
    unexercised: [ZED, TURN],
  },
  "client/drops": {
    header: headerOf("zed"),
    passes: [ZED, prompt(), toolCall(), toolUpdate({ status: "completed" }), stop()],
    fails: { "unannounced-update": [ZED, prompt(), toolUpdate({ status: "completed" }), stop()] },
    unexercised: ZED,
  },
  "client/prompt-behind-stop": {
    header: headerOf("zed"),
    passes: behindStop(stop()),
    fails: { refused: behindStop(error(-32600, "The agent is busy")), cancelled: behindStop(stop("cancelled")) },
    unexercised: [ZED, prompt(), t.cancel(), stop("cancelled"), TURN],
  },
  "client/second-initialize": {
    header: headerOf("jetbrains"),
    passes: [t.greeted(), t.greeted()],
    fails: { refused: [t.greeted(), t.hello(), error(-32600)] },
    unexercised: JETBRAINS,
  },
  "client/set-model": {
    header: headerOf("jetbrains"),
    passes: [JETBRAINS, t.request("session/set_model", { ...S, modelId: "a" }), ok()],
    fails: {
      refused: [JETBRAINS, t.request("session/set_model", { ...S, modelId: "a" }), error(-32601)],
      "refused = warning": [JETBRAINS, t.request("session/set_model", { ...S, modelId: "a" }), error(-32603)],
    },
    unexercised: JETBRAINS,
  },
  "client/login": {
    header: headerOf("codecompanion"),
    passes: loggedIn(ok(), t.newSession(), TURN),
    fails: {
      "refused = error": loggedIn(error(-32601)),
      refused: loggedIn(error(-32603)),
      "no-reply": loggedIn(t.timeout({ shortened: true })),
      "breaks-turn = error": loggedIn(ok(), t.newSession(), prompt(), error(-32603)),
      "first-method = note": t.greeted({ authMethods: [{ id: "oauth", name: "Log in with a browser" }, BY_KEY] }),
    },
    unexercised: [CODECOMPANION, TURN],
  },
  "client/unsaved-edits": {
    header: headerOf("zed"),
    passes: [UNSAVED, onFile("edit", { client: written(`New ${mark(22)}\n`), after: `New ${mark(22)}\n` })],
    fails: {
      lost: [UNSAVED, onFile("edit", { client: written("New\n"), after: "New\n" })],
      "unread = note": [UNSAVED, onFile("read", { words: mark(21) })],
    },
    unexercised: [ZED, onFile("read", { words: mark(21) })],
  },
  "client/formatted-write": {
    header: headerOf("zed"),
    passes: [ZED, onFile("write", { client: written("New"), after: "New\n" })],
    fails: { failed: [ZED, onFile("write", { client: written("New"), after: "New\n", status: "failed" })] },
    unexercised: [ZED, onFile("write", { client: written("New\n"), after: "New\n" })],
  },
  "client/outside-files": {
    header: headerOf("zed"),
    passes: [ZED, onFile("read", { path: OUTSIDE, client: REFUSED, words: mark(21) })],
    fails: { read: [ZED, onFile("read", { path: OUTSIDE, client: REFUSED, words: "There is no such file" })] },
    unexercised: [ZED, onFile("read", { path: OUTSIDE, words: "That is outside the project" })],
  },
});

describe("client/drops finds a flaw for just the clients that drop it", () => {
  const MODES = { currentModeId: "a", availableModes: ["a", "b"].map((id) => ({ id, name: id })) };
  const OPTION = { id: "x", name: "X", type: "select", currentValue: "a", options: [{ value: "a", name: "A" }] };
  const COMMANDS = t.update("available_commands_update", { availableCommands: [{ name: "a", description: "A" }] });
  const DONE = { status: "completed" };
  const opening = (...early) => [t.greeted(), t.request("session/new", t.NEW), early, ok(S), TURN];
  const inTurn = (...steps) => [t.OPEN, prompt(), steps, stop()];
  const askedAbout = (fields) => asks("session/request_permission", { toolCall: { toolCallId: "t1", ...fields } });
  const byVariable = (more) => t.greeted({ authMethods: [{ ...BY_KEY, type: "env_var", ...more }] });
  const SHOWN_BY = {
    "early-commands": opening(COMMANDS),
    "early-update": opening(t.update("session_info_update", { title: "New" })),
    "idle-text": [t.OPEN, t.chunk()],
    "late-text": [t.PLAIN, t.chunk()],
    "unannounced-update": inTurn(toolUpdate(DONE)),
    "reused-id": inTurn(toolCall(DONE), toolCall()),
    "unknown-status": inTurn(toolCall({ status: "done" })),
    "unknown-terminal": inTurn(toolCall({ content: [{ type: "terminal", terminalId: "x1" }] })),
    "early-output": inTurn(toolCall({ _meta: { terminal_output: { terminal_id: "x1", data: "a" } } })),
    "untitled-permission": inTurn(t.permission()),
    "command-not-in-title": inTurn(toolCall({ kind: "execute", rawInput: { command: "rm -r build" } }), t.permission()),
    "permission-outside-turn": [t.PLAIN, askedAbout({ title: "Run" })],
    "same-kind-options": inTurn(
      toolCall(),
      t.permission(["a", "b"].map((optionId) => ({ optionId, name: optionId, kind: "allow_once" }))),
    ),
    "diff-not-first": inTurn(
      toolCall(),
      askedAbout({ content: [...content("See"), { type: "diff", path: FILE, newText: "" }] }),
    ),
    "modes-only": t.opened({}, { modes: MODES }),
    "modes-beside-options": t.opened({}, { modes: MODES, configOptions: [OPTION] }),
    "extension-request": inTurn(asks("_example.com/settings")),
    "login-without-vars": byVariable({ varName: "KEY" }),
    "login-without-var-name": byVariable({ vars: [{ name: "KEY" }] }),
    "usage-update": inTurn(t.update("usage_update", { used: 1, size: 2 })),
  };
  const isFound = (flaw, steps, client) =>
    t.judge(steps, headerOf(client)).findings.some(({ rule, subject }) => rule === "client/drops" && subject === flaw);

  test.each(Object.keys(FLAWS))("%s", (flaw) => {
    const dropping = Object.keys(PROFILES).filter((client) => PROFILES[client].drops[flaw]);
    expect(dropping).not.toEqual([]);
    expect(Object.keys(PROFILES).filter((client) => isFound(flaw, SHOWN_BY[flaw], client))).toEqual(dropping);
  });

  test("commands that are sent again are not lost", () =>
    expect(isFound("early-commands", [opening(COMMANDS), COMMANDS], "zed")).toBe(false));

  test("a build that names itself reads usage_update", () => {
    const named = t.request("initialize", { protocolVersion: 1, clientInfo: PROFILES.jetbrains.info });
    const steps = [
      named,
      ok(t.AGENT),
      t.newSession(),
      prompt(),
      t.update("usage_update", { used: 1, size: 2 }),
      stop(),
    ];
    expect(isFound("usage-update", steps, "jetbrains")).toBe(false);
  });
});

test("a terminal may be kept until the next turn is over", () => {
  const kept = [ZED, prompt(), created(), LAST_OUTPUT, t.chunk(), stop(), t.wait(60_000), TURN, t.wait(2000), t.QUIET];
  expect(t.faultsOf(t.judge(kept, headerOf("zed")))).toEqual([]);
});

test("a command in the background does not prove that a turn was unfinished", () => {
  const cancelled = (...more) => [t.OPEN, t.calling(), more, t.effect("running"), t.cancel("tool"), stop()];
  const isBlamed = (steps) =>
    t
      .judge(steps, t.SCENARIO)
      .findings.some(({ rule, severity }) => rule === "cancel/stop-reason" && severity === "error");
  expect([cancelled(), cancelled(t.serves("text"))].map(isBlamed)).toEqual([true, false]);
});

test("a write that fails on an answer of null is found, with the client that gives it", () => {
  const steps = [CODECOMPANION, onFile("write", { client: written("New"), after: "New", status: "failed" })];
  const found = t.judge(steps, headerOf("codecompanion")).findings.filter(({ rule }) => rule === "tool/status");
  expect(found.map(({ subject }) => subject)).toEqual(["written"]);
});

test("lost edits are one finding", () => {
  const input = JSON.stringify({ path: FILE, oldText: "Old", newText: "New" });
  const read = [asks("fs/read_text_file", { path: FILE }), told({ result: { content: `Old\n${mark(22)}\n` } })];
  const steps = [
    ZED,
    { event: "unsaved", path: FILE, text: `Old\n${mark(22)}\n` },
    toolTurn({
      calls: [{ id: "c1", kind: "edit", name: "edit", input, path: FILE, oldText: "Old", newText: "New" }],
      client: [
        toolCall({ toolCallId: "c1" }),
        read,
        written("New\n"),
        toolUpdate({ toolCallId: "c1", status: "completed" }),
      ],
      told: [result("c1", "Done")],
      effects: { [FILE]: [{ text: "Old\n" }, "present", { text: "New\n" }] },
    }),
  ];
  const { findings, rules } = t.judge(steps, headerOf("zed"));
  expect(findings.map(({ rule }) => rule)).toContain("client/unsaved-edits");
  expect(rules.find(({ id }) => id === "tool/file-change").outcome).toBe("passed");
});

test("a terminal login is no fault where both sides have it under _meta", () => {
  const login = { id: "a", name: "A", type: "terminal" };
  const faultsWith = (more) =>
    t.faultsOf(t.judge(t.greeted({ authMethods: [{ ...login, ...more }] }, PROFILES.jetbrains.capabilities)));
  expect(faultsWith({ _meta: { "terminal-auth": { command: "agent" } } })).toEqual([]);
  expect(faultsWith({})).toEqual(["auth/terminal-method"]);
});

test("the answer to a prompt behind a Stop is not taken for words of the stopped turn", () => {
  const steps = [
    ZED,
    t.script(),
    t.request("session/prompt", { ...S, prompt: [] }, undefined, "stopped"),
    t.serves("tools", { calls: ["shell"] }),
    t.cancel(),
    t.script(),
    prompt(),
    t.serves("text"),
    t.chunk(),
    stop(),
    t.says({ id: "stopped", result: { stopReason: "cancelled" } }),
  ];
  expect(t.judge(steps, headerOf("zed")).findings.map(({ rule }) => rule)).not.toContain("turn/own-text");
});
