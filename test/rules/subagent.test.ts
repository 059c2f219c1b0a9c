import { describe, expect, test } from "vitest";
import { DESKTOP } from "../../src/client/profiles/desktop.js";
import { RULES } from "../../src/rules/index.js";
import * as v1 from "../support/traces.js";
import {
  asksModel,
  cancel,
  effect,
  error,
  faultsOf,
  judge,
  modelEnds,
  modelHolds,
  ok,
  prompt,
  QUIET,
  request,
  S,
  script,
  serves,
  update,
  wait,
} from "../support/traces.js";
import {
  BEGUN,
  CLOSED,
  call,
  chunk,
  IDLE,
  idle,
  marker,
  message,
  OPEN,
  PLAIN,
  permission,
  REPLAY,
  RESUME,
  state,
  taken,
} from "../support/traces-v2.js";
import { testRules } from "./cases.js";

const CHILD = { sessionId: "c1" };
const about = (fields = {}, on = S) => update("subagent_update", { ...CHILD, ...fields }, on);
const both = (name, more = {}) => [state(name, more, CHILD), about({ state: { state: name, ...more } })];
const ends = (stopReason = "end_turn") => both("idle", { stopReason });
const ENDS = { senderSessionId: "s1", recipientSessionId: "c1" };
const task = (on = CHILD, fields = {}) =>
  update("session_message", { messageId: `on-${on.sessionId}`, ...ENDS, ...fields }, on);
const ANNOUNCED = [BEGUN, about({ capabilities: { cancel: {} } })];
const AT_WORK = [ANNOUNCED, task(), both("running")];
const DONE = [AT_WORK, chunk("Found", CHILD), ends(), IDLE];
const FOUND = "I found it. (acp-check-canary-0a1b2c3d)";
const childAsks = [{ event: "child-script", script: 2, parent: 1 }, asksModel("text", { script: 2, text: FOUND })];
const DELEGATED = [
  OPEN,
  script(),
  prompt(),
  taken(),
  state("running", { background: [] }),
  serves("tools", { calls: ["delegate"] }),
  about({ capabilities: { cancel: {} } }),
  task(),
  both("running"),
  childAsks,
];
const CHILD_CALLS = [DELEGATED, modelEnds(), effect("expected"), serves("tools", { script: 2, calls: ["shell"] })];
const CHILD_HELD = [DELEGATED, modelHolds];
const choices = (...values) =>
  update(
    "config_option_update",
    {
      configOptions: [
        {
          configId: "model",
          name: "Model",
          type: "select",
          currentValue: "a",
          options: values.map((value) => ({ value, name: value })),
        },
      ],
    },
    CHILD,
  );
const STILL = state("idle");

