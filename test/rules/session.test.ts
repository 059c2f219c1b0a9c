import { expect, test } from "vitest";
import * as t from "../support/traces.js";
import { testRules } from "./cases.js";
import { SESSION_CASES } from "./flow-cases.js";
import { TITLE_AND_NOTICE_CASES } from "./status-cases.js";

const { OPEN, PLAIN, SILENCE, TURN, S, NEW, ok, error, request, chunk, stop } = t;
const ALL = {
  loadSession: true,
  sessionCapabilities: { list: {}, resume: {}, close: {}, delete: {}, additionalDirectories: {}, systemPrompt: {} },
};
const USED = [t.opened(ALL), TURN];
const S2 = { sessionId: "s2" };
const restore = (verb, ...rest) => [USED, request(`session/${verb}`, { ...S, ...NEW }), rest];
const REPLAY = [t.userChunk("Hi"), chunk()];
const listed = (result, params = {}) => [request("session/list", params), ok(result)];
const ONE = { sessions: [{ ...S, cwd: "/work" }] };
const CLOSED = [USED, request("session/close", S), ok()];
const DELETED = [CLOSED, request("session/delete", S), ok()];
const newWith = (params, ending, probe = undefined) => [
  USED,
  request("session/new", { ...NEW, ...params }, probe),
  ending,
];
const EXTRA = { additionalDirectories: ["/extra"] };
const system = (mode, block = { type: "text", text: "Be brief" }) => ({ systemPrompt: { mode, content: [block] } });
const twoSessions = [OPEN, t.prompt(), chunk(), t.newSession(S2)];
const STARTED = { event: "spawn", folder: "/project", home: "/home/me" };
const ran = (cwd) => [OPEN, t.calling(), stop(), t.effect("present", { cwd })];
const wrote = (cwd) => [OPEN, t.calling(), stop(), t.effect("absent", { name: "/work/notes.txt", cwd })];

const option = (currentValue, more = {}) => ({
  id: "mode",
  name: "Mode",
  category: "mode",
  type: "select",
  currentValue,
  options: ["a", "b"].map((value) => ({ value, name: value })),
  ...more,
});
const OTHER = option("a", { id: "effort", category: undefined });
const modes = (currentModeId) => ({ currentModeId, availableModes: ["a", "b"].map((id) => ({ id, name: id })) });
const configured = (...configOptions) => t.opened({}, { configOptions });
const setting = (ending) => [
  configured(option("a"), OTHER),
  request("session/set_config_option", { ...S, configId: "mode", value: "b" }),
  ending,
];
const both = (mode) => t.opened({}, { modes: modes(mode), configOptions: [option("a"), OTHER] });
const SET_MODE = [both("a"), request("session/set_mode", { ...S, modeId: "b" })];
const BOOLEAN = { id: "fast", name: "Fast", type: "boolean", currentValue: true };
const BARE = t.opened({}, {}, {});
const mcp = (state, more = {}) => ({ event: "mcp", server: "stdio", state, ...more });
const SECRET = "acp-check-canary-mcp-secret";
const SERVER = { mcpServers: [{ name: "a", command: "/a", args: [], env: [{ name: "TOKEN", value: SECRET }] }] };
const WITH_MCP = newWith(SERVER, ok(S2));

test.each([
  [15_000, "5 s", "15 s"],
  [6000, "2 s", "6 s"],
])("a stall of %i ms for a silent MCP server is told to keep to %s of the %s", (waitedMs, deadline, all) => {
  const { findings } = t.judge(newWith(SERVER, (state) => ({ ...t.timeout()(state), waitedMs }), "mcp-broken"));
  expect(findings[0].fix).toMatch(new RegExp(`a deadline of ${deadline},.* has ${all} in all`));
});

