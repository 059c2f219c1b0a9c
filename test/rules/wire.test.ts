import { holding, listening, RISING, taking } from "../support/footprints.js";
import * as t from "../support/traces.js";
import { testRules } from "./cases.js";
import { WIRE_CASES } from "./flow-cases.js";
import { AUTH_STATUS_CASES } from "./status-cases.js";

const { OPEN, PLAIN, SILENCE, ok, error, raw, says } = t;
const EXIT = { event: "exit", code: 1 };
const probed = (probe, ...ending) => [OPEN, t.request("_ping", {}, probe), ending];
const ping = (params = {}) => t.request("_ping", params);
const LONG = [OPEN, ping({ pad: "x".repeat(1_000_000) })];
const SPLIT = [OPEN, (state) => ({ ...ping()(state), split: true })];
const AFTER_GARBAGE = [OPEN, { from: "client", line: "oops" }, ping()];
const AFTER_ERRORS = [OPEN, ping(), error(-32601), t.prompt([], { sessionId: "s2" }), error(-32002), ping()];
const RETRY = { event: "retry" };
const inSecondProcess = (steps) =>
  steps.flat(9).map((step) => (state) => ({ ...(typeof step === "function" ? step(state) : step), process: 2 }));
const V2 = { protocolVersion: 2, info: { name: "agent", version: "1" }, capabilities: {} };
const offer = (protocolVersion, ending) => [t.request("initialize", { protocolVersion, info: {} }), ending];
const LOGIN = { id: "key", name: "Key" };
const loggedOut = (code) => [t.greeted(), t.request("session/new", t.NEW), error(code, "Not logged in")];
const loggedIn = [
  t.greeted({ authMethods: [LOGIN] }),
  t.request("authenticate", { methodId: "key" }),
  ok(),
  t.request("session/new", t.NEW),
];
const mayLogOut = t.greeted({ agentCapabilities: { auth: { logout: {} } } });
const cancelRequest = [OPEN, t.prompt(), t.notify("$/cancel_request", { requestId: 3 })];
const CLOSED = { event: "stdin-closed" };
const READ = t.asks("fs/read_text_file", { ...t.S, path: "/work/src" });

