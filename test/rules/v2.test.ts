import { expect, test } from "vitest";
import { RULES } from "../../src/rules/index.js";
import * as v1 from "../support/traces.js";
import {
  asksModel,
  cancel,
  choose,
  error,
  faultsOf,
  judge,
  modelEnds,
  modelHolds,
  NEW,
  ok,
  prompt,
  QUIET,
  request,
  S,
  says,
  script,
  told,
  update,
  wait,
} from "../support/traces.js";
import {
  AGENT,
  BEGUN,
  begun,
  CALL,
  CLOSED,
  call,
  chunk,
  echo,
  GREETED,
  hello,
  IDLE,
  idle,
  marker,
  message,
  OPEN,
  opened,
  output,
  PLAIN,
  permission,
  REPLAY,
  RESUME,
  RUNNING,
  receipt,
  saying,
  state,
  taken,
  terminal,
  turn,
} from "../support/traces-v2.js";
import { testRules } from "./cases.js";

const badLine = (line, probe) => [GREETED, { from: "client", line, probe }];
const BATCH = badLine('[{"jsonrpc":"2.0","id":9,"method":"session/list","params":{}}]', "batch");
const refusal = (code, id = null) => says({ id, error: { code, message: "No" } });
const FENCE = [request("session/list"), ok({ sessions: [] })];
const UNKNOWN_FIELDS = [GREETED, request("session/new", { ...NEW, extra: 1 }, "unknown-fields")];
const withMeta = (_meta) => [BEGUN, idle("end_turn", { _meta })];
const option = (currentValue, more = {}) => ({
  configOptions: [{ configId: "fast", name: "Fast", type: "boolean", currentValue, ...more }],
});
const SET = [
  opened(option(false)),
  request("session/set_config_option", { ...S, configId: "fast", type: "boolean", value: true }),
];
const commands = (...names) => ({
  availableCommands: names.map((name) => ({ type: "command", name, description: "Does it" })),
});
const MARKED = "Remember this. (acp-check-canary-0a1b2c3d)";
const STORED = [OPEN, saying(MARKED), taken("u1", MARKED), chunk(), IDLE, CLOSED];
const STILL = state("idle");
const KEY = "a-key-of-some-length";
const keyed = saying("Hi", { idempotencyKey: KEY });
const KEYED = [OPEN, keyed, taken(), IDLE, keyed];
const HELD_BEHIND = [BEGUN, prompt(), cancel(), idle("cancelled")];
const ASKED = [BEGUN, CALL, state("requires_action"), permission()];
const DISMISSED = told({ result: { outcome: { outcome: "cancelled" } } });
const WITHDRAWN = says({ method: "$/cancel_request", params: { requestId: "a1" } });
const listing = (...ids) => ({ background: ids.map((terminalId) => ({ type: "terminal", terminalId })) });
const OUTLIVES = [BEGUN, terminal({ capabilities: { cancel: {} } }), idle("end_turn", listing("x1"))];
const stopTerminal = (terminalId = "x1") => request("terminal/cancel", { ...S, terminalId });
const EXITED = terminal({ exitStatus: {}, capabilities: null });
const diff = (paths, patch = undefined) => [
  BEGUN,
  call({
    title: "Write",
    content: [
      {
        type: "diff",
        changes: paths.map((path) => ({ operation: "modify", path })),
        patch: patch && { format: "git_patch", text: patch },
      },
    ],
  }),
];
const patchOf = (from, to) => `diff --git ${from} ${to}\n--- ${from}\n+++ ${to}\n@@ -1 +1 @@\n--- old\n+++ new\n`;

const onlyInV2 = RULES.filter(({ id, protocolVersion }) => protocolVersion === 2 && !id.startsWith("subagent/"));

const THOUGHT = update("agent_thought_chunk", { messageId: "m1", content: { type: "text", text: "Hm" } });