testRules(
  RULES.map(({ id }) => id).filter((id) => id.startsWith("subagent/")),
  {
    "subagent/announced": {
      passes: DONE,
      fails: { late: [BEGUN, chunk("Found", CHILD), about()] },
      unexercised: PLAIN,
    },
    "subagent/identity": {
      passes: DONE,
      fails: {
        "shared-id": [BEGUN, about(S)],
        parent: [ANNOUNCED, about({ sessionId: "c2" }), about({}, { sessionId: "c2" })],
        listed: [DONE, request("session/list"), ok({ sessions: [{ ...CHILD, cwd: "/work" }] })],
      },
      unexercised: PLAIN,
    },
    "subagent/messages": {
      passes: [ANNOUNCED, task(S, { recipientMessageId: "on-c1" }), task(CHILD, { senderMessageId: "on-s1" })],
      fails: {
        "same-ends": [ANNOUNCED, task(CHILD, { senderSessionId: "c1" })],
        elsewhere: [ANNOUNCED, about({ sessionId: "c2" }), task({ sessionId: "c2" })],
        views: [ANNOUNCED, task(S, { recipientMessageId: "other" }), task(CHILD, { senderMessageId: "on-s1" })],
        "user-message = warning": [ANNOUNCED, update("user_message", { messageId: "u2", content: [] }, CHILD)],
        "no-task = warning": [ANNOUNCED, both("running"), chunk("Found", CHILD)],
        "chunk-first = warning": [
          ANNOUNCED,
          update("session_message_chunk", { messageId: "m", content: { type: "text", text: "Look" } }, CHILD),
        ],
      },
      unexercised: ANNOUNCED,
    },
    "subagent/state": {
      passes: DONE,
      fails: {
        "no-running": [ANNOUNCED, task(), chunk("Found", CHILD)],
        "no-reason = warning": [AT_WORK, both("idle")],
        "request-id": [AT_WORK, call({ title: "Run" }, CHILD), permission()],
        "no-idle": [DELEGATED, modelEnds(), IDLE, wait(3000), { event: "stdin-closed" }],
        value: [v1.opened({}, {}, { subagents: {} }), prompt(), about({ state: { state: "busy" } })],
      },
      unexercised: AT_WORK,
    },
    "subagent/permission": {
      passes: [CHILD_CALLS, call({ title: "Run" }, CHILD), permission(CHILD)],
      fails: { "never-asked": [CHILD_CALLS, wait(60_000), { event: "timeout", id: 3, waitedMs: 60_000 }] },
      unexercised: CHILD_CALLS,
    },
    "subagent/cancel": {
      passes: [CHILD_HELD, cancel("child", CHILD), modelEnds(true), ends("cancelled"), serves("text"), chunk(), IDLE],
      fails: {
        child: [CHILD_HELD, cancel("child", CHILD), wait(3000), QUIET],
        parent: [CHILD_HELD, cancel(), idle("cancelled"), wait(3000), QUIET],
        "parent-stopped": [CHILD_HELD, cancel("child", CHILD), modelEnds(true), ends("cancelled"), idle("cancelled")],
      },
      unexercised: [DONE, cancel("child", CHILD)],
    },
    "subagent/read-only": {
      passes: [DONE, choices("a"), request("session/close", CHILD), error(-32602)],
      fails: {
        "session/close = note": [DONE, request("session/close", CHILD), ok()],
        options: [AT_WORK, choices("a", "b")],
      },
      unexercised: DONE,
    },
    "subagent/text": {
      passes: [DELEGATED, modelEnds(), chunk(FOUND, CHILD), ends(), serves("text"), chunk(), IDLE],
      fails: {
        flattened: [DELEGATED, modelEnds(), chunk(FOUND), ends(), serves("text"), chunk(), IDLE],
        lost: [DELEGATED, modelEnds(), ends(), serves("text"), chunk(), IDLE],
      },
      unexercised: DONE,
    },
    "subagent/mirror": {
      passes: [ANNOUNCED, both("running").toReversed(), ends(), IDLE],
      fails: {
        missing: [AT_WORK, idle("end_turn", {}, CHILD), IDLE],
        "order = error": [ANNOUNCED, both("running")[0], ends()[0], both("running")[1], ends()[1], IDLE],
      },
      unexercised: [ANNOUNCED, both("running")[0], { event: "end", interrupted: true }],
    },
    "subagent/resume": {
      passes: [DONE, CLOSED, REPLAY, about(), message("Found", CHILD), marker(CHILD), marker(), STILL, ok()],
      fails: {
        "not-announced": [DONE, CLOSED, RESUME, state("idle", { background: [{ type: "subagent", ...CHILD }] }), ok()],
        "no-marker": [DONE, CLOSED, REPLAY, about(), message("Found", CHILD), marker(), STILL, ok()],
        "state-before": [
          DONE,
          CLOSED,
          REPLAY,
          about(),
          message("Found", CHILD),
          ends(),
          marker(CHILD),
          marker(),
          STILL,
          ok(),
        ],
      },
      unexercised: [DONE, CLOSED, RESUME, STILL, ok()],
    },
  },
);

test("an agent that sends no replay_complete at all has one bug, though its subagent lacks one too", () => {
  const { causes, findings } = judge([DONE, CLOSED, REPLAY, about(), message("Found", CHILD), STILL, ok()]);
  const subjects = causes.map((cause) => cause.findings.map((place) => findings[place].subject));
  expect(subjects).toContainEqual(["missing", "no-marker"]);
});

describe("in v1", () => {
  const child = [
    about(),
    task(),
    about({ state: { state: "running" } }),
    v1.chunk("Found", CHILD),
    about({ state: { state: "idle", stopReason: "end_turn" } }),
  ];
  const offering = v1.opened({}, {}, { ...DESKTOP.capabilities, subagents: {} });

  test("a child is legal for a client that offers subagents, and for no other", () => {
    expect(faultsOf(judge([offering, prompt(), child, v1.chunk(), v1.stop()]))).toEqual([]);
    expect(faultsOf(judge([v1.OPEN, prompt(), child, v1.chunk(), v1.stop()]))).toContain("capability/updates");
  });

  test("a parent may speak with no prompt open once its child has reported back", () =>
    expect(
      faultsOf(
        judge([offering, prompt(), child.slice(0, 3), v1.chunk(), v1.stop(), child.slice(3), v1.chunk(), QUIET]),
      ),
    ).toEqual([]));
});