testRules(["session", "config", "capability", "mcp"], {
  ...TITLE_AND_NOTICE_CASES,
  ...SESSION_CASES,
  "session/new-succeeds": {
    passes: OPEN,
    fails: {
      "empty-id": [t.greeted(), t.newSession({ sessionId: "" })],
      first: [t.greeted(), request("session/new", NEW), error(-32601)],
      second: newWith({}, error(-32603)),
    },
    unexercised: [t.greeted(), request("session/new", NEW), error(-32603)],
  },
  "session/unique-id": {
    passes: [OPEN, t.newSession(S2)],
    fails: { "session/new": [OPEN, t.newSession()] },
    unexercised: PLAIN,
  },
  "session/update-before-response": {
    passes: PLAIN,
    fails: { "session/new": [t.greeted(), request("session/new", NEW), chunk(), ok(S)] },
    unexercised: t.greeted(),
  },
  "session/known-session": {
    passes: PLAIN,
    fails: { sessionId: [OPEN, t.prompt(), chunk("Hello", S2), stop()] },
    unexercised: [{ event: "takeover", sessions: ["s2"] }, OPEN, chunk("Hello", S2)],
  },
  "session/invented-id": {
    passes: [OPEN, t.prompt([], S2), error(-32002)],
    fails: { "unknown-session": [OPEN, t.prompt([], S2), stop()], "closed-session": [CLOSED, t.prompt(), stop()] },
    unexercised: PLAIN,
  },
  "session/load-replay": {
    passes: restore("load", REPLAY, ok()),
    fails: {
      incomplete: restore("load", chunk(), ok()),
      "after-response": restore("load", ok(), REPLAY),
      refused: restore("load", error(-32002)),
    },
    unexercised: USED,
  },
  "session/resume": {
    passes: restore("resume", ok()),
    fails: { replay: restore("resume", REPLAY, ok()), refused: restore("resume", error(-32601)) },
    unexercised: USED,
  },
  "session/list": {
    passes: [USED, listed(ONE)],
    fails: {
      cwd: [USED, listed({ sessions: [{ ...S, cwd: "work" }] })],
      "missing = warning": [USED, t.wait(1000), listed({ sessions: [] })],
      "other-cwd = warning": [USED, listed({ sessions: [{ ...S, cwd: "/elsewhere" }] })],
      filter: [USED, listed(ONE, { cwd: "/unused" })],
      cursor: [USED, listed({ ...ONE, nextCursor: "2" }), listed({ ...ONE, nextCursor: "2" }, { cursor: "2" })],
    },
    unexercised: USED,
  },
  "session/close": {
    passes: [USED, request("session/close", S), ok()],
    fails: {
      refused: [USED, request("session/close", S), error(-32601)],
      "mid-turn": [USED, t.HELD, request("session/close", S), ok(), stop()],
      "again = note": [CLOSED, request("session/close", S), error(-32002)],
    },
    unexercised: USED,
  },
  "session/delete": {
    passes: [DELETED, listed({ sessions: [] })],
    fails: {
      "still-listed": [DELETED, listed(ONE)],
      "again = warning": [DELETED, request("session/delete", S), error(-32002)],
      refused: [CLOSED, request("session/delete", S), error(-32603)],
      "active = note": [USED, request("session/delete", S), error(-32602)],
      "still-listed = note": [USED, request("session/delete", S), ok(), listed(ONE)],
    },
    unexercised: USED,
  },
  "session/additional-directories": {
    passes: newWith(EXTRA, ok(S2)),
    fails: { refused: newWith(EXTRA, error(-32602)) },
    unexercised: USED,
  },
  "session/system-prompt": {
    passes: newWith(system("append"), ok(S2)),
    fails: {
      refused: newWith(system("append"), error(-32602)),
      "system-prompt-mode = note": newWith(system("_own"), ok(S2), "system-prompt-mode"),
      "system-prompt-content = note": newWith(
        system("append", { type: "resource_link", uri: "file:///a", name: "a" }),
        ok(S2),
        "system-prompt-content",
      ),
    },
    unexercised: USED,
  },
  "session/isolation": {
    passes: [twoSessions, stop()],
    fails: {
      "turn-ended": [twoSessions, stop("cancelled")],
      "second-session": [twoSessions, t.prompt([], S2), t.wait(1000), t.timeout()],
      "second-session = warning": [twoSessions, t.prompt([], S2), error(-32603)],
      "wrong-session": [OPEN, t.newSession(S2), t.prompt(), chunk("Hello", S2), stop()],
    },
    unexercised: [PLAIN, t.newSession(S2)],
  },
  "session/cwd": {
    passes: ran("/work"),
    fails: {
      command: [STARTED, ran("/project")],
      file: [{ ...STARTED, folder: "/project/agent" }, wrote("/project")],
      "elsewhere = note": [STARTED, ran("/trees/one")],
    },
    unexercised: PLAIN,
  },
  "config/current-value": {
    passes: both("a"),
    fails: { modes: both("z"), 'option "mode"': configured(option("z")) },
    unexercised: PLAIN,
  },
  "config/set-option": {
    passes: setting(ok({ configOptions: [option("b"), OTHER] })),
    fails: {
      incomplete: setting(ok({ configOptions: [option("b")] })),
      "not-applied": setting(ok({ configOptions: [option("a"), OTHER] })),
      refused: setting(error(-32601)),
      "refused = warning": setting(error(-32603)),
    },
    unexercised: setting(error(-32603, "Not logged in")),
  },
  "config/set-mode": {
    passes: [SET_MODE, ok()],
    fails: { refused: [SET_MODE, error(-32601)] },
    unexercised: both("a"),
  },
  "config/in-step": {
    passes: both("a"),
    fails: {
      mode: [
        SET_MODE,
        ok(),
        request("session/set_config_option", { ...S, configId: "effort", value: "a" }),
        ok({ configOptions: [option("a"), OTHER] }),
      ],
      "no-update = note": [SET_MODE, ok(), t.QUIET],
    },
    unexercised: configured(option("a")),
  },
  "config/boolean-option": {
    passes: configured(option("a")),
    fails: { fast: configured(BOOLEAN) },
    unexercised: t.opened({}, { configOptions: [BOOLEAN] }, { session: { configOptions: { boolean: {} } } }),
  },
  "capability/fs": {
    passes: [BARE, t.prompt(), t.toolCall({ kind: "edit", status: "completed" }), t.stop()],
    fails: { "fs/read_text_file": [BARE, t.asks("fs/read_text_file", { path: "/a" })] },
    unexercised: [PLAIN, t.asks("fs/read_text_file", { path: "/a" })],
  },
  "capability/terminal": {
    header: t.headerOf("jetbrains"),
    passes: [BARE, t.prompt(), t.toolCall({ kind: "execute", status: "completed" }), t.stop()],
    fails: { terminal: [BARE, t.asks("terminal/create", { command: "ls" })] },
    unexercised: [t.openedBy("zed"), t.asks("terminal/create", { command: "ls" })],
  },
  "capability/elicitation": {
    passes: [BARE, TURN],
    fails: {
      form: [BARE, t.asks("elicitation/create", { mode: "form" })],
      url: [OPEN, t.asks("elicitation/create", { mode: "url" })],
    },
    unexercised: PLAIN,
  },
  "capability/updates": {
    passes: [t.opened({}, {}, { plan: {} }), t.update("plan_removed", { planId: "1" }), TURN],
    fails: {
      plan: [OPEN, t.update("plan_removed", { planId: "1" })],
      "session.notices": [OPEN, t.update("notice")],
      "session.compaction": [OPEN, t.update("compaction_update")],
      subagents: [OPEN, t.toolCall({ content: [{ type: "session", ...S2 }] })],
    },
    unexercised: SILENCE,
  },
  "mcp/connects": { passes: [mcp("initialized")], fails: { stdio: [mcp("started")] }, unexercised: PLAIN },
  "mcp/accepted": { passes: WITH_MCP, fails: { stdio: newWith(SERVER, error(-32602)) }, unexercised: PLAIN },
  "mcp/broken-server": {
    passes: newWith(SERVER, ok(S2), "mcp-broken"),
    fails: {
      fails: newWith(SERVER, error(-32603), "mcp-broken"),
      "fails = error": newWith(SERVER, { event: "exit", code: 1 }, "mcp-broken"),
      stalls: newWith(SERVER, t.timeout(), "mcp-broken"),
    },
    unexercised: PLAIN,
  },
  "mcp/secrets": {
    passes: [WITH_MCP, mcp("initialized")],
    fails: {
      stdout: [WITH_MCP, chunk(SECRET)],
      stderr: [WITH_MCP, { event: "stderr", text: SECRET }],
      "its arguments": [WITH_MCP, mcp("started", { canaryInArgs: true })],
    },
    unexercised: PLAIN,
  },
});

test("an agent whose request an sse server refused is told how that transport goes", () => {
  const { findings } = t.judge([mcp("started", { server: "sse", refused: ["Wrong address"] })]);
  expect(findings).toMatchObject([{ rule: "mcp/connects", fix: expect.stringContaining("endpoint event") }]);
});

test("a replay need not hold what came before a /clear, but must hold what came after", () => {
  const said = (text) => [request("session/prompt", { ...S, prompt: [{ type: "text", text }] }), chunk(), stop()];
  const loading = (...replay) => [
    USED,
    said("/clear"),
    said("Later"),
    request("session/load", { ...S, ...NEW }),
    replay,
    ok(),
  ];
  const faults = (steps) => t.judge(steps).findings.filter(({ rule }) => rule === "session/load-replay").length;
  expect([faults(loading(t.userChunk("Later"), chunk())), faults(loading(REPLAY))]).toEqual([0, 1]);
});