testRules(
  onlyInV2.map(({ id }) => id),
  {
    "jsonrpc/malformed-reply": {
      passes: [BATCH, refusal(-32600)],
      fails: { batch: [BATCH, FENCE], "not-json": [badLine("{", "not-json"), refusal(-32600)] },
      unexercised: [badLine("{", "not-json"), FENCE],
    },
    "jsonrpc/unknown-fields": {
      passes: [UNKNOWN_FIELDS, ok(S)],
      fails: { "session/new": [UNKNOWN_FIELDS, error(-32602)] },
      unexercised: PLAIN,
    },
    "handshake/order": {
      passes: [GREETED, GREETED],
      fails: {
        early: [hello(), STILL, ok(AGENT)],
        "late = note": [OPEN, GREETED],
        repeat: [GREETED, hello(), error(-32600)],
      },
      unexercised: [hello(), error(-32603)],
      header: { acpCheckTrace: 1, protocolVersion: 2 },
    },
    "schema/open-enum": {
      passes: [BEGUN, update("_own_update"), call({ title: "Run", kind: "_own" }), idle("_own_reason")],
      fails: {
        "stopReason done": [BEGUN, idle("done")],
        "sessionUpdate current_mode_update": [OPEN, update("current_mode_update", { currentModeId: "ask" })],
        "status done": [BEGUN, call({ title: "Run", status: "done" })],
        "configOptions[].category taste = warning": opened(option(true, { category: "taste" })),
        "sessionUpdate prompt_suggestions_update = note": [
          OPEN,
          update("prompt_suggestions_update", { suggestions: [] }),
        ],
      },
      unexercised: [hello()],
      header: { acpCheckTrace: 1, protocolVersion: 2 },
    },
    "schema/meta-keys": {
      passes: withMeta({ "com.example/quota": 1, traceparent: `00-${"a".repeat(32)}-${"b".repeat(16)}-01` }),
      fails: { prefix: withMeta({ quota: 1 }), "traceparent = error": withMeta({ traceparent: "7" }) },
      unexercised: PLAIN,
    },
    "session/after-close": {
      passes: [PLAIN, CLOSED, QUIET],
      fails: {
        "session/close": [PLAIN, CLOSED, STILL],
        "session/delete": [PLAIN, request("session/delete", S), ok(), STILL],
      },
      unexercised: [PLAIN, CLOSED],
    },
    "session/replay-marker": {
      passes: [STORED, REPLAY, echo(), marker(), STILL, ok()],
      fails: {
        missing: [STORED, REPLAY, echo(), STILL, ok()],
        twice: [STORED, REPLAY, marker(), marker(), STILL, ok()],
        unasked: [STORED, RESUME, marker(), STILL, ok()],
        "history-after": [STORED, REPLAY, marker(), echo(), STILL, ok()],
        "state-before": [STORED, REPLAY, STILL, marker(), ok()],
        "request-before = warning": [STORED, REPLAY, permission(), marker(), STILL, ok()],
        refused: [
          STORED,
          request("session/resume", { ...S, ...NEW, replayFrom: { type: "_x" } }),
          echo(),
          error(-32602),
        ],
      },
      unexercised: PLAIN,
    },
    "session/resume-state": {
      passes: [STORED, RESUME, state("unknown"), ok()],
      fails: {
        state: [STORED, REPLAY, STILL, echo(), marker(), ok()],
        configOptions: [opened(option(true)), CLOSED, RESUME, STILL, ok()],
        "info = warning": [PLAIN, update("session_info_update", { title: "Hi" }), CLOSED, RESUME, STILL, ok()],
      },
      unexercised: [STORED, RESUME, error(-32002)],
    },
    "session/replay-ids": {
      passes: [STORED, REPLAY, echo("u1", MARKED), message(""), chunk(), marker(), STILL, ok()],
      fails: { "user-id": [STORED, REPLAY, echo("u9", MARKED)], chunk: [STORED, REPLAY, chunk()] },
      unexercised: [STORED, REPLAY, marker(), STILL, ok()],
    },
    "config/announced": {
      passes: [SET, update("config_option_update", option(true)), ok(option(true))],
      fails: { "no-update": [SET, ok(option(true)), update("config_option_update", option(true))] },
      unexercised: [SET, error(-32602)],
    },
    "turn/command-names": {
      passes: opened(commands("plan", "status")),
      fails: {
        space: opened(commands("show plan")),
        repeated: [OPEN, update("available_commands_update", commands("plan", "plan"))],
      },
      unexercised: PLAIN,
    },
    "turn/receipt": {
      passes: PLAIN,
      fails: {
        "no-echo": [OPEN, prompt(), receipt(), RUNNING, chunk(), IDLE],
        "reused-id": [PLAIN, turn()],
        late: [
          OPEN,
          script(true),
          prompt(),
          echo(),
          RUNNING,
          asksModel(),
          modelHolds,
          wait(3000),
          modelEnds(),
          chunk(),
          IDLE,
          receipt(),
        ],
      },
      unexercised: BEGUN,
    },
    "turn/message-id": {
      passes: [PLAIN, begun("u2"), message("Hello, as I should have said"), chunk("Again", S, "m2"), IDLE],
      fails: {
        message: [PLAIN, begun("u2"), chunk("Again"), IDLE],
        "thought = warning": [BEGUN, THOUGHT, chunk(), IDLE, begun("u2"), THOUGHT, chunk("Again", S, "m2"), IDLE],
      },
      unexercised: [BEGUN, chunk(), idle("max_tokens"), begun("u2"), chunk(" and on"), IDLE],
    },
    "turn/not-inserted": {
      passes: [OPEN, saying(MARKED), cancel(), error(-32800)],
      fails: { kept: [OPEN, saying(MARKED), cancel(), error(-32800), CLOSED, REPLAY, echo("u1", MARKED)] },
      unexercised: PLAIN,
    },
    "turn/while-busy": {
      passes: [BEGUN, prompt(), IDLE, taken("u2"), IDLE],
      fails: { refused: [BEGUN, prompt(), error(-32600)] },
      unexercised: [PLAIN, turn("u2")],
    },
    "turn/idempotency": {
      passes: [KEYED, receipt()],
      fails: {
        "inserted-again": [KEYED, taken("u2"), IDLE],
        refused: [KEYED, error(-32602)],
        "echoed = warning": [OPEN, keyed, taken(KEY), IDLE],
      },
      unexercised: [OPEN, keyed, taken(), IDLE],
    },
    "turn/state": {
      passes: [ASKED, wait(500), choose("yes"), RUNNING, chunk(), IDLE],
      fails: {
        "no-running": [OPEN, prompt(), echo(), receipt(), chunk(), IDLE],
        "not-resumed": [ASKED, choose("yes"), chunk(), IDLE],
        "no-requires-action = warning": [BEGUN, CALL, permission(), wait(500), choose("yes"), IDLE],
      },
      unexercised: [BEGUN, IDLE],
    },
    "turn/background-field": {
      passes: [PLAIN, state("idle", listing()), state("idle", listing())],
      fails: { session: [OPEN, state("idle", listing()), begun()] },
      unexercised: PLAIN,
    },
    "cancel/held-prompt": {
      passes: [HELD_BEHIND, error(-32800)],
      fails: { inserted: [HELD_BEHIND, taken("u2"), IDLE], code: [HELD_BEHIND, error(-32603)] },
      unexercised: [BEGUN, cancel(), idle("cancelled")],
    },
    "permission/withdrawn": {
      passes: [ASKED, cancel(), WITHDRAWN, idle("cancelled")],
      fails: {
        waits: [ASKED, cancel(), wait(2500), DISMISSED, idle("cancelled")],
        "left-open": [ASKED, cancel(), idle("cancelled"), wait(2500), DISMISSED],
      },
      unexercised: [ASKED, cancel(), DISMISSED, idle("cancelled")],
    },
    "tool/first-report": {
      passes: [BEGUN, CALL, call({ status: "completed" })],
      fails: { title: [BEGUN, call()], name: [BEGUN, call({ title: "Run", name: "a" }), call({ name: "b" })] },
      unexercised: PLAIN,
    },
    "tool/status-order": {
      passes: [
        BEGUN,
        CALL,
        ["in_progress", "paused", "in_progress", "failed", "failed"].map((status) => call({ status })),
      ],
      fails: {
        pending: [BEGUN, CALL, call({ status: "in_progress" }), permission(S, { toolCallId: "t1", status: "pending" })],
        "after-final": [BEGUN, CALL, call({ status: "cancelled" }), call({ status: "completed" })],
      },
      unexercised: [BEGUN, CALL],
    },
    "tool/patch": {
      passes: diff(["/work/a b"], patchOf("/work/a b", "/work/a b")),
      fails: {
        "path-twice": diff(["/work/a", "/work/a"]),
        header: diff(["/work/a"], "--- /work/a\n+++ /work/a\n"),
        paths: diff(["/work/a"], patchOf("a/work/a", "b/work/a")),
      },
      unexercised: PLAIN,
    },
    "tool/terminal-data": {
      passes: [BEGUN, output("ww=="), output("qQ==")],
      fails: { base64: [BEGUN, output("SGVsbG")], "after-exit = warning": [BEGUN, EXITED, output("SGk=")] },
      unexercised: [BEGUN, terminal()],
    },
    "tool/background": {
      passes: [OUTLIVES, EXITED, state("idle", listing()), wait(1000), QUIET],
      fails: {
        unannounced: [BEGUN, idle("end_turn", listing("x1"))],
        dropped: [OUTLIVES, state("idle", listing())],
        "outdated = warning": [OUTLIVES, EXITED, wait(1000), QUIET],
      },
      unexercised: [BEGUN, idle("end_turn", listing())],
    },
    "tool/cancel": {
      passes: [OUTLIVES, stopTerminal(), EXITED, ok(), stopTerminal(), error(-32602)],
      fails: {
        refused: [OUTLIVES, stopTerminal(), error(-32601)],
        "not-ended": [OUTLIVES, stopTerminal(), ok(), wait(5000), QUIET],
        "still-offered = warning": [OUTLIVES, stopTerminal(), ok(), terminal({ exitStatus: {} })],
        accepted: [OUTLIVES, stopTerminal("x2"), ok()],
        "code = warning": [OUTLIVES, stopTerminal("x2"), error(-32603)],
      },
      unexercised: [BEGUN, terminal(), stopTerminal(), error(-32601)],
    },
  },
);