testRules(["transport", "jsonrpc", "schema", "handshake", "auth", "process", "expect"], {
  ...AUTH_STATUS_CASES,
  ...WIRE_CASES,
  "expect/met": {
    header: { ...t.SCENARIO, own: true },
    passes: [PLAIN, t.END],
    fails: { "ours/test": [PLAIN, { event: "unmet", message: "1 is not 2" }, t.END] },
    unexercised: [PLAIN, { event: "skip", outcome: "not-exercised", reason: "no" }, t.END],
  },
  "process/first-try": {
    passes: OPEN,
    fails: {
      "beside-others": [SILENCE, EXIT, RETRY, inSecondProcess(OPEN)],
      "beside-others = note": [SILENCE, t.timeout(), RETRY, inSecondProcess(OPEN)],
      "used-process": [
        { event: "takeover", sessions: ["s0"], after: ["turn/text"] },
        t.greeted(),
        t.request("session/new", t.NEW),
        error(-32603),
        RETRY,
        inSecondProcess(OPEN),
      ],
    },
    unexercised: [SILENCE, EXIT, RETRY, inSecondProcess([SILENCE, EXIT])],
  },
  "transport/stdout-json": {
    passes: PLAIN,
    fails: {
      "not-a-message": [OPEN, raw("Starting")],
      batch: [OPEN, raw("[]")],
      "blank-line = warning": [OPEN, raw("")],
    },
    unexercised: SILENCE,
  },
  "transport/utf8": {
    passes: PLAIN,
    fails: { stdout: [OPEN, raw("\ufffd", { base64: "/w==" })] },
    unexercised: SILENCE,
  },
  "transport/newline": {
    passes: PLAIN,
    fails: { stdout: [SILENCE, raw('{"jsonrpc"', { unterminated: true }), t.timeout()] },
    unexercised: SILENCE,
  },
  "transport/flush": {
    passes: OPEN,
    fails: { initialize: [SILENCE, t.timeout(), CLOSED, ok(t.AGENT)] },
    unexercised: [SILENCE, t.timeout()],
  },
  "transport/long-line": {
    passes: [LONG, error(-32601)],
    fails: { "1-mb": [LONG, EXIT] },
    unexercised: PLAIN,
  },
  "transport/split-message": {
    passes: [SPLIT, ok()],
    fails: { split: [SPLIT, t.timeout()] },
    unexercised: [SPLIT, t.timeout({ shortened: true })],
  },
  "transport/malformed-input": {
    passes: [AFTER_GARBAGE, ok()],
    fails: { "after-not-json": [AFTER_GARBAGE, EXIT] },
    unexercised: PLAIN,
  },
  "jsonrpc/envelope": {
    passes: PLAIN,
    fails: {
      jsonrpc: [SILENCE, raw('{"id":1,"result":{}}')],
      "result-and-error": [SILENCE, t.reply({ result: t.AGENT, error: null })],
      "no-result": [SILENCE, t.reply({})],
      error: [SILENCE, t.reply({ error: "no" })],
      method: [OPEN, says({ method: 5 })],
      id: [OPEN, says({ id: {}, method: "_x" })],
    },
    unexercised: SILENCE,
  },
  "jsonrpc/response-id": {
    passes: OPEN,
    fails: {
      type: [SILENCE, says({ id: "1", result: t.AGENT })],
      unknown: [OPEN, says({ id: 77, result: {} })],
      "zero-id": [OPEN, t.request("_ping", {}, undefined, 0), t.timeout()],
    },
    unexercised: SILENCE,
  },
  "jsonrpc/one-reply": {
    passes: OPEN,
    fails: {
      "session/new twice": [OPEN, says({ id: 2, result: t.S })],
      unanswered: probed("unknown-method", t.timeout()),
    },
    unexercised: SILENCE,
  },
  "jsonrpc/notification-reply": {
    passes: [OPEN, t.notify("_note", {}), ping(), ok()],
    fails: { reply: [OPEN, t.cancel(), says({ id: null, result: {} })] },
    unexercised: PLAIN,
  },
  "jsonrpc/request-id": {
    passes: [OPEN, t.asks("_x"), t.told({ result: {} }), t.asks("_x")],
    fails: { reused: [OPEN, t.asks("_x"), t.asks("_x")] },
    unexercised: PLAIN,
  },
  "jsonrpc/request-refused": {
    passes: [OPEN, t.prompt(), t.permission(), t.choose("yes")],
    fails: {
      "session/request_permission": [
        OPEN,
        t.prompt(),
        t.permission(),
        t.told({ error: { code: -32602, message: "No title" } }),
      ],
      "fs/read_text_file = note": [OPEN, t.prompt(), READ, t.told({ error: { code: -32603, message: "Not a file" } })],
    },
    unexercised: [OPEN, t.prompt(), READ, t.told({ error: { code: -32002, message: "Not found" } })],
  },
  "jsonrpc/error-code": {
    passes: [
      probed("unknown-method", error(-32601, "Method not found")),
      t.request("_ping", {}, "unknown-session"),
      error(-32002, "Gone", t.S),
    ],
    fails: {
      "unknown-method": probed("unknown-method", error(-32603)),
      "before-initialize = note": probed("before-initialize", ok()),
      "missing-parameter = note": probed("missing-parameter", error(-32603)),
      "data.sessionId = note": probed("unknown-session", error(-32002)),
    },
    unexercised: probed("unknown-method", error(-32000, "Log in")),
  },
  "jsonrpc/error-message": {
    passes: probed("x", error(1)),
    fails: { empty: probed("x", error(1, " ")), "several-lines": probed("x", error(1, "a\nb")) },
    unexercised: PLAIN,
  },
  "jsonrpc/reserved-code": {
    passes: probed("x", error(-32780)),
    fails: {
      "-32050": probed("x", error(-32050)),
      "-32801": probed("x", error(-32801)),
      "-32003 = note": probed("x", error(-32003)),
      "-32022": probed("x", error(-32022)),
    },
    unexercised: PLAIN,
  },
  "jsonrpc/survives": {
    passes: [AFTER_ERRORS, error(-32601)],
    fails: {
      "after-errors = error": [AFTER_ERRORS, EXIT],
      "after-unknown-notification": [OPEN, t.notify("_note", {}), ping(), error(-32700)],
    },
    unexercised: PLAIN,
  },
  "jsonrpc/cancel-request": {
    passes: [cancelRequest, error(-32800)],
    fails: {
      prompt: [cancelRequest, error(-32603)],
      "unknown-id": [OPEN, t.notify("$/cancel_request", { requestId: 99 }), ping(), EXIT],
    },
    unexercised: PLAIN,
  },
  "schema/valid": {
    passes: PLAIN,
    fails: {
      "session/prompt stopReason": [OPEN, t.prompt(), t.stop("done")],
      "session/update update.status": [OPEN, t.prompt(), t.toolCall({ status: "done" })],
      "session/update update.sessionUpdate": [OPEN, t.update("thinking")],
      "initialize protocolVersion": t.greeted({ protocolVersion: "1" }),
      "session/load result = warning": [t.greeted(), t.request("session/load", { ...t.S, ...t.NEW }), ok(null)],
    },
    unexercised: SILENCE,
  },
  "schema/unknown-field": {
    passes: [OPEN, t.toolCall({ rawInput: { any_thing: 1 }, _meta: { own: 1 } })],
    fails: {
      "session/update update.raw_input": [OPEN, t.toolCall({ raw_input: {} })],
      "session/prompt usage = note": [OPEN, t.prompt(), ok({ stopReason: "end_turn", usage: null })],
    },
    unexercised: SILENCE,
  },
  "schema/unknown-method": {
    passes: [OPEN, says({ method: "_own/news" })],
    fails: {
      "session/updates": [OPEN, says({ method: "session/updates" })],
      "fs/read_text_file = error": [OPEN, says({ method: "fs/read_text_file", params: {} })],
    },
    unexercised: OPEN,
  },
  "handshake/version": {
    passes: OPEN,
    fails: { answer: t.greeted({ protocolVersion: 7 }), refused: [SILENCE, error(-32602)] },
    unexercised: [SILENCE, ok(V2)],
    header: t.SCENARIO,
  },
  "handshake/negotiation": {
    passes: offer(65535, ok(t.AGENT)),
    fails: {
      echo: offer(2, ok({ ...t.AGENT, protocolVersion: 2 })),
      refused: offer(2, error(-32602)),
      "v2 = note": offer(65535, ok(V2)),
    },
    unexercised: [t.request("initialize", { protocolVersion: 2 }), error(-32602)],
    header: t.SCENARIO,
  },
  "handshake/agent-info": { passes: OPEN, fails: { agentInfo: t.greeted({ agentInfo: null }) }, unexercised: SILENCE },
  "auth/required-code": {
    passes: loggedOut(-32000),
    fails: {
      "code = note": loggedOut(-32603),
      code: [loggedOut(-32603), t.request("authenticate", { methodId: "k" }), ok()],
    },
    unexercised: PLAIN,
  },
  "auth/methods": {
    passes: OPEN,
    fails: { "repeated-id": t.greeted({ authMethods: [LOGIN, LOGIN] }), "none-offered": loggedOut(-32000) },
    unexercised: t.greeted(),
  },
  "auth/terminal-method": {
    passes: t.greeted({ authMethods: [LOGIN] }),
    fails: { terminal: t.greeted({ authMethods: [{ ...LOGIN, type: "terminal" }] }) },
    unexercised: t.greeted({ authMethods: [{ ...LOGIN, type: "terminal" }] }, { auth: { terminal: true } }),
  },
  "auth/authenticate": {
    passes: [loggedIn, ok(t.S)],
    fails: { "session/new": [loggedIn, error(-32000)] },
    unexercised: [t.greeted({ authMethods: [LOGIN] }), t.newSession()],
  },
  "auth/logout": {
    passes: [mayLogOut, t.request("logout"), ok()],
    fails: { logout: [mayLogOut, t.request("logout"), error(-32601)] },
    unexercised: mayLogOut,
  },
  "process/crash": {
    passes: [PLAIN, CLOSED, EXIT],
    fails: {
      "session/prompt": [OPEN, t.prompt(), EXIT],
      idle: [PLAIN, { event: "stdout-closed" }],
      "before-initialize = warning": [t.request("session/new", t.NEW, "before-initialize"), EXIT],
    },
    unexercised: PLAIN,
  },
  "process/hang": {
    passes: PLAIN,
    fails: {
      initialize: [SILENCE, t.timeout()],
      "session/prompt": [OPEN, t.prompt(), t.chunk(), t.wait(1000), t.timeout()],
    },
    unexercised: [SILENCE, t.timeout({ shortened: true })],
  },
  "process/exits-on-eof": {
    passes: [PLAIN, CLOSED, EXIT],
    fails: { stdin: [PLAIN, CLOSED, t.timeout()] },
    unexercised: [PLAIN, { event: "kill", signal: "SIGTERM" }, EXIT],
  },
  "process/no-orphans": {
    passes: [{ event: "orphans", commands: [] }],
    fails: { children: [{ event: "orphans", commands: ["sleep 9"], partial: true }] },
    unexercised: [PLAIN, { event: "orphans", commands: [], partial: true }],
  },
  "process/ports": {
    passes: listening(),
    fails: { network: listening("0.0.0.0:4096"), "loopback = note": listening("127.0.0.1:4096", "[::1]:4096") },
    unexercised: [PLAIN, { event: "footprint", after: "scenario", processes: 1 }],
  },
  "process/growth": {
    passes: holding("close", "processes", [1, 2, 3, 4, 5], { processes: 1 }),
    fails: {
      "processes per session": holding("close", "processes", [1, 2, 3, 4, 5], { processes: 5 }),
      "descriptors per turn": holding("turn", "descriptors", RISING, { descriptors: 28, connections: 1 }),
      "descriptors per turn = note": holding("turn", "descriptors", RISING, { descriptors: 28, connections: 8 }),
      "memory per session = note": holding("close", "memoryBytes", [1e8, 2e8, 3e8, 4e8, 5e8], { memoryBytes: 5e8 }),
    },
    unexercised: holding("close", "processes", [1, 2, 3, 4]),
  },
  "process/budget": {
    header: { ...t.SCENARIO, budgets: { startupMs: 2000, firstTokenMs: 300, memoryBytes: 5e8 } },
    passes: taking({}),
    fails: {
      startup: taking({ startMs: 2500 }),
      firstToken: taking({ askMs: 400 }),
      memory: taking({ memoryBytes: 6e8 }),
    },
    unexercised: taking({ startMs: 2500, alone: false }),
  },
  "process/stderr": {
    passes: [{ ...EXIT, stderrBytes: 9 }],
    fails: { amount: [{ ...EXIT, stderrBytes: 9e6 }] },
    unexercised: PLAIN,
  },
});
