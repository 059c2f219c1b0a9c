// A rule passes only on what it saw, and the reason why it was not exercised is true of the trace.
import { expect, test } from "vitest";
import * as t from "../support/traces.js";

const { OPEN, PLAIN, prompt, chunk, stop, script, serves, toolCall, toolUpdate, update } = t;
const resultOf = (id, steps) => t.judge(steps).rules.find((rule) => rule.id === id);
const PLAN = update("plan", { entries: [{ content: "Look", priority: "low", status: "pending" }] });
const DELETING = [t.opened({ sessionCapabilities: { delete: {} } }), t.request("session/delete", t.S)];

test("one plain turn with no model in sight passes only what such a turn can show", () => {
  const passed = t.judge(PLAIN).rules.filter(({ outcome }) => outcome === "passed");
  expect(passed.map(({ id }) => id).sort()).toMatchInlineSnapshot(`
    [
      "auth/methods",
      "auth/terminal-method",
      "capability/updates",
      "desktop/no-modes",
      "handshake/agent-info",
      "handshake/version",
      "jsonrpc/envelope",
      "jsonrpc/one-reply",
      "jsonrpc/response-id",
      "process/first-try",
      "process/hang",
      "schema/unknown-field",
      "schema/unknown-method",
      "schema/valid",
      "session/known-session",
      "session/new-succeeds",
      "session/update-before-response",
      "transport/flush",
      "transport/newline",
      "transport/stdout-json",
      "transport/utf8",
      "turn/empty",
      "turn/stop-reason",
    ]
  `);
});

test.each([
  [
    "turn/text-intact",
    "chunks that no model was seen to say",
    [OPEN, prompt(), ["a", "b", "c"].map((a) => chunk(a)), stop()],
  ],
  [
    "turn/plan",
    "a plan that no model was seen to make",
    [OPEN, script(), prompt(), serves("text"), PLAN, chunk(), stop()],
  ],
  ["turn/stop-reason", "a limit that nothing confirms", [OPEN, prompt(), chunk(), stop("max_tokens")]],
  ["turn/stop-reason", "end_turn after a refusal", [OPEN, script(), prompt(), serves("refusal"), chunk(), stop()]],
  ["turn/back-to-back", "a prompt a minute later", [PLAIN, t.wait(60_000), t.TURN]],
  ["capability/fs", "a turn that touched no file", [t.opened({}, {}, {}), t.TURN]],
  ["tool/unique-id", "a single tool call", [OPEN, prompt(), toolCall(), stop()]],
  ["mcp/secrets", "a server that was never started", [OPEN, { event: "mcp", server: "stdio", state: "absent" }]],
  ["jsonrpc/reserved-code", "an error with no code", [OPEN, prompt(), t.reply({ error: { message: "No" } })]],
  ["session/delete", "a delete that was refused", [DELETING, t.error(-32600)]],
])("%s does not pass on %s", (id, _, steps) => {
  expect(resultOf(id, steps).outcome).toBe("not-exercised");
});

const TERMINAL = { content: [{ type: "terminal", terminalId: "x" }], _meta: { terminal_info: { terminal_id: "x" } } };

test.each([
  [/to a client without a terminal/, [t.opened({}, {}, { terminal: true }), prompt(), toolCall(), stop()]],
  [/did not complete/, [OPEN, prompt(), toolCall(TERMINAL), toolUpdate({ status: "failed" }), stop()]],
  [/^in what could be judged, /, [OPEN, prompt(), { event: "limit", message: "Too much." }, toolCall(), stop()]],
])("a trace with a tool call is not said to have none: %s", (reason, steps) => {
  expect(resultOf("desktop/terminal-content", steps).reason).toMatch(reason);
});