test("a method that v2 dropped is an unknown one, whatever else is wrong with the request", () => {
  const setMode = request("session/set_mode", { sessionId: "invented", modeId: "ask" }, "unknown-session");
  expect(faultsOf(judge([PLAIN, setMode, error(-32601)]))).toEqual([]);
});

test("a replay need not hold an answer that the next prompt cut off", () => {
  const cutOff = [script(true), begun(), asksModel("text", { text: "One, two" }), modelHolds, chunk("One")];
  const steered = [prompt(), modelEnds(true), echo("u2"), receipt("u2"), chunk("Yes", S, "m2"), IDLE];
  const replayed = [REPLAY, echo(), echo("u2"), message("Yes"), marker(), STILL, ok()];
  expect(judge([OPEN, cutOff, steered, replayed]).findings).toEqual([]);
});

test("a baseline entry holds in its own version, and one with none is of v1", () => {
  const steps = [BEGUN, IDLE];
  const [{ rule, subject }] = judge(steps).findings;
  const judged = (version) => judge(steps, undefined, { baseline: [{ rule, subject, ...version }] });
  expect(judged({}).findings.map(({ protocolVersion, known }) => [protocolVersion, known])).toEqual([[2, undefined]]);
  expect(judged({}).staleBaseline).toEqual([]);
  expect(judged({ protocolVersion: 2 }).findings).toMatchObject([{ known: true }]);
});

