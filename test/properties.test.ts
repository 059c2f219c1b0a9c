import { openSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { validatorFor } from "../src/protocol/validate.js";
import { renderJunit } from "../src/report/junit.js";
import { WireCapture } from "../src/trace/capture.js";
import { readTrace } from "../src/trace/read.js";
import { TraceWriter } from "../src/trace/write.js";
import { folderWith } from "./support/cli.js";
import * as t from "./support/traces.js";
import * as v2 from "./support/traces-v2.js";

fc.configureGlobal({ seed: 20_260_101, numRuns: 300 });

const OPTION = {
  id: "m",
  name: "M",
  category: "mode",
  type: "select",
  currentValue: "a",
  options: [{ value: "a", name: "A" }],
};
const DIFF = { type: "diff", path: "/a", oldText: null, newText: "b" };
const RICH = t.eventsOf([
  t.opened(
    { loadSession: true, sessionCapabilities: { list: {}, close: {} } },
    { configOptions: [OPTION], modes: { currentModeId: "a", availableModes: [{ id: "a", name: "A" }] } },
  ),
  t.calling(),
  t.toolUpdate({
    status: "in_progress",
    kind: "edit",
    locations: [{ path: "/a", line: 1 }],
    content: [DIFF, { type: "content", content: { type: "text", text: "x" } }],
  }),
  [
    t.permission(),
    t.choose("yes"),
    t.effect("present", { cwd: "/work", output: "x" }),
    t.asks("fs/read_text_file", { path: "/a", line: 1 }),
    t.told({ result: {} }),
  ],
  [
    t.update("plan", { entries: [{ content: "a", priority: "low", status: "pending" }] }),
    t.update("usage_update", { used: 1, size: 2 }),
    t.chunk("Grüße 👋"),
    t.stop(),
  ],
  [
    t.request("session/set_config_option", { ...t.S, configId: "m", value: "a" }),
    t.ok({ configOptions: [OPTION] }),
    t.update("config_option_update", { configOptions: [OPTION] }),
  ],
  [
    t.request("session/list"),
    t.ok({ sessions: [{ ...t.S, cwd: "/work" }], nextCursor: "2" }),
    t.request("session/load", { ...t.S, ...t.NEW }),
    t.userChunk("Hi"),
    t.ok(),
  ],
  [t.prompt([{ type: "resource_link", uri: "file:///a", name: "a" }]), t.error(-32603, "No", { why: "x" })],
  [
    t.HELD,
    t.cancel(),
    t.modelEnds(true),
    t.stop("cancelled"),
    t.QUIET,
    t.prompt(),
    t.timeout(),
    { event: "stdin-closed" },
    { event: "exit", code: 0 },
  ],
]);

const CHILD = { sessionId: "c1" };
const { id: configId, ...UNNAMED } = OPTION;
const OPTIONS = { configOptions: [{ configId, ...UNNAMED }] };
const LISTED = {
  background: [
    { type: "terminal", terminalId: "x1" },
    { type: "subagent", ...CHILD },
  ],
};
const RICH_V2 = t.eventsOf([
  v2.opened({
    ...OPTIONS,
    availableCommands: [{ type: "command", name: "a", description: "A", input: { type: "text", hint: "b" } }],
  }),
  [
    t.script(),
    v2.saying("Hi", { idempotencyKey: "a-key-of-some-length" }),
    v2.taken(),
    t.serves("tools", { calls: ["shell"] }),
    v2.CALL,
  ],
  [v2.state("requires_action"), v2.permission(), t.choose("yes"), v2.RUNNING],
  [v2.terminal({ cwd: "/work", capabilities: { cancel: {} }, output: { data: "SGk=" } }), v2.output("SGk=")],
  v2.call({
    status: "completed",
    content: [
      { type: "terminal", terminalId: "x1" },
      { type: "session", ...CHILD },
      {
        type: "diff",
        changes: [{ operation: "move", path: "/a", oldPath: "/b" }],
        patch: { format: "git_patch", text: "diff --git /b /a\n" },
      },
    ],
  }),
  t.update("subagent_update", { ...CHILD, state: { state: "running" }, capabilities: { cancel: {} } }),
  t.update("session_message", { messageId: "m", senderSessionId: "s1", recipientSessionId: "c1", content: [] }, CHILD),
  [v2.state("running", {}, CHILD), v2.chunk("Found", CHILD), t.cancel("child", CHILD), v2.idle("cancelled", {}, CHILD)],
  t.update("plan_update", {
    plan: { type: "items", planId: "p", entries: [{ content: "a", priority: "low", status: "pending" }] },
  }),
  [v2.chunk(), v2.message(), v2.idle("error", { ...LISTED, error: { code: -32603, message: "No" }, _meta: { a: 1 } })],
  [t.request("terminal/cancel", { ...t.S, terminalId: "x1" }), v2.terminal({ exitStatus: { exitCode: 1 } }), t.ok()],
  [
    t.request("session/set_config_option", { ...t.S, configId, type: "id", value: "a" }),
    t.update("config_option_update", OPTIONS),
    t.ok(OPTIONS),
  ],
  [v2.begun("u2"), t.prompt(), t.cancel(), t.error(-32800), v2.idle("cancelled"), t.QUIET],
  [v2.CLOSED, v2.REPLAY, v2.echo(), v2.message("Found", CHILD), v2.marker(), v2.state("idle"), t.ok(OPTIONS)],
  [t.request("session/list"), t.ok({ sessions: [{ ...t.S, cwd: "/work" }] }), t.prompt(), t.timeout()],
]);
const BOTH = [
  [1, RICH],
  [2, RICH_V2],
];

const oddValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(undefined, null, -1, 1.5, "text", "__proto__", [], [null], { toString: 1 }, [{ toString: 1 }]),
);
const mutation = fc.tuple(fc.nat(), oddValue);

