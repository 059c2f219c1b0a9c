// What real agents showed that a rule got wrong, or said badly.
import { expect, test } from "vitest";
import {
  AGENT,
  cancel,
  chunk,
  END,
  error,
  faultsOf,
  greeted,
  judge,
  newSession,
  OPEN,
  ok,
  opened,
  PLAIN,
  prompt,
  raw,
  request,
  S,
  SCENARIO,
  script,
  serves,
  stop,
  toolCall,
  toolUpdate,
} from "../support/traces.js";

const findingsIn = (steps) => judge([steps, END], SCENARIO).findings;
const TERMINAL = toolCall({
  content: [{ type: "terminal", terminalId: "x" }],
  _meta: { terminal_info: { terminal_id: "x" } },
});
const WORKED = [script(), prompt(), serves("text"), chunk(), stop()];

test.each([
  ["terminal_output", []],
  ["other_output", ["desktop/terminal-content"]],
])("a terminal of the agent's own that is fed through %s", (key, faults) => {
  const feeding = toolUpdate({ status: "completed", _meta: { [key]: { terminal_id: "x", data: "hi" } } });
  expect(faultsOf(judge([OPEN, prompt(), TERMINAL, feeding, stop()]))).toEqual(faults);
});

test.each(["Invalid params: Cannot change provider: an environment variable is set", "Invalid params"])(
  "an offered value that is refused with %j",
  (words) => {
    const options = ["a", "b"].map((value) => ({ value, name: value }));
    const configOptions = [{ id: "provider", name: "P", type: "select", currentValue: "a", options }];
    const setting = request("session/set_config_option", { ...S, configId: "provider", value: "b" });
    expect(findingsIn([opened({}, { configOptions }), setting, error(-32602, words)])).toMatchObject([
      { rule: "config/set-option", severity: "warning" },
    ]);
  },
);

test("a prompt that fails on another copy's lock is no pass, and is not blamed on the cancel before it", () => {
  const locked = error(-32603, "Internal error", { details: "Thread 1 is locked by another process (PID 7)" });
  const report = judge([OPEN, WORKED, prompt(), cancel(), stop("cancelled"), prompt(), locked, END], SCENARIO);
  expect([report.verdict, report.findings]).toMatchObject([
    "inconclusive",
    [
      {
        rule: "process/first-try",
        subject: "beside-others",
        message: expect.stringContaining("locked by another process"),
      },
    ],
  ]);
});

test("a prompt that fails for calls that a cancel left open is told to close them", () => {
  const cancelled = [script(), prompt(), serves("tools", { calls: ["shell"] }), cancel(), stop("cancelled")];
  const failing = error(-32603, "Internal error", { details: "Tool results are missing for tool calls a" });
  expect(findingsIn([OPEN, WORKED, cancelled, prompt(), failing])).toMatchObject([
    {
      rule: "cancel/next-turn",
      message: expect.stringContaining("Tool results are missing"),
      fix: expect.stringContaining("a result in the history"),
    },
  ]);
});

test("a method that is advertised and missing is told to be added, or not advertised", () =>
  expect(
    findingsIn([opened({ sessionCapabilities: { close: {} } }), request("session/close", S), error(-32601)]),
  ).toMatchObject([
    { rule: "session/close", fix: "Add a handler for session/close, or stop advertising sessionCapabilities.close." },
  ]));

test.each([
  [{ availableModels: [] }, "a draft that was withdrawn"],
  [{ availableModes: [] }, "Did you mean `modes`?"],
])("models with %j", (models, words) =>
  expect(findingsIn([greeted(), newSession({ ...S, models })])).toMatchObject([
    { message: expect.stringContaining(words) },
  ]),
);

test("an echoed version is called that", () => {
  const offering = request("initialize", { protocolVersion: 2, info: { name: "c", version: "1" } });
  expect(findingsIn([offering, ok({ ...AGENT, protocolVersion: 2 })])[0].message).toMatch(
    /answered 2, but its answer does not have the shape of v2/,
  );
});

test("noise at the exit says when it came", () =>
  expect(findingsIn([PLAIN, { event: "stdin-closed" }, raw("\u001b[?25h")])[0].message).toContain(
    "It came as the agent shut down.",
  ));

test("an error on stderr outlasts its own stack trace", () => {
  const lines = ["Error: MY_API_KEY is not set", ...Array(30).fill("    at main (agent.js:1:1)"), "Node.js v24"];
  const quitting = [request("initialize", { protocolVersion: 1 }), lines.map((text) => ({ event: "stderr", text }))];
  const report = judge([quitting, { event: "exit", code: 1 }, END], { ...SCENARIO, scriptedModel: true });
  expect([report.findings, report.notices]).toEqual([[], [expect.stringContaining("--env MY_API_KEY=dummy")]]);
});