test("no rule that holds in v2 speaks for Desktop there", () => {
  const inV2 = RULES.filter(({ protocolVersion }) => protocolVersion !== 1).map((rule) => ({ ...rule, ...rule.inV2 }));
  expect(
    inV2.filter(({ summary, fix, unexercised }) => /Desktop/.test(summary + fix + unexercised)).map(({ id }) => id),
  ).toEqual([]);
});

test("each faulty chunk is counted, also after sound ones", () => {
  const chunks = (more) =>
    ["a", "b", "c", "d"].map((text) =>
      update("agent_message_chunk", { messageId: "m1", content: { type: "text", text, ...more } }),
    );
  const { findings } = judge([BEGUN, chunks({}), chunks({ own: 1, annotations: { audience: ["all"] } }), IDLE]);
  expect(
    findings
      .filter(({ rule }) => rule.startsWith("schema/"))
      .map(({ rule, count }) => [rule, count])
      .sort(),
  ).toEqual([
    ["schema/open-enum", 4],
    ["schema/unknown-field", 4],
  ]);
});

test("a current value that is not on offer is an error only in v2, whose schema demands it", () => {
  const select = { name: "Taste", type: "select", currentValue: "z", options: [{ value: "a", name: "A" }] };
  const traces = [
    v1.opened({}, { configOptions: [{ id: "taste", ...select }] }),
    opened({ configOptions: [{ configId: "taste", ...select }] }),
  ];
  expect(
    traces.map((trace) => judge(trace).findings.map(({ rule, severity, keyword }) => [rule, severity, keyword])),
  ).toEqual([[["config/current-value", "warning", undefined]], [["config/current-value", "error", "MUST"]]]);
});

test.for([
  ["at once", 0],
  ["after its wait", 3000],
])("a held prompt that runs after a cancel is one fault, if acp-check lets its model finish %s", ([, heldMs]) => {
  const steps = [
    [OPEN, script(true), begun(), asksModel(), modelHolds, chunk()],
    [script(true), prompt(), cancel(), modelEnds(true), idle("cancelled")],
    [taken("u2"), asksModel(), modelHolds, wait(heldMs), modelEnds(), chunk("Hello", S, "m2"), IDLE],
  ];
  expect(faultsOf(judge(steps))).toEqual(["cancel/held-prompt"]);
});

test.for([
  ["a cost alone", [{ cost: { amount: 1, currency: "USD" } }], []],
  ["more used than an earlier size", [{ used: 5, size: 10 }, { used: 11 }], ["over-size"]],
  ["a size below an earlier used", [{ used: 5, size: 10 }, { size: 4 }], ["over-size"]],
  ["a size that was cleared", [{ used: 5, size: 10 }, { size: null }, { used: 11 }], []],
])("usage_update is a patch: %s", ([, patches, subjects]) => {
  const { findings } = judge([OPEN, patches.map((patch) => update("usage_update", patch))]);
  expect(findings.map(({ subject }) => subject)).toEqual(subjects);
});