/** Replaces one value, at any depth, of a JSON object. */
function mutated(original, [place, value]) {
  const copy = structuredClone(original);
  const slotsOf = (owner) =>
    Object.keys(owner).flatMap((key) => [
      [owner, key],
      ...(owner[key] && typeof owner[key] === "object" ? slotsOf(owner[key]) : []),
    ]);
  const slots = slotsOf(copy);
  const [owner, key] = slots[place % slots.length] ?? [copy, "extra"];
  owner[key] = value;
  return JSON.parse(JSON.stringify(copy));
}

test("any split of the same bytes gives the same findings", () => {
  const lines = [t.chunk("Grüße 👋").line, "a log line", "", `${t.toolCall({ status: "done" }).line}\r`];
  const bytes = Buffer.concat([
    Buffer.from(`${lines.join("\n")}\n`),
    Buffer.from([0xff, 0x0a]),
    Buffer.from(t.chunk().line),
  ]);
  const findingsWith = (cuts) => {
    const events = [];
    const capture = new WireCapture("agent", (event) => events.push(event), expect.unreachable);
    const ends = [...cuts.toSorted((a, b) => a - b), bytes.length];
    for (const [index, end] of ends.entries()) capture.push(bytes.subarray(ends[index - 1] ?? 0, end));
    capture.flush();
    return t.judge([t.OPEN, t.prompt(), events]).findings;
  };
  const whole = findingsWith([]);
  expect(whole).toHaveLength(5);
  fc.assert(
    fc.property(
      fc.array(fc.nat(bytes.length), { maxLength: 60 }),
      (cuts) => void expect(findingsWith(cuts)).toEqual(whole),
    ),
  );
});

test.each(BOTH)("no sequence of v%i events makes the judge, or a report of it, throw", (_, rich) => {
  const edit = fc.tuple(
    fc.constantFrom("mutate", "mutate", "mutate", "drop", "copy"),
    fc.nat(rich.length - 1),
    mutation,
  );
  const survives = (edits) => {
    const events = [...rich];
    for (const [kind, at, change] of edits) {
      const event = events[at % events.length];
      if (kind === "drop") events.splice(at, 1);
      else if (kind === "copy") events.splice(change[0] % events.length, 0, event);
      else if (event.line)
        events[at % events.length] = { ...event, line: JSON.stringify(mutated(JSON.parse(event.line), change)) };
    }
    expect(renderJunit(t.judgeEvents(events), false)).toContain("</testsuites>");
  };
  fc.assert(fc.property(fc.array(edit, { minLength: 4, maxLength: 20 }), survives), { numRuns: 1200 });
});

