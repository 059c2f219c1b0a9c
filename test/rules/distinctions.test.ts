// Where one rule treats two close situations differently.
import { expect, test } from "vitest";
import { outcomeOf } from "../support/cli.js";
import * as t from "../support/traces.js";

const { OPEN, PLAIN, prompt, chunk, stop, cancel, error, effect, permission, choose } = t;
const IMAGE = { type: "image", mimeType: "image/png", data: "" };
const TAKES_IMAGES = [t.opened({ promptCapabilities: { image: true } }), t.TURN];
const SURVIVED = [OPEN, t.calling(), effect("running"), cancel("tool"), stop("cancelled"), effect("survived")];
const planning = (answer) => [
  OPEN,
  t.script(),
  prompt(),
  t.serves("tools", { calls: ["plan"] }),
  permission(),
  choose(answer),
  stop(),
];
const NAMES_JOB = t.asks("session/request_permission", {
  toolCall: { toolCallId: "t1", title: "Run job" },
  options: [{ optionId: "yes", name: "Yes", kind: "allow_once" }],
});
const REFUSED = [OPEN, t.calling(), permission(), choose("no")];

test.each([
  [
    "session/invented-id",
    [t.opened({ sessionCapabilities: { close: {} } }), t.request("session/close", t.S), t.ok(), prompt(), stop()],
    { message: expect.stringContaining("a closed session") },
  ],
  [
    "mcp/connects",
    [{ event: "mcp", server: "stdio", state: "started" }],
    { message: expect.stringContaining("never initialized") },
  ],
  ["permission/waits", [OPEN, prompt(), NAMES_JOB, effect("present"), choose("yes"), stop()], { subject: "early" }],
  ["turn/stop-reason", [REFUSED, stop("cancelled")], { subject: "cancelled" }],
  ["turn/prompt-content", [TAKES_IMAGES, prompt([IMAGE]), error(-32603)], { subject: "image", severity: "warning" }],
  ["turn/prompt-content", [TAKES_IMAGES, prompt([IMAGE]), error(-32602)], { subject: "image", severity: "error" }],
  ["turn/plan", planning("yes"), { subject: "plan" }],
  [
    "cancel/stop-reason",
    [OPEN, t.HELD, cancel("immediate"), stop()],
    { evidence: [{ text: expect.stringContaining("session/prompt") }, {}, {}] },
  ],
  ["cancel/late-update", [SURVIVED, chunk()], { subject: "tool" }],
  ["process/hang", [REFUSED, t.timeout()], { subject: "session/prompt" }],
])("%s finds a fault (%#)", (rule, steps, finding) => {
  expect(t.judge(steps).findings.filter((found) => found.rule === rule)).toMatchObject([finding]);
});

test.each([
  ["mcp/secrets", [PLAIN, chunk("acp-check-canary-mcp-secret")], "not-exercised"],
  ["turn/plan", planning("no"), "not-exercised"],
  ["cancel/late-update", [SURVIVED, t.toolUpdate({ status: "completed" })], "not-exercised"],
  ["cancel/tool-process-stopped", [OPEN, t.calling(), stop(), effect("present")], "not-exercised"],
  ["transport/utf8", [PLAIN, t.raw('{"a\ufffd', { base64: "eyJhww==", unterminated: true })], "passed"],
  ["auth/authenticate", PLAIN, "not-applicable"],
  ["process/exits-on-eof", [PLAIN, { event: "stdin-closed" }, t.timeout({ shortened: true })], "not-exercised"],
])("%s finds none (%#)", (rule, steps, outcome) => {
  expect(outcomeOf(t.judge(steps), rule)).toBe(outcome);
});