test("a trace read back equals what was written", async () => {
  const path = join(folderWith(), "trace.ndjson");
  const fromBytes = (bytes) => ({ t: 1, from: "agent", line: bytes.toString(), base64: bytes.toString("base64") });
  const event = fc.oneof(
    fc.constantFrom(...RICH),
    fc.record({ t: fc.nat(), from: fc.constantFrom("agent", "client"), line: fc.string({ unit: "binary" }) }),
    fc.uint8Array({ minLength: 1 }).map((bytes) => fromBytes(Buffer.from(bytes))),
  );
  const header = { acpCheckTrace: 1, scenario: "a/b" };
  const roundTrip = async (events) => {
    const writer = new TraceWriter(openSync(path, "w"), header);
    for (const written of events) writer.write(written);
    writer.close();
    const read = [];
    await readTrace(path, { header: (entry) => read.push(entry), event: (entry) => read.push(entry) });
    expect(read).toEqual([header, ...events]);
  };
  await fc.assert(fc.asyncProperty(fc.array(event), roundTrip), { numRuns: 100 });
});

test.each(BOTH)("the tuned validators of v%i accept exactly what the schema does", (version, rich) => {
  const { $defs } = JSON.parse(
    readFileSync(
      createRequire(import.meta.url).resolve(`@agentclientprotocol/sdk/schema/v${version}/schema.json`),
      "utf8",
    ),
  );
  // The spec says this of v2's ids, and the schema does not.
  if (version === 2)
    for (const name of ["SessionId", "MessageId", "ToolCallId", "TerminalId", "PlanId"]) $defs[name].minLength = 1;
  const inRange = (least, most) => ({ type: "number", validate: (value) => value >= least && value <= most });
  const formats = {
    uint16: inRange(0, 2 ** 16 - 1),
    uint32: inRange(0, 2 ** 32 - 1),
    uint64: inRange(0, 2 ** 64),
    int32: inRange(-(2 ** 31), 2 ** 31 - 1),
    int64: inRange(-(2 ** 63), 2 ** 63),
    double: true,
    uri: true,
    "date-time": true,
  };
  const ajv = new Ajv2020({ strict: false, formats, schemas: [{ $id: "acp", $defs }] });
  const DEFINITIONS = {
    "agent notification session/update": version === 1 ? "SessionNotification" : "UpdateSessionNotification",
    "agent request session/request_permission": "RequestPermissionRequest",
    ...(version === 1 && { "agent request fs/read_text_file": "ReadTextFileRequest" }),
    "agent response initialize": "InitializeResponse",
    "agent response session/new": "NewSessionResponse",
    "agent response session/prompt": "PromptResponse",
    "agent response session/list": "ListSessionsResponse",
    "agent response session/set_config_option": "SetSessionConfigOptionResponse",
  };
  const bodies = rich
    .filter(({ from }) => from === "agent")
    .map(({ line }) => JSON.parse(line))
    .flatMap(({ params, result }) => params ?? result ?? []);
  const verdicts = new Set();
  const agree = (body, change) => {
    for (const [key, name] of Object.entries(DEFINITIONS)) {
      const value = mutated(body, change);
      const official = ajv.getSchema(`acp#/$defs/${name}`)(value);
      verdicts.add(official);
      if (validatorFor(key, version)(value) !== official)
        throw new Error(`${name} differs on ${JSON.stringify(value)}`);
    }
  };
  fc.assert(fc.property(fc.constantFrom(...bodies), mutation, agree), { numRuns: 3000 });
  expect(verdicts).toEqual(new Set([true, false]));
});
